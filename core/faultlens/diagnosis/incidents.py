"""Writes up one failure as an incident."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace

from faultlens.advice.cases import advise
from faultlens.advice.memory import memory_verdict
from faultlens.advice.scope import Scope
from faultlens.advice.steps import next_steps
from faultlens.diagnosis.blame import signal_of, stack_facts, stack_of
from faultlens.diagnosis.crash_context import CrashContext
from faultlens.diagnosis.evidence import alternatives_of, consequences_of, evidence_of, siblings
from faultlens.diagnosis.explanation import explain, reasons_for
from faultlens.diagnosis.fingerprints import fingerprint
from faultlens.diagnosis.root_cause import RootCause, find_root
from faultlens.events.event import SHAPELESS, Event, Role, Specificity
from faultlens.events.facts import memory_figures, parse_address, typed_facts
from faultlens.events.findings import Observation
from faultlens.knowledge.schema import Signature
from faultlens.knowledge.vocabulary import advice
from faultlens.model import Category, Confidence, EnvironmentItem, Incident, LineRef, MemoryMap, Origin
from faultlens.reading.line_range import around, captured, nearest
from faultlens.reading.masking import template_of
from faultlens.runs.jobs import JobRun
from faultlens.symbols.frames import blame

# These have fields of their own, or only serve a signature's texts.
_UNLISTED_FACTS = (
    "rank",
    "local_rank",
    "host",
    "signal",
    "blame",
    "stack_pointer",
    "notice",
    "library",
    "null_argument",
)
_MEMORY_FAULTS = (Category.INVALID_ACCESS, Category.HEAP_CORRUPTION)


@dataclass(frozen=True)
class JobContext:
    """What all of a job's incidents share."""

    structural: Sequence[Signature]
    environment: Sequence[EnvironmentItem]
    maps: Sequence[MemoryMap]
    stack_index: Mapping[int, int]  # by the id of a stack as parsed


@dataclass(frozen=True)
class RankedFailure:
    """A failure's events, with the one at their root."""

    events: list[Event]  # its warnings first
    crash: CrashContext
    root: RootCause
    captured: bool  # by `faultlens run`


def rank_failure(
    events: Sequence[Event], warnings: Sequence[Event], distant: Sequence[Event], run: JobRun, job: JobContext
) -> RankedFailure | None:
    if not events:
        return None
    crash = CrashContext(events, job.maps, job.environment)

    def admitted(candidates: Sequence[Event]) -> list[Event]:
        return [
            event for event in candidates if event.chosen or not event.match or crash.admits(event.match) is not None
        ]

    structural = list(crash.events_from(job.structural))
    events = sorted([*admitted(events), *(e for e in structural if e.is_failure)], key=lambda event: event.order)
    warnings = [*admitted(warnings), *(event for event in structural if not event.is_failure)]
    distant = admitted(distant)
    if not (root := find_root(events, warnings, distant, run)):
        return None
    events = [*(event for event in distant if event is root.event or not event.is_failure), *warnings, *events]
    if (rank := _launchers_rank(root.event, events)) is not None:
        placed = replace(root.event, rank=rank)
        events, root = [placed if event is root.event else event for event in events], replace(root, event=placed)
    return RankedFailure(events, crash, root, run.captured)


def _launchers_rank(root: Event, events: Sequence[Event]) -> int | None:
    """An error without a rank tag belongs to the one rank that exited by itself, where the launcher lists just one."""
    if root.rank is not None or root.role in (Role.LOST_PEER, Role.SUMMARY, Role.STOP):
        return None
    victims = {event.rank for event in events if event.role is Role.LOST_PEER}
    exits = (e for e in events if e.match and "exit_code" in e.match.facts and e.signal != "SIGTERM")
    ranks = {event.rank for event in exits} - victims - {None}
    return ranks.pop() if len(ranks) == 1 else None


def fingerprint_and_count(failure: RankedFailure) -> tuple[str, int]:
    """All that a repeat adds to an incident that is written up already."""
    root, stack = failure.root.event, stack_of(failure.root.event, failure.crash)
    name = fingerprint(root, blame(stack) if stack else None, signal_of(root, failure.events))
    return name, _count(root, failure.events)


