"""What a stream printed between two events: nothing, a few lines, or more work."""

import math
import re
from collections.abc import Iterable, Iterator
from functools import cached_property, lru_cache
from itertools import accumulate, islice, takewhile

from faultlens.events.human_text import Voice, voice_of
from faultlens.knowledge.vocabulary import run_vocabulary, vocabulary
from faultlens.patterns import occurs
from faultlens.reading.line_range import LineRange
from faultlens.reading.lines import Line
from faultlens.reading.masking import template_of
from faultlens.runs.progress import REMEMBERED_LINES, Step, steps_in
from faultlens.runs.streams import Stream, StreamLine

# A process that exits flushes its standard output after its traceback, so this much may be older than the error.
BUFFER_BYTES = 8_192
# Both ends of a long stretch are read whole, and each block between them is sampled.
EDGE_LINES = 300
_SAMPLED_LINES = 8
_MIDDLE_LINES = 40
_LOOK_BACK_LINES = 30
_LINE_CHARS = 400


class Output:
    """The lines strictly between two positions. They may be gigabytes."""

    def __init__(self, stream: Stream, after: int, before: int, run_start: int = 1) -> None:
        self.stream, self.first, self.last = stream, after + 1, before - 1
        self._run_start = run_start
        self._searched: dict[object, LineRange] = {}  # each keeps its cleaned text for the next pattern

    def until(self, position: int) -> "Output":
        return Output(self.stream, self.first - 1, position, self._run_start)

    def search(self, pattern: str) -> Iterator[tuple[int, re.Match[str]]]:
        """The matches near both ends, each with its position."""
        for log, first, last in (part for end in self._ends for part in self.stream.parts(*end)):
            for stretch in log.may_hold(pattern, first, last):
                lines = self._searched.setdefault((log, stretch), LineRange(log.lines, *stretch))
                yield from ((self.stream.position(log, number), match) for number, match in lines.matches(pattern))

    def routine(self, rank: int | None = None) -> Iterator[StreamLine]:
        """Any output that is not part of an error. With a rank, only that rank's."""
        lines = (found for part in self._sampled() for found in islice(self.stream.lines(*part), 2 * EDGE_LINES))
        return (found for found in lines if rank in (None, found.line.prefix.any_rank) and is_routine(found))

    def has_prose(self) -> bool:
        lines = (
            found.line for at, _ in islice(self.search(vocabulary().prose), 20) for found in self.stream.lines(at, at)
        )
        return any(voice_of(line) is not Voice.MACHINE for line in lines)

    def success(self) -> StreamLine | None:
        """The last line that says that the work is done."""
        return self._last_line(run_vocabulary().success)

    def closing(self) -> StreamLine | None:
        """The last line of an orderly exit, which scripts and loggers also print after a failure."""
        return self._last_line(run_vocabulary().closing)

    def completion(self) -> StreamLine | None:
        """A closing line with no work after it, or else a last step that reaches its total."""
        tail = Output(self.stream, max(self.first - 1, self.last - EDGE_LINES), self.last + 1)
        step = self.last_step()
        for end in (found for last_line in (tail.success, tail.closing) if (found := last_line())):
            rest = Output(self.stream, end.position, self.last + 1)
            if not step or step.at.position <= end.position or step.is_last or not rest.loop_turns():
                return end
        return step.at if step and step.is_last and not tail.has_open_loop() else None

    @cached_property
    def shows_work(self) -> bool:
        return self.works()

    def works(self, rank: int | None = None) -> bool:
        """A loop turns or resumes, or there is more output, in any wording, than an exiting process can flush."""
        return _turns(self.routine(rank), BUFFER_BYTES) or self.resumes(rank)

    def loop_turns(self) -> bool:
        def turns_in(parts: Iterable[tuple[int, int]]) -> bool:
            progress = run_vocabulary().progress
            return _turns(found for part in parts for found in self.stream.matching(progress, *part, _is_step))

        # A long stretch is mostly its loop, and its first lines are mostly not.
        middle, is_long = (self.first + self.last) // 2, self.last - self.first > 2 * EDGE_LINES
        return (is_long and turns_in([(middle, middle + _MIDDLE_LINES)])) or turns_in(self._sampled())

    def resumes(self, rank: int | None = None) -> bool:
        """The loop that ran just before goes on: its counter rises, or its line comes again with new values."""
        # A progress bar draws itself once more as its process exits.
        after = [found for found in islice(self.routine(rank), _LOOK_BACK_LINES) if not found.line.prefix.progress]
        if not after:
            return False
        if changes := self._counter_changes(after):
            return any(rises for _position, rises in changes)
        bodies: dict[str, set[str]] = {}
        for found in self._before:
            bodies.setdefault(template_of(found.line.body), set()).add(found.line.body)
        uncounted = (found.line.body for found in after if not any(step.counters for step in steps_in(found)))
        known = ((body, bodies.get(template_of(body), ())) for body in uncounted)
        return any(len(earlier) > 1 and body not in earlier for body, earlier in known)

    @cached_property
    def counter_changes(self) -> list[tuple[int, bool]]:
        """Where each loop that ran just before is next heard of, and whether its counter has risen."""
        return self._counter_changes(islice(self.routine(), EDGE_LINES))

    def _counter_changes(self, lines: Iterable[StreamLine]) -> list[tuple[int, bool]]:
        waiting, changes = dict(self._steps_before), []
        for found in takewhile(lambda _found: waiting, lines):
            for step in steps_in(found):
                if step.loop in waiting and step.numbers != waiting[step.loop].numbers:
                    changes.append((found.position, step.numbers > waiting.pop(step.loop).numbers))
        return changes

    @cached_property
    def is_brief(self) -> bool:
        sizes = accumulate(len(found.line.text) for found in self.routine())
        return not any(size > BUFFER_BYTES for size in sizes)

    @cached_property
    def may_be_flushed(self) -> bool:
        """Whether all of it could be standard output that was still in the buffer. Loggers do not buffer."""
        return self.is_brief and not any(found.line.prefix.logged for found in self.routine())

    def last_step(self) -> Step | None:
        known, tail = self.stream.last_steps, (max(self.first, self.last - EDGE_LINES), self.last)
        if tail not in known:
            known[tail] = next(self._last_steps(), None)
        return known[tail]

    def has_open_loop(self) -> bool:
        """Whether an epoch, say, is short of its total, though the last bar may be full."""
        latest: dict[object, Step] = {}
        for step in islice(self._last_steps(), _LOOK_BACK_LINES):
            latest.setdefault(step.loop, step)
        counters = (counter for step in latest.values() for counter in step.counters)
        return any(unit == "epoch" and total and number < total for unit, number, total in counters)

    def _last_steps(self) -> Iterator[Step]:
        first = max(self.first, self.last - EDGE_LINES)
        # A bare "3/10" counts only at the start of a message, which may follow a prefix.
        counter = rf"{run_vocabulary().counter}|\d(?:/ *| of )\d"
        lines = islice(self.stream.matching(counter, first, self.last, _is_counted_step, backwards=True), EDGE_LINES)
        return (step for found in lines for step in reversed(steps_in(found)) if step.counters)

    @cached_property
    def _before(self) -> list[StreamLine]:
        """The last routine lines before this output, nearest first."""
        lines = islice(
            self.stream.lines_back(max(self.first - EDGE_LINES, self._run_start), self.first - 1), EDGE_LINES
        )
        return list(islice(filter(is_routine, lines), _LOOK_BACK_LINES))

    @cached_property
    def _steps_before(self) -> dict[object, Step]:
        if not Output(self.stream, self._run_start - 1, self.first).last_step():
            return {}  # known without splitting a line
        return {step.loop: step for found in reversed(self._before) for step in steps_in(found) if step.counters}

    def _last_line(self, pattern: str) -> StreamLine | None:
        positions = reversed([at for at, _match in self.search(pattern)])
        lines = (found for at in positions for found in self.stream.lines(at, at))
        return next((found for found in lines if _is_printed(found) and found.line.prefix.level != "error"), None)

    @property
    def _ends(self) -> tuple[tuple[int, int], tuple[int, int]]:
        head_end = min(self.last, self.first + EDGE_LINES)
        return (self.first, head_end), (max(head_end + 1, self.last - EDGE_LINES), self.last)

    def _sampled(self) -> Iterator[tuple[int, int]]:
        head, tail = self._ends
        yield head
        for log, first, last in self.stream.parts(head[1] + 1, tail[0] - 1):
            while first <= last:
                start = self.stream.position(log, first)
                yield start, start + min(_SAMPLED_LINES, last - first)
                first = max(log.lines.log.block_extent(first)[1], first + _SAMPLED_LINES + 1)
        yield tail


