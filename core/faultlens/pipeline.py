"""From a job's logs to its report: scan, parse, resolve symbols, diagnose."""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import replace
from pathlib import Path

from faultlens import limits
from faultlens.control import Control
from faultlens.corrections import ignored_templates, left_out_files
from faultlens.diagnosis.engine import diagnose
from faultlens.events.catalog import Catalog, catalog_for
from faultlens.events.parsed_log import ParsedLog, parse_dump, parse_log
from faultlens.formats.blocks import Blocks
from faultlens.i18n import _
from faultlens.knowledge.loading import Knowledge
from faultlens.model import Correction, FileInfo, Report
from faultlens.reading.flight_recorder import RecorderLog
from faultlens.reading.inputs import Inputs
from faultlens.reading.lines import Lines
from faultlens.runs.chosen import with_chosen_causes
from faultlens.runs.jobs import JobRun
from faultlens.runs.machine import runs_with_reports
from faultlens.runs.openings import opening_text
from faultlens.runs.processes import Process
from faultlens.runs.quiet import with_quiet_failures
from faultlens.runs.streams import streams_of
from faultlens.scanning.groups import ScanPlan
from faultlens.scanning.hits import TEMPLATES_PER_NEEDLE, THINNING_LINES, Hits, LogScan
from faultlens.scanning.job_scan import scan_all
from faultlens.symbols.frames import describe
from faultlens.symbols.symbolizer import Symbolized, symbolize

CUED_BYTES = 8 << 20  # a shorter log is searched sooner than a second database is loaded


class Pipeline:
    """It keeps its scans, so that a further run reads only what the logs have gained."""

    def __init__(self, inputs: Inputs) -> None:
        self._inputs, self._logs = inputs, inputs.logs
        self._scans: dict[int, LogScan] = {}
        self._catalog: Catalog | None = None
        self._read_in_full: set[int] = set()
        self.matched: set[str] = set()

    def run(
        self, knowledge: Knowledge, symbols: Sequence[Path], control: Control, corrections: Sequence[Correction] = ()
    ) -> Report:
        ignored = ignored_templates(corrections)
        left_out = left_out_files(corrections, [log.name for log in self._logs])
        catalog = catalog_for(knowledge)
        hits = self._scan_all(range(len(self._logs)), catalog, control)
        while True:
            logs = [
                self._unparsed(index) if index in left_out else self._parse(index, hits, catalog, control, ignored)
                for index in range(len(self._logs))
            ]
            named = _name_frames(logs, symbols, control)
            streams = streams_of([log for log in logs if log.file not in left_out])
            runs = runs_with_reports(streams, knowledge, control)
            if not (thinned := _thinned_runs(runs) - self._read_in_full):
                break
            self._read_in_full |= thinned
            self._scans = {index: scan for index, scan in self._scans.items() if index not in thinned}
            hits |= self._scan_all(sorted(thinned), catalog, control)
        runs = [with_quiet_failures(run, knowledge, control) for run in runs]
        runs = with_chosen_causes(runs, streams, corrections)
        self.matched = {name for log in logs for name in log.matched}
        writers = {log: stream.process for stream in streams for log in stream.logs}
        processes = [writers.get(log) or Process(log.name) for log in logs]
        return replace(
            diagnose(logs, processes, runs, knowledge, control),
            files=tuple(
                FileInfo(
                    log.name, log.line_count, log.encoding, (*log.notes, *parsed.blocks.notes), writer.rank, writer.host
                )
                for log, parsed, writer in zip(self._logs, logs, processes, strict=True)
            ),
            missing_symbols=tuple(named.missing),
            notes=(*self._inputs.notes, *map(str, knowledge.problems), *named.notes),
            errors=tuple(map(str, self._inputs.errors)),
        )

    def _unparsed(self, index: int) -> ParsedLog:
        """Stands in for a file that the user left out, so that the others keep their indexes."""
        lines = Lines(self._logs[index])
        return ParsedLog(index, lines, Blocks(index, lines), {}, False, [])

    def _parse(
        self, index: int, scanned: dict[int, Hits], catalog: Catalog, control: Control, ignored: frozenset[str]
    ) -> ParsedLog:
        """Only once all are scanned: this is all Python, and would fight the scans for the GIL."""
        log = self._logs[index]
        if isinstance(log, RecorderLog):
            return replace(parse_dump(index, log), ignored=ignored)
        hits = scanned[index]
        with log.kept_open():
            parsed = parse_log(index, log, hits, catalog, control, ignored)
            if len(self._logs) > 1:
                parsed.edges()  # read now, while their pages are cached
        if hits.overflowed:
            text = _(
                "Past the limit of {limit} different lines of one kind, only the last are examined.",
                limit=TEMPLATES_PER_NEEDLE,
            )
            parsed.blocks.note(text)
        if len(hits.openings) >= limits.RUNS_PER_FILE or (
            index in self._read_in_full and len(hits.lines) >= limits.ERROR_LINES_PER_FILE
        ):
            parsed.blocks.note(_("The log repeats itself too often for every run to be told apart."))
        log.drop_cache()  # or a job of a thousand files would keep pages of each
        return parsed

    def _scan_all(self, indexes: Iterable[int], catalog: Catalog, control: Control) -> dict[int, Hits]:
        if catalog is not self._catalog:
            self._catalog, self._scans = catalog, {}
        scans = {index: self._scan(index) for index in indexes if not isinstance(self._logs[index], RecorderLog)}
        is_long = any(scan.log.size >= CUED_BYTES for scan in scans.values())
        plan = ScanPlan(catalog.scanner, catalog.countable, catalog.scanner_with_cues if is_long else None)
        found = scan_all(list(scans.values()), plan, control)
        return dict(zip(scans, found, strict=True))

    def _scan(self, index: int) -> LogScan:
        if index not in self._scans:
            keep_all = limits.ERROR_LINES_PER_FILE if index in self._read_in_full else THINNING_LINES
            self._scans[index] = LogScan(self._logs[index], opening_text, keep_all)
        return self._scans[index]


def _thinned_runs(runs: Sequence[JobRun]) -> set[int]:
    """The files in which the scan took repeated runs for a storm, and left some of them out."""
    failed = Counter(file for run in runs for file in {event.log.file for event in run.failure if event.is_failure})
    failures = (event for run in runs for event in run.failure if event.is_failure and failed[event.log.file] > 1)
    return {event.log.file for event in failures if event.log.weights.get(event.line.number, 0) > 1}


def _name_frames(logs: Sequence[ParsedLog], symbols: Sequence[Path], control: Control) -> Symbolized:
    stacks = [stack for log in logs for stack in log.blocks.stacks]
    named = symbolize(stacks, [found for log in logs for found in log.blocks.maps], symbols, control)
    described = map(describe, named.stacks)
    for log in logs:
        log.blocks.stacks = [next(described) for _stack in log.blocks.stacks]
        _note_mangled_names(log.blocks)
    return named


def _note_mangled_names(blocks: Blocks) -> None:
    frames = (frame for stack in blocks.stacks for frame in stack.frames)
    if first := next((frame for frame in frames if frame.function and frame.function.startswith("_Z")), None):
        text = _(
            "Some names stay mangled, first on line {line}: they are damaged, or pass the limit of {limit} characters "
            "or the limit on their demangled size.",
            line=first.line,
            limit=limits.SYMBOL_CHARS,
        )
        blocks.note(text)