def write_up(
    failure: RankedFailure, job: JobContext, extra_facts: Mapping[str, str], observations: Sequence[Observation] = ()
) -> Incident:
    events, crash, root = failure.events, failure.crash, failure.root.event
    signature = root.speaking_signature
    stack = stack_of(root, crash)
    blamed = blame(stack) if stack else None
    signal = signal_of(root, events)

    raw = _raw_facts(root, events)
    facts, sizes = typed_facts(signature, raw) if signature else ({}, {})
    known = stack_facts(stack, blamed, crash, parse_address(raw.get("address")))
    facts = known | facts | {name: known[name] for name in known.keys() & {"fault_address"}} | dict(extra_facts)
    facts |= {"signal": signal} if signal else {}
    observed = [found for found in observations if root.category in found.categories]
    facts = {name: value for found in reversed(observed) for name, value in found.facts.items()} | facts
    memory = memory_figures(sizes)
    if shortage := memory_verdict(memory):
        facts["memory"] = shortage

    guides = [f"observations.{found.guide}" for found in observed]
    advised = advise(root, Scope.of(root, facts, raw, sizes | memory, job.environment, stack), guides)
    explanation = explain(root, facts, advised)
    seen = " ".join([*(item.name for item in job.environment), *(event.line.text[:200] for event in events[:20])])
    evidence = evidence_of(failure.root, events)
    ending = next(
        (
            e
            for e in reversed(events)
            if e.match and e.ends_process and e.role is not Role.SUMMARY and e.signal in (signal, None)
        ),
        None,
    )
    category = advised.category or root.category
    identity, count = fingerprint_and_count(failure)
    return Incident(
        category=category,
        signature=signature.id if signature else None,
        title=explanation.title,
        explanation=explanation.text,
        confidence=advised.confidence or _confidence(failure.root, events),
        evidence=_with_observed(evidence, observed),
        fingerprint=identity,
        signal=signal,
        rank=root.rank,
        count=count,
        consequences=tuple(consequences_of(failure.root, events, evidence)),
        facts={name: value for name, value in facts.items() if _is_listed(name, signature)},
        next_steps=next_steps(root, advised, seen, failure.captured),
        stack=job.stack_index[id(stack)] if stack else None,
        blame=blamed,
        stacks=tuple(dict.fromkeys(job.stack_index[key] for key in crash.stacks)),
        map=next((index for index, found in enumerate(job.maps) if found is crash.map), None),
        ending=ending.reference() if ending and ending.line.number != evidence[0].line else None,
        caveat=explanation.caveat,
        origin=_origin(root, category, facts),
        retry=(signature and signature.retry) or advice().category[category].retry,
        memory=memory,
        host=root.host or next((e.host for e in events if e.host and e.rank is not None and e.rank == root.rank), None),
        device=raw.get("device"),
        source=signature.source if signature else None,
        reasons=tuple(reasons_for(failure.root, facts)),
        alternatives=tuple(alternatives_of(failure.root, events)),
    )


def _origin(root: Event, category: Category, facts: Mapping[str, str]) -> Origin:
    signature = root.speaking_signature
    origin = (signature and signature.origin) or advice().category[category].origin
    return "library" if origin == "code" and category in _MEMORY_FAULTS and "library" in facts else origin


def _with_observed(evidence: Sequence[LineRef], observed: Sequence[Observation]) -> tuple[LineRef, ...]:
    places = {(line.file, line.line) for line in evidence}
    return (*evidence, *(line for found in observed for line in found.evidence if (line.file, line.line) not in places))


def _raw_facts(root: Event, events: Sequence[Event]) -> dict[str, str]:
    if not root.match:
        return {}
    facts = dict(root.match.facts)
    for event in siblings(root, events):
        if event.match and event.rank == root.rank:
            facts = event.match.facts | facts
    nearby = around(root.log.lines, root.line.number)
    for pattern in root.match.signature.details:
        if found := nearest(nearby, pattern, root.line.number):
            facts = captured(found[1]) | facts
    return facts


def _is_listed(name: str, signature: Signature | None) -> bool:
    counts_threads = signature is not None and (signature.min_threads > 1 or signature.structure is not None)
    return name not in _UNLISTED_FACTS and (name != "threads" or counts_threads)


def _confidence(cause: RootCause, events: Sequence[Event]) -> Confidence:
    root = cause.event
    if root.category is Category.UNKNOWN:
        return "low"
    if root.confidence != "high":
        return root.confidence
    # Another unexplained error, of another kind and not later, leaves room for doubt.
    disputed = any(
        event.category not in (root.category, *SHAPELESS, cause.explained and cause.explained.category)
        and event.is_failure
        and event not in cause.links
        and event.specificity >= (Specificity.HINTED if event.log is root.log else Specificity.KNOWN)
        and (event.log is not root.log or event.line.number < root.line.number)
        for event in events
    )
    return "medium" if disputed or root.role in (Role.WRAPPER, Role.SUMMARY, Role.WARNING) else "high"


def _count(root: Event, events: Sequence[Event]) -> int:
    template = template_of(root.line.body)
    repeats = {
        event.order[:2]: event
        for event in events
        if (event.signature, event.role) == (root.signature, root.role) and template_of(event.line.body) == template
    }
    ranks = {event.rank for event in repeats.values()} - {None}
    weights = (
        event.log.weight_of(event.stack)
        if event.stack and not event.match
        else event.log.weights.get(event.line.number, 0)
        for event in repeats.values()
    )
    return len(ranks) if len(ranks) > 1 else max(sum(weights), 0 if root.log.thinned else len(repeats))
