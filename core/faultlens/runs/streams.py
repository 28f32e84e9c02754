"""One output of a job as a single series of lines, across the files that it was rotated into."""

from bisect import bisect_left
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from functools import cached_property
from itertools import accumulate, chain, islice
from typing import TYPE_CHECKING, NamedTuple

from faultlens.events.event import Event
from faultlens.events.extraction import events_of
from faultlens.events.parsed_log import ParsedLog
from faultlens.model import LineRef
from faultlens.patterns import occurs_in_lines
from faultlens.reading.line_range import NEARBY_LINES, LineRange
from faultlens.reading.lines import Line, excerpt
from faultlens.runs.clock import time_of
from faultlens.runs.processes import Process, is_captured, processes_of, rotations

if TYPE_CHECKING:
    from faultlens.runs.progress import Step

_FIRST_WINDOW_LINES = 8  # most callers stop at an early match
_WINDOW_GROWTH = 4
_FAILURES_PER_TEMPLATE = 3


class StreamLine(NamedTuple):
    position: int  # counts the lines of all the stream's files, from 1
    log: ParsedLog
    line: Line

    def reference(self) -> LineRef:
        text = excerpt(self.line.text.strip())
        return LineRef(self.log.file, self.line.number, text, max(text.find(self.line.body.strip()), 0))


class Stream:
    def __init__(self, logs: Sequence[ParsedLog], process: Process) -> None:
        self.logs, self.process = logs, process
        self._ends = list(accumulate(log.line_count for log in logs))
        self._offsets = {log: end - log.line_count for log, end in zip(logs, self._ends, strict=True)}
        self.length = self._ends[-1]
        # By the first and last position searched. Several stages ask at the end of each run.
        self.last_steps: dict[tuple[int, int], Step | None] = {}

    @cached_property
    def events(self) -> list[Event]:
        return [self.attributed(event) for log in self.logs for event in events_of(log)]

    @cached_property
    def is_captured(self) -> bool:
        return is_captured(self.logs[0])

    def attributed(self, event: Event) -> Event:
        """With the rank and host of the file, where its own line names none."""
        rank = self.process.rank if event.rank is None else event.rank
        host = event.host or self.process.host
        return event if (rank, host) == (event.rank, event.host) else replace(event, rank=rank, host=host)

    def position(self, log: ParsedLog, number: int) -> int:
        return self._offsets[log] + number

    def start_of(self, event: Event) -> int:
        return self.position(event.log, event.line.number)

    def end_of(self, event: Event) -> int:
        return self.position(event.log, event.last)

    def parts(self, first: int, last: int) -> Iterator[tuple[ParsedLog, int, int]]:
        """The files that hold these positions, each with its own line numbers."""
        for log in self.logs[bisect_left(self._ends, first) :]:
            if (offset := self._offsets[log]) >= last or first > last:
                return
            yield log, max(first - offset, 1), min(last - offset, log.line_count)

    def lines(self, first: int, last: int) -> Iterator[StreamLine]:
        for log, start, end in self.parts(first, last):
            yield from (StreamLine(self.position(log, ln.number), log, ln) for ln in log.lines.between(start, end))

    def lines_back(self, first: int, last: int) -> Iterator[StreamLine]:
        for log, start, end in reversed(list(self.parts(max(first, 1), last))):
            for number in range(end, start - 1, -1):
                yield from (StreamLine(self.position(log, number), log, ln) for ln in reversed(log.lines.at(number)))

    def matching(
        self, pattern: str, first: int, last: int, test: Callable[[StreamLine], object], backwards: bool = False
    ) -> Iterator[StreamLine]:
        """The lines that match, prefix included, and pass `test`.

        Splitting a line is most of its cost, so only these are split. Lines that differ only in their numbers from a
        few that have failed are not even searched.
        """
        step = -1 if backwards else 1
        failures: dict[bytes, int] = {}
        for log, start, end in list(self.parts(max(first, 1), last))[::step]:
            for window in _windows(range(start, end + 1)[::step]):
                for number, text, template in list(LineRange(log.lines, *window).with_templates())[::step]:
                    if (failed := failures.get(template, 0)) >= _FAILURES_PER_TEMPLATE:
                        continue
                    if occurs_in_lines(pattern, text):
                        position = self.position(log, number)
                        passed = filter(test, (StreamLine(position, log, ln) for ln in log.lines.at(number)[::step]))
                        if nearest := next(passed, None):
                            yield from chain([nearest], passed)
                            continue
                    failures[template] = failed + 1

    def time_before(self, position: int, first: int = 1) -> float | None:
        """The last time printed at or shortly before a line. Tracebacks carry none of their own."""
        lines = self.lines_back(max(first, position - NEARBY_LINES), position)
        return _first_time(lines)

    def time_after(self, position: int, last: int) -> float | None:
        return _first_time(self.lines(position, min(last, position + NEARBY_LINES)))


def streams_of(logs: Sequence[ParsedLog]) -> list[Stream]:
    groups = rotations(logs)
    return list(map(Stream, groups, processes_of([group[-1] for group in groups])))


def _windows(numbers: range) -> Iterator[list[int]]:
    """The lowest and highest of ever longer stretches."""
    size = _FIRST_WINDOW_LINES
    while numbers:
        yield sorted((numbers[0], numbers[:size][-1]))
        numbers, size = numbers[size:], size * _WINDOW_GROWTH


def _first_time(lines: Iterator[StreamLine]) -> float | None:
    times = (time_of(found.line) for found in islice(lines, 2 * NEARBY_LINES))
    return next((time for time in times if time is not None), None)
