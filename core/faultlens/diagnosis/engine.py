"""From a job's runs to its incidents."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import islice

from faultlens.advice.conflicts import version_conflicts
from faultlens.control import Control
from faultlens.diagnosis.chosen import as_chosen
from faultlens.diagnosis.hangs.findings import Diagnosis, with_hang
from faultlens.diagnosis.incidents import JobContext, RankedFailure, fingerprint_and_count, rank_failure, write_up
from faultlens.diagnosis.inventory import environment_of, harmless_of, merged_stacks
from faultlens.diagnosis.ranks import straggler_facts, summarize_ranks
from faultlens.events.event import Role
from faultlens.events.parsed_log import ParsedLog
from faultlens.knowledge.loading import Knowledge
from faultlens.model import GroupTimeline, Incident, LineRef, Outcome, RankSummary, Report, Run
from faultlens.reading.line_range import NEARBY_LINES
from faultlens.runs.clock import time_of
from faultlens.runs.jobs import JobRun
from faultlens.runs.outcomes import ProcessRun
from faultlens.runs.processes import Process


def diagnose(
    logs: Sequence[ParsedLog],
    processes: Sequence[Process],
    runs: Sequence[JobRun],
    knowledge: Knowledge,
    control: Control,
) -> Report:
    """All of the report but its files and notes. `processes` are the writers of `logs`."""
    stacks, stack_index = merged_stacks(logs, processes)
    maps = tuple(found for log in logs for found in log.blocks.maps)
    job = JobContext(knowledge.structural, environment_of(logs), maps, stack_index)
    fatal: dict[int, Incident] = {}
    survived: dict[str, Incident] = {}
    survived_in: list[dict[str, None]] = []
    ranks: dict[int | None, Sequence[RankSummary]] = {}
    collectives: list[GroupTimeline] = []
    for index, run in enumerate(control.checking(runs)):
        failure = _failure_of(run, job)
        summaries = summarize_ranks(run, failure)
        errors = Diagnosis(_fatal_incident(run, failure, summaries, job) if failure else None, summaries)
        found = with_hang(errors, run, index, failure, job)
        if found.incident and any(logs[ref.file].ignores_number(ref.line) for ref in found.incident.evidence[:1]):
            found = errors  # a hang is read from the lines themselves, and the user ignores the one that shows it
        collectives += found.collectives
        if found.ranks:
            ranks[run.attempt] = found.ranks if found.incident else ranks.get(run.attempt, found.ranks)
        if incident := found.incident:
            is_guessed = any(
                part.boundary and part.boundary.guessed for later in runs[index : index + 2] for part in later.parts
            )
            if incident.confidence == "high" and (is_guessed or (run.kernel and run.kernel.guessed)):
                incident = replace(incident, confidence="medium")
            writer = processes[incident.evidence[0].file]
            device = incident.device or (None if incident.culprits else writer.device)
            fatal[index] = replace(incident, run=index, attempt=run.attempt, device=device)
        survived_in.append({})
        for passed, reason in control.checking(_survived_failures(run, failure, job)):
            # One that comes again and again is listed once.
            name, count = fingerprint_and_count(passed)
            if not (first := survived.get(name)):
                first = write_up(passed, job, {})
                reasons = (*first.reasons, reason)
                first = replace(first, survived=True, reasons=reasons, count=0, run=index, attempt=run.attempt)
            survived[name] = replace(first, count=first.count + count)
            survived_in[-1][name] = None
    numbers: dict[object, int] = {key: number for number, key in enumerate([*fatal, *survived])}
    return Report(
        environment=tuple(job.environment),
        conflicts=tuple(version_conflicts(job.environment)),
        incidents=tuple(replace(found, count=max(found.count, 1)) for found in (*fatal.values(), *survived.values())),
        harmless=harmless_of(logs),
        stacks=stacks,
        maps=maps,
        ranks=tuple(summary for summaries in ranks.values() for summary in summaries),
        runs=tuple(
            _run(run, fatal.get(index), [numbers[key] for key in (index, *survived_in[index]) if key in numbers])
            for index, run in enumerate(runs)
        ),
        collectives=tuple(collectives),
        primary=len(fatal) - 1 if fatal else None,
    )


def _failure_of(run: JobRun, job: JobContext) -> RankedFailure | None:
    warnings = [event for part in run.parts for event in part.warnings]
    distant = [event for part in run.parts for event in part.distant_warnings]
    distant += (event for part in run.parts for burst in part.survived for event in burst.events if event.match)
    return rank_failure(run.failure, warnings, distant, run, job)


def _fatal_incident(run: JobRun, failure: RankedFailure, ranks: Sequence[RankSummary], job: JobContext) -> Incident:
    waiting = failure.root.event.role is Role.LOST_PEER
    incident = write_up(failure, job, straggler_facts(ranks) if waiting else {}, run.observations)
    if failure.root.event.chosen:
        return as_chosen(incident, failure.root.event)
    if run.kernel and failure.root.event.line in {event.line for event in run.kernel.events}:
        incident = replace(incident, reasons=(*incident.reasons, run.kernel.reason))
    return incident


def _survived_failures(
    run: JobRun, fatal: RankedFailure | None, job: JobContext
) -> Iterator[tuple[RankedFailure, str]]:
    """Each with the reason why it counts as survived."""
    for burst in (burst for part in run.parts for burst in part.survived):
        failure = rank_failure(burst.events, (), (), run, job)
        root = failure.root.event if failure else None
        is_cause = fatal and root and fatal.root.event.order == root.order
        if failure and root and not (root.weak or root.role is Role.SUMMARY or is_cause):
            yield failure, burst.reason


def _run(run: JobRun, failure: Incident | None, incidents: Sequence[int]) -> Run:
    completion = next((part.completion for part in run.parts if part.completion), None)
    step = next((part.last_step for part in run.parts if not run.is_report and part.last_step), None)
    evidence = failure.evidence[0] if failure else completion.reference() if completion else None
    closing = next((part for part in run.parts if evidence and evidence.file in _files(part)), run.parts[0])
    dumps = (dump.logs[0].file for dump in run.dumps)
    return Run(
        Outcome.FAILED if failure else Outcome.FINISHED if completion else Outcome.UNFINISHED,
        _edge(run.parts[0], at_start=True),
        _edge(closing, at_start=False),
        step.describe() if step else None,
        tuple(incidents),
        evidence,
        tuple(dict.fromkeys([*(file for part in run.parts for file in _files(part)), *dumps])),
        tuple(dict.fromkeys(part.boundary.reason for part in run.parts if part.boundary)),
        _last_time(closing),
        () if failure or completion else tuple(found.summary for found in run.observations if found.summary),
        run.is_report,
        progress_line=step.at.reference() if step else None,
    )


def _last_time(part: ProcessRun) -> str | None:
    lines = islice(part.stream.lines_back(max(part.first, part.last - NEARBY_LINES), part.last), 2 * NEARBY_LINES)
    return next((found.line.prefix.time for found in lines if time_of(found.line) is not None), None)


def _files(part: ProcessRun) -> list[int]:
    return [log.file for log, _first, _last in part.stream.parts(part.first, max(part.last, part.first))]


def _edge(part: ProcessRun, at_start: bool) -> LineRef:
    """Its first or last line that is not blank."""
    lines = (part.stream.lines if at_start else part.stream.lines_back)(part.first, part.last)
    return next((found.reference() for found in lines), LineRef(part.stream.logs[0].file, 1, ""))