def _turns(lines: Iterable[StreamLine], enough_bytes: float = math.inf) -> bool:
    seen: dict[object, Step] = {}
    size = 0
    for found in lines:
        size += len(found.line.text)
        for step in steps_in(found):
            first = seen.setdefault(step.loop, step)
            if step.numbers > first.numbers or (not step.counters and found.line.body != first.at.line.body):
                return True
        if size > enough_bytes:
            return True
    return False


def _is_step(found: StreamLine) -> bool:
    return bool(steps_in(found)) and is_routine(found)


def _is_counted_step(found: StreamLine) -> bool:
    return any(step.counters for step in steps_in(found)) and is_routine(found)


def is_routine(found: StreamLine) -> bool:
    return _reads_as_routine(found.line) and not _is_in_stack(found)


@lru_cache(maxsize=REMEMBERED_LINES)
def _reads_as_routine(line: Line) -> bool:
    if line.prefix.level in ("error", "fatal") or voice_of(line) is not Voice.MACHINE:
        return False
    if line.prefix.progress:
        return True
    body, words = line.body[:_LINE_CHARS], run_vocabulary()
    if occurs(words.continuation, body) and not occurs(words.bar, body):
        return False
    return bool(line.prefix.level or not occurs(vocabulary().error, body) or _only_names_errors(body))


def _only_names_errors(body: str) -> bool:
    words = vocabulary()
    return any(occurs(pattern, body) for pattern in (words.not_error, words.setting, words.warning))


def _is_printed(found: StreamLine) -> bool:
    """By a program, and not as part of a stack."""
    return not _is_in_stack(found) and voice_of(found.line) is Voice.MACHINE


def _is_in_stack(found: StreamLine) -> bool:
    place, blocks = (found.line.number, found.line.part), found.log.blocks
    return place in blocks.inside or place in blocks.echoes
