"""Follows one process's lines through a file in which many processes write by turns."""

from array import array
from bisect import bisect_left, bisect_right, insort
from collections.abc import Collection, Iterable, Iterator
from itertools import compress, islice

from faultlens import limits
from faultlens.reading.cleaning import strip_spelled_colours
from faultlens.reading.lines import Line, Lines
from faultlens.reading.prefixes import NO_PREFIX, Prefix

# A stream has ended once this many lines pass without it, and more for each stream that competes with it.
_GAP_LINES = 600
_GAP_LINES_PER_STREAM = 32
_FOREIGN_LINES_BEFORE_INDEX = 8
_READ_AHEAD_LINES = 1_024
_LONG_BLOCK_LINES = 512
_LONGEST_UNPREFIXED = 8_000  # characters
_HELD_LINES = 10_000
_UNTAGGED = ""


def _stream_of(prefix: Prefix) -> str:
    return prefix.source or str(prefix.pid or _UNTAGGED)


class StreamIndex:
    """The line numbers of each stream in one range of a file. The range grows as cursors walk out of it.

    The cursors of a file share it, so a line is read once and not once for each rank.
    """

    def __init__(self, lines: Lines) -> None:
        self.lines = lines
        self._numbers: dict[str, list[int]] = {}
        self._first, self._last = 1, 0

    @property
    def longest_gap(self) -> int:
        return min(_GAP_LINES + _GAP_LINES_PER_STREAM * len(self._numbers), limits.LINES_BETWEEN_FRAMES)

    def nearest(self, streams: set[str], start: int, step: int) -> int | None:
        """The first line of one of `streams` after line `start`, or before it if `step` is -1."""
        self._cover(start)
        found = [number for stream in streams if (number := self._indexed(stream, start, step))]
        if found:
            return min(found) if step > 0 else max(found)
        number = self._last + 1 if step > 0 else self._first - 1
        while 1 <= number <= self.lines.log.line_count and abs(number - start) <= self.longest_gap:
            if self._add(number) & streams:
                return number
            number += step
        return None

    def _indexed(self, stream: str, start: int, step: int) -> int | None:
        numbers = self._numbers.get(stream, ())
        index = bisect_right(numbers, start) if step > 0 else bisect_left(numbers, start) - 1
        return numbers[index] if 0 <= index < len(numbers) else None

    def _cover(self, number: int) -> None:
        if not self._first - _GAP_LINES <= number <= self._last + _GAP_LINES:
            self._numbers, self._first, self._last = {}, number, number - 1
        while number > self._last:
            self._add(self._last + 1)
        while number < self._first:
            self._add(self._first - 1)

    def _add(self, number: int) -> set[str]:
        self._first, self._last = min(self._first, number), max(self._last, number)
        streams = {_stream_of(line.prefix) for line in self.lines.at(number)}
        for stream in streams:
            insort(self._numbers.setdefault(stream, []), number)
        return streams


class _Stream:
    """The lines that the anchor's process wrote."""

    def __init__(self, index: StreamIndex, anchor: Line) -> None:
        self._index, self._anchor = index, anchor
        # Its last line, if the search for a further one stopped before the end of the file.
        self.lost_after: int | None = None

    def lines(self, step: int) -> Iterator[Line]:
        """Those after the anchor, or before it if `step` is -1."""
        index, anchor = self._index, self._anchor
        own, last = anchor.prefix, anchor.number
        # A record may carry its tag on the first line alone, until a second tagged line shows otherwise.
        streams = {_stream_of(own), _UNTAGGED}
        for line in self._candidates(streams, step):
            if line.prefix is own is NO_PREFIX and line.number == last + 1:
                last += 1
                yield line
                continue
            if abs(line.number - last) > _GAP_LINES and abs(line.number - last) > index.longest_gap:
                break
            other = line.prefix
            if (other.progress and line.body is line.text) or (own.pid and other.pid and own.pid != other.pid):
                continue
            untagged_rest = not other.source and not other.logged and _UNTAGGED in streams
            tagged_head = step < 0 and not own.source and last == anchor.number
            if other.source == own.source or untagged_rest or tagged_head:
                if own.source and other.source:
                    streams.discard(_UNTAGGED)
                last = line.number
                yield line
        if step > 0 and index.lines.log.line_count - last > index.longest_gap:
            self.lost_after = last

    def _candidates(self, streams: set[str], step: int) -> Iterator[Line]:
        """The lines next to the anchor. Where other streams' lines pile up, the index skips them."""
        lines, anchor = self._index.lines, self._anchor
        parts = lines.at(anchor.number)
        yield from parts[anchor.part + 1 :] if step > 0 else reversed(parts[: anchor.part])
        number, foreign, count = anchor.number + step, 0, lines.log.line_count
        tagged = bool(_stream_of(anchor.prefix))
        while 1 <= number <= count:
            for line in lines.at(number)[::step]:
                foreign = foreign + 1 if tagged and _stream_of(line.prefix) not in streams else 0
                yield line
            if foreign < _FOREIGN_LINES_BEFORE_INDEX:
                number += step
            else:
                number = self._index.nearest(streams, number, step) or 0


