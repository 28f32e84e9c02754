"""`faultlens analyze`: diagnose logs without the window."""

import argparse
import gc
import sys
from collections.abc import Sequence
from typing import TYPE_CHECKING

from faultlens.cli.console import complain, progress, report_width, wants_colour
from faultlens.job import Job
from faultlens.knowledge.loading import load_knowledge
from faultlens.reports.context import ReportWithContext, gather
from faultlens.reports.rendering import Output
from faultlens.reports.text import WIDTH

if TYPE_CHECKING:
    from faultlens.reports.redaction import Redactor

FAILURE_FOUND = 1
UNREADABLE = 2

_OBJECTS_BETWEEN_COLLECTIONS = 100_000


def run(arguments: argparse.Namespace) -> int:
    # A large dump becomes millions of objects, and at its default rate the collector takes a quarter of the time.
    gc.set_threshold(_OBJECTS_BETWEEN_COLLECTIONS)
    output, redactor = prepare(arguments)
    # JSON lines go out as they are ready. Redaction must wait, as a later log may give away a name in an earlier one.
    streaming = arguments.each and arguments.format == "json" and not redactor
    status = 0
    for batch in [[path] for path in arguments.paths] if streaming else [arguments.paths]:
        names = tuple(batch)
        jobs = [[name] for name in names] if arguments.each else [batch]
        results = tuple(_analyzed(paths, arguments, redactor) for paths in jobs)
        if redactor:
            names, results = redactor.redact((names, results))
        for report in (result.report for result in results):
            for error in report.errors:
                complain(error)
                status = UNREADABLE
            if arguments.check and any(not incident.survived for incident in report.incidents):
                status = max(status, FAILURE_FOUND)
        # With --each, a script pairs JSON lines with paths, so an unreadable one keeps its line.
        if arguments.each:
            sys.stdout.write(output.each(names, results))
        elif results[0].report.files:
            sys.stdout.writelines(output.pieces(results[0]))
        sys.stdout.flush()
    return status


def prepare(arguments: argparse.Namespace) -> tuple[Output, "Redactor | None"]:
    """Warns of bad signature files, and suits the output to where it goes."""
    redactor = None
    if arguments.redact:
        from faultlens.reports.redaction import Redactor

        redactor = Redactor()
    for problem in map(str, load_knowledge(arguments.signatures).problems):
        complain(redactor.redact(problem) if redactor else problem)
    return Output(arguments.format, wants_colour(sys.stdout), report_width(sys.stdout, WIDTH)), redactor


def _analyzed(paths: Sequence[str], arguments: argparse.Namespace, redactor: "Redactor | None") -> ReportWithContext:
    with progress() as control, Job.open(paths, encoding=arguments.encoding, control=control) as job:
        report = job.analyze(signatures=arguments.signatures, symbols=arguments.symbols, control=control)
        if redactor:
            redactor.survey(report, job.logs)
        return gather(report, job.logs)
