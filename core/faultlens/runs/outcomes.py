"""How one stream's part of a run ended: which errors it went on after, and which it did not."""

from bisect import bisect_right
from dataclasses import dataclass
from functools import cached_property
from itertools import dropwhile

from faultlens.control import Control
from faultlens.events.error_lines import error_lines
from faultlens.events.event import Event, Role, Specificity
from faultlens.events.extraction import quoted_events
from faultlens.events.tracebacks import Handling
from faultlens.i18n import _
from faultlens.reading.line_range import NEARBY_LINES
from faultlens.reading.masking import template_of
from faultlens.runs.cutting import cut
from faultlens.runs.openings import OPENING_LINES
from faultlens.runs.output import EDGE_LINES, Output
from faultlens.runs.progress import Step
from faultlens.runs.segments import Boundary, Burst, Segment
from faultlens.runs.streams import Stream, StreamLine
from faultlens.runs.survival import Sequel, kind_of, last_words, passed_errors, sequels_of, why_survived


@dataclass(frozen=True)
class Survived:
    events: tuple[Event, ...]
    reason: str


@dataclass(frozen=True, eq=False)
class ProcessRun:
    """What one stream shows of one run."""

    stream: Stream
    first: int
    last: int
    boundary: Boundary | None
    failure: tuple[Event, ...]  # all that it did not go on after, snapshots and maps included
    late: frozenset[Event]  # those of the failure that came after a death and further work
    survived: tuple[Survived, ...]
    warnings: tuple[Event, ...]  # with no work between them and the failure
    distant_warnings: tuple[Event, ...]
    completion: StreamLine | None  # the line that shows that it finished

    @cached_property
    def last_step(self) -> Step | None:
        # A line that the user chose may stand long before the work stopped.
        errors = (event for event in self.failure if event.is_failure and not event.chosen)
        before = min(map(self.stream.start_of, errors), default=self.last + 1)
        return Output(self.stream, self.first - 1, before).last_step()

    @cached_property
    def start_time(self) -> float | None:
        return self.stream.time_after(self.first, self.last)

    @cached_property
    def end_time(self) -> float | None:
        return self.stream.time_before(self.last, self.first)


def process_runs(stream: Stream, events: list[Event], control: Control) -> list[ProcessRun]:
    ignored = _ignored(events)
    aside = {event for survived in ignored for event in survived.events}
    cuttable = [event for event in events if event.role is not Role.WARNING and event not in aside]
    taken = {event.order for event in events}
    segments = cut(stream, cuttable, control)
    warnings = [event for event in events if event.role is Role.WARNING]
    starts = [segment.first for segment in segments]
    own_warnings: list[list[Event]] = [[] for _segment in segments]
    own_ignored: list[list[Survived]] = [[] for _segment in segments]
    for event in warnings:
        own_warnings[bisect_right(starts, stream.start_of(event)) - 1].append(event)
    for survived in ignored:
        own_ignored[bisect_right(starts, stream.start_of(survived.events[0])) - 1].append(survived)
    return [
        _settle(segment, taken, own_warnings[index], own_ignored[index], len(segments) == 1)
        for index, segment in enumerate(control.checking(segments))
    ]


def _ignored(events: list[Event]) -> list[Survived]:
    """Exceptions that Python itself reports and passes over. A known cause among them may still be the answer."""
    groups: dict[object, list[Event]] = {}
    for event in events:
        if event.handling is Handling.IGNORED:
            groups.setdefault(event.traceback, []).append(event)
    plain = (group for group in groups.values() if all(event.specificity < Specificity.KNOWN for event in group))
    return [Survived(tuple(group), _("Python reported it and went on.")) for group in plain]


