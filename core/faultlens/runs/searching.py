"""Finds the lines and progress-bar redraws of a run that match a pattern, without a Python step for the others."""

from collections.abc import Iterator
from typing import NamedTuple

from faultlens.control import Control
from faultlens.events.parsed_log import ParsedLog
from faultlens.model import LineRef
from faultlens.patterns import matching_lines, occurs
from faultlens.reading.cleaning import clean
from faultlens.reading.lines import Line, excerpt
from faultlens.reading.logfile import LogFile
from faultlens.reading.prefixes import NO_PREFIX
from faultlens.runs.progress import Step, steps_in
from faultlens.runs.streams import Stream, StreamLine

_FIRST_WINDOW_LINES = 128
_WINDOW_GROWTH = 4
_PIECE_BYTES = 32_768
_RECORD_CHARS = 4_000


class Record(NamedTuple):
    """A line, or one redraw of it."""

    position: int
    column: int
    text: str
    log: ParsedLog
    number: int

    @property
    def place(self) -> tuple[int, int]:
        return self.position, self.column

    @property
    def line(self) -> Line:
        prefix, body = self.log.lines.log.prefixes.split(self.text)
        return Line(self.number, 0, self.text, body if body.strip() else self.text, prefix)

    def reference(self) -> LineRef:
        return LineRef(self.log.file, self.number, excerpt(self.text.strip()))

    @property
    def step(self) -> Step | None:
        line = self.line
        plain = line._replace(body=line.text if line.prefix.progress else line.body, prefix=NO_PREFIX)
        return next((step for step in steps_in(StreamLine(self.position, self.log, plain)) if step.counters), None)


class Search:
    """Both ends of a range are included. A search reads little at first, and whole blocks once it has gone far."""

    def __init__(self, stream: Stream, control: Control) -> None:
        self.stream, self._control = stream, control

    def forward(self, pattern: str, first: int, last: int) -> Iterator[Record]:
        for log, start, end in self.stream.parts(first, last):
            yield from self._records(pattern, log, start, end, 1)

    def back(self, pattern: str, first: int, last: int) -> Iterator[Record]:
        """Nearest to `last` first."""
        for log, start, end in reversed(list(self.stream.parts(first, last))):
            yield from self._records(pattern, log, start, end, -1)

    def _records(self, pattern: str, log: ParsedLog, first: int, last: int, direction: int) -> Iterator[Record]:
        pattern = f"(?i){pattern}"
        stretches = log.may_hold(pattern, first, last)[::direction]
        for window_start, data in (found for ends in stretches for found in _windows(log.lines.log, *ends, direction)):
            for start, end, number, column in list(_pieces(data, window_start))[::direction]:
                self._control.check()
                piece = clean(data[start:end])
                offsets = list(matching_lines(pattern, piece))
                lines = piece.split(b"\n") if offsets else []
                for offset in offsets[::direction]:
                    line = lines[offset].decode("utf-8", "replace")
                    for index, redraw in list(enumerate(line.split("\r"), 0 if offset else column))[::direction]:
                        if occurs(pattern, kept := redraw.replace("\b", "")[:_RECORD_CHARS].rstrip()):
                            at = number + offset
                            yield Record(self.stream.position(log, at), index, kept, log, at)


def _windows(log: LogFile, first: int, last: int, direction: int) -> Iterator[tuple[int, bytes]]:
    """Stretches of lines, each with the number of its first."""
    size = _FIRST_WINDOW_LINES
    while first <= last:
        block_start, after_block, _bytes = log.block_extent(first if direction > 0 else last)
        if direction > 0:
            start, end = first, max(min(last, after_block - 1, first + size - 1), first)
            first = end + 1
        else:
            start, end = min(max(first, block_start, last - size + 1), last), last
            last = start - 1
        block = log.block(log.block_of(start)) if (start, end + 1) == (block_start, after_block) else None
        data = block.data if block else log.raw_text(start, end - start + 1)
        yield start, b"\n".join(log.raw_lines(start, end - start + 1)) if data is None else data
        size = min(size * _WINDOW_GROWTH, log.line_count)


def _pieces(data: bytes, number: int) -> Iterator[tuple[int, int, int, int]]:
    """Where each starts and ends, the number of its first line, and how far into that line it starts."""
    start = column = 0
    while start < len(data):
        end = start + _PIECE_BYTES
        if end < len(data):
            end = (data.rfind(b"\n", start, end) + 1) or (data.rfind(b"\r", start, end) + 1) or end
        yield start, end, number, column
        lines = data.count(b"\n", start, end)
        start, number, column = end, number + lines, 0 if lines else column + end - start
