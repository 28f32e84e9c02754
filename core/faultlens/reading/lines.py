"""Cleaned lines with their prefixes taken off, made only for the places that are looked at."""

from collections.abc import Iterable, Iterator
from typing import NamedTuple

from faultlens.control import Control
from faultlens.reading.cleaning import clean, strip_spelled_colours
from faultlens.reading.encodings import character_start
from faultlens.reading.logfile import LARGEST_ORDINARY_BLOCK, LogFile
from faultlens.reading.prefixes import KNOWN_PREFIXES, Prefix, Prefixes, split_prefix

# A huge line is read in overlapping pieces, so that no pattern sees more than this at once.
_PIECE_BYTES = 32_768
_PIECE_OVERLAP = 1_024
_CACHED_LINES = 20_000
_BATCH_LINES = 16
_EXCERPT_CHARS = 1_000


class Line(NamedTuple):
    """One logical line. Redraws and JSON strings put several on one line of the file; `part` counts them."""

    number: int
    part: int
    text: str  # cleaned
    body: str  # without its prefix and trailing space; indentation is kept
    prefix: Prefix


class Lines:
    """A log's logical lines. Blank ones do not exist here, so doubled or lost blank lines change nothing."""

    def __init__(self, log: LogFile, control: Control | None = None) -> None:
        self.log = log
        self._control = control or Control()
        self._cache: dict[int, tuple[Line, ...]] = {}
        # The neighbours of the line last read: cleaned text where each is one logical line, and otherwise as saved.
        self._unsplit: dict[int, str | bytes] = {}

    def at(self, number: int) -> tuple[Line, ...]:
        if (lines := self._cache.get(number)) is None:
            if number not in self._unsplit:
                self._read_around(number)
            if (line := self._unsplit.pop(number, None)) is None:
                return ()
            prefixes = self.log.prefixes
            if isinstance(line, str):
                lines = _without_prefixes(number, (line,), prefixes)
            else:
                lines = logical_lines(number, line, prefixes)
            self._cache[number] = lines
        return lines

    def _read_around(self, number: int) -> None:
        """Reading a few lines costs little more than reading one, and most readers go on to a neighbour."""
        self._control.check()
        if len(self._cache) > _CACHED_LINES:
            self._cache.clear()
        block_start, after_block, block_bytes = self.log.block_extent(number)
        first, end = number, number + 1
        if block_start <= number < after_block and block_bytes <= LARGEST_ORDINARY_BLOCK:
            first = number - (number - block_start) % _BATCH_LINES
            end = min(first + _BATCH_LINES, after_block)
        raw = self.log.raw_lines(first, end - first)
        data = b"\n".join(raw) if raw and sum(map(len, raw)) < _PIECE_BYTES else b"\r"
        if b"\r" in data or b"\r" in (data := clean(data)):
            self._unsplit = dict(enumerate(raw, first))
        else:
            self._unsplit = dict(enumerate(strip_spelled_colours(data).decode("utf-8", "replace").split("\n"), first))

    def after(self, line: Line) -> Iterator[Line]:
        yield from self.at(line.number)[line.part + 1 :]
        yield from self.between(line.number + 1, self.log.line_count)

    def before(self, line: Line) -> Iterator[Line]:
        """Nearest first."""
        yield from reversed(self.at(line.number)[: line.part])
        for number in range(line.number - 1, 0, -1):
            yield from reversed(self.at(number))

    def between(self, first: int, last: int) -> Iterator[Line]:
        for number in range(max(first, 1), min(last, self.log.line_count) + 1):
            yield from self.at(number)

    def bytes_between(self, first: int, last: int) -> bytes:
        """The cleaned lines in one piece, prefixes and all, which is far cheaper than their logical lines."""
        if not self.log.original and (text := self.log.raw_text(first, last - first + 1)) is not None:
            return clean(text)
        raw = self.log.raw_lines(first, last - first + 1)
        if max(map(len, raw), default=0) > _PIECE_BYTES:
            # The end of a long line is where a progress bar's last redraw and any error stand.
            raw = [line[-_PIECE_BYTES:] for line in raw]
        if self.log.original:
            raw = [b"" if split_prefix(line[:32].decode("utf-8", "replace"))[0].quoted else line for line in raw]
        return clean(b"\n".join(raw))


def logical_lines(number: int, raw: bytes, prefixes: Prefixes = KNOWN_PREFIXES) -> tuple[Line, ...]:
    texts = (strip_spelled_colours(piece).decode("utf-8", "replace") for piece in _pieces(clean(raw)))
    return _without_prefixes(number, texts, prefixes)


def _without_prefixes(number: int, texts: Iterable[str], prefixes: Prefixes) -> tuple[Line, ...]:
    lines: list[Line] = []
    for printed in texts:
        text = printed.rstrip()
        prefix, body = prefixes.split(text)
        if prefix.quoted:
            continue
        if body.strip():
            lines.append(Line(number, len(lines), text, body, prefix))
        elif prefix.progress and not (lines and lines[-1].prefix.progress):
            # One redraw stands for the thousands that follow it.
            lines.append(Line(number, len(lines), text, text, prefix))
    return tuple(lines)


def excerpt(text: str) -> str:
    """Cuts a very long line between words where it can, as redaction would not know half a name."""
    if len(text) <= _EXCERPT_CHARS:
        return text
    return (text[:_EXCERPT_CHARS].rpartition(" ")[0] or text[:_EXCERPT_CHARS]) + " …"


def _pieces(data: bytes) -> Iterator[bytes]:
    """Copies one piece at a time, because a copy holds the GIL."""
    if len(data) < _PIECE_BYTES and b"\r" not in data:
        yield data
        return
    first = 0
    while first <= len(data):
        last = data.find(b"\r", first)
        last = len(data) if last < 0 else last
        for start in range(first, max(last - _PIECE_OVERLAP, first + 1), _PIECE_BYTES - _PIECE_OVERLAP):
            yield data[character_start(data, start) : character_start(data, min(start + _PIECE_BYTES, last))]
        first = last + 1