class Cursor:
    """The lines of one process around an anchor: `cursor[0]` is the anchor and `cursor[-1]` the line before.

    Blank lines, progress bars and other processes' lines are left out. Past either end is None.
    """

    def __init__(self, index: StreamIndex, anchor: Line) -> None:
        self._index, self._lines = index, index.lines
        self._behind = [anchor]
        # Of the lines ahead, only these are kept. Far into a long block, the first texts are let go too.
        self._numbers, self._parts, self._texts = array("Q", [anchor.number]), [anchor.part], [anchor.body.strip()]
        self._released = 0
        self.stream = _Stream(index, anchor)
        self._more_ahead, self._more_behind = self.stream.lines(1), self.stream.lines(-1)
        # Stretches of the file in which it has left out nothing but blank lines. Only long blocks have them.
        self.unbroken: list[range] = []

    def __getitem__(self, offset: int) -> Line | None:
        if not self.has(offset):
            return None
        if offset <= 0:
            return self._behind[-offset]
        return next(iter(self._lines.at(self._numbers[offset])[self._parts[offset] :]), None)

    def has(self, offset: int) -> bool:
        if offset < 0:
            self._behind += islice(self._more_behind, max(1 - offset - len(self._behind), 0))
            return -offset < len(self._behind)
        if offset >= len(self._texts):
            self._read_through(offset)
        return offset < len(self._texts)

    def places(self, offsets: Collection[int]) -> Iterable[tuple[int, int]]:
        """The number and the part of each line that exists."""
        if offsets and min(offsets) >= 0 and self.has(max(offsets)):
            return zip(map(self._numbers.__getitem__, offsets), map(self._parts.__getitem__, offsets), strict=True)
        return [(line.number, line.part) for line in map(self.__getitem__, offsets) if line]

    def text(self, offset: int) -> str:
        """The line's body without indentation; "" past either end."""
        if 0 <= offset < len(self._texts) and (text := self._texts[offset]):
            return text
        line = self[offset]
        return line.body.strip() if line else ""

    def number(self, offset: int) -> int:
        """The file's line number for an offset that exists."""
        if not self.has(offset):
            raise IndexError(offset)
        return self._numbers[offset] if offset >= 0 else self._behind[-offset].number

    def _read_through(self, offset: int) -> None:
        # Deep in a long block, reading ahead saves several calls for each line.
        if offset >= _LONG_BLOCK_LINES and not self._read_unprefixed(ahead := min(offset // 8, _READ_AHEAD_LINES)):
            offset += ahead
        for line in islice(self._more_ahead, max(offset + 1 - len(self._texts), 0)):
            self._numbers.append(line.number)
            self._parts.append(line.part)
            self._texts.append(line.body.strip())
        if (end := len(self._texts) - _HELD_LINES) - self._released >= _HELD_LINES:
            self._texts[self._released : end] = [""] * (end - self._released)
            self._released = end

    def _read_unprefixed(self, count: int) -> bool:
        """Takes the next `count` lines of the file in one piece, unless one of them needs a closer look."""
        first = self._numbers[-1] + 1
        if self._behind[0].prefix is not NO_PREFIX or len(self._lines.at(first - 1)) != 1:
            return False
        texts = _unprefixed_texts(self._lines, first, count)
        numbers = list(compress(range(first, first + count), texts))
        if not numbers or not (last := self._lines.at(numbers[-1])):
            return False
        self._numbers.extend(numbers)
        self._parts += [0] * len(numbers)
        self._texts += filter(None, texts)
        if self.unbroken and self.unbroken[-1].stop == first:
            first = self.unbroken.pop().start
        self.unbroken.append(range(first, numbers[-1] + 1))
        self.stream = _Stream(self._index, last[0])
        self._more_ahead = self.stream.lines(1)
        return True


def _unprefixed_texts(lines: Lines, first: int, count: int) -> list[str]:
    """Empty if any of the lines has a prefix, holds several logical lines or is long enough to be read in pieces."""
    data = lines.bytes_between(first, first + count - 1)
    texts = list(map(str.rstrip, data.decode("utf-8", "replace").split("\n")))
    if b"\r" in data or max(map(len, texts)) > _LONGEST_UNPREFIXED or strip_spelled_colours(data) != data:
        return []
    return [] if lines.log.prefixes.any_in(texts) else list(map(str.lstrip, texts))