def _settle(
    segment: Segment, taken: set[tuple[int, int, int]], warnings: list[Event], ignored: list[Survived], alone: bool
) -> ProcessRun:
    stream = segment.stream
    sequels = list(sequels_of(segment, segment.bursts))
    reasons = {sequel.burst: reason for sequel in sequels if (reason := why_survived(sequel))}
    # Nothing is survived once a process has died for good.
    late = list(dropwhile(lambda burst: burst in reasons or not burst.deaths, segment.bursts))[1:]
    reasons = {burst: reason for burst, reason in reasons.items() if burst not in late}
    fatal = [burst for burst in segment.bursts if burst.failures and burst not in reasons]
    if fatal and (revived := last_words(sequels, fatal, reasons)):
        del reasons[revived]
        fatal.insert(0, revived)
    failure = [event for burst in segment.bursts if burst not in reasons for event in burst.events]
    survived = [Survived(tuple(burst.events), reason) for burst, reason in reasons.items()]
    if fatal:
        failure += (event for sequel in sequels if sequel.burst in fatal for event in _leads(sequel, taken))
    else:
        failure += _closing_error_lines(segment, taken)
    if alone and not reasons and not any(event.is_failure for event in failure):
        quoted = [stream.attributed(event) for log in stream.logs for event in quoted_events(log)]
        failure += (event for event in quoted if event.is_failure)
        warnings = [*warnings, *(event for event in quoted if not event.is_failure)]
    failure.sort(key=lambda event: (stream.start_of(event), event.line.part))
    if passed := passed_errors(stream, failure, {kind_of(e) for burst in reasons for e in burst.failures}):
        survived.append(Survived(tuple(passed), _("The run went on after it, and ended for another reason.")))
        failure = [event for event in failure if event not in passed]
    near, distant = _split_warnings(stream, warnings, failure)
    completion = None if any(event.is_failure for event in failure) else segment.whole.completion()
    return ProcessRun(
        stream,
        segment.first,
        segment.last,
        segment.boundary,
        tuple(failure),
        frozenset(event for burst in late for event in burst.events),
        (*survived, *ignored),
        near,
        distant,
        completion,
    )


def _leads(sequel: Sequel, taken: set[tuple[int, int, int]]) -> list[Event]:
    """The lines in and around a fatal burst that look like errors, back to the last work."""
    burst, stream = sequel.burst, sequel.after.stream
    first = max(burst.first - NEARBY_LINES, sequel.before.first)
    found = _error_lines(stream, first, min(burst.last + OPENING_LINES, sequel.after.last), taken)
    earlier = [event for event in found if stream.start_of(event) < burst.first]
    return found[len(earlier) - len(_since_work(stream, earlier, burst.first)) :]


def _closing_error_lines(segment: Segment, taken: set[tuple[int, int, int]]) -> list[Event]:
    """Where no signature speaks, the lines that look like errors and that the run ends with."""
    stream = segment.stream
    floor = max((burst.last for burst in segment.bursts if burst.failures), default=segment.first - 1)
    # The end of a log may be a paste with anything after it, but a run before another ends with its last words.
    reach = EDGE_LINES if segment.last == stream.length else OPENING_LINES
    found = _error_lines(stream, max(segment.last - reach, floor + 1), segment.last, taken)
    last = _since_work(stream, found, segment.last + 1)
    seen = {kind_of(event) for event in found[: len(found) - len(last)]}
    seen |= {template_of(event.line.body) for burst in segment.bursts for event in burst.events}
    found = [event for event in last if kind_of(event) not in seen]
    if found and floor >= segment.first and not Output(stream, floor, stream.start_of(found[0])).shows_work:
        # These are more lines of the error that it has just survived.
        found = [event for event in found if not event.weak and not event.line.prefix.source]
    if not found:
        return []
    burst = Burst(found, stream.start_of(found[0]), stream.end_of(found[-1]))
    (sequel,) = sequels_of(segment, [burst])
    if all(event.weak for event in found):
        # Any print may hold an error word. Unless a logger calls it an error, only being the last words makes it one.
        is_marked = any(event.line.prefix.level or event.specificity > Specificity.VAGUE for event in found)
        if sequel.after.closing() or (not is_marked and any(sequel.after.routine())):
            return []
    return [] if why_survived(sequel) else found


def _error_lines(stream: Stream, first: int, last: int, taken: set[tuple[int, int, int]]) -> list[Event]:
    return [
        stream.attributed(e)
        for log, start, end in stream.parts(first, last)
        for e in error_lines(log, start, end, taken)
    ]


def _since_work(stream: Stream, events: list[Event], end: int) -> list[Event]:
    for index, event in reversed(list(enumerate(events))):
        if Output(stream, stream.end_of(event), end).shows_work:
            return events[index + 1 :]
        end = stream.start_of(event)
    return events


def _split_warnings(
    stream: Stream, warnings: list[Event], failure: list[Event]
) -> tuple[tuple[Event, ...], tuple[Event, ...]]:
    if not failure:
        return (), ()
    first, last = stream.start_of(failure[0]), max(map(stream.end_of, failure))
    own = [event for event in warnings if stream.start_of(event) <= last]
    latest = {event.signature and event.signature.id: event for event in own if stream.start_of(event) < first}
    worked = {name for name, event in latest.items() if Output(stream, stream.end_of(event), first).loop_turns()}
    distant = [e for e in own if stream.start_of(e) < first and (e.signature and e.signature.id) in worked]
    return tuple(event for event in own if event not in distant), tuple(distant)
