"""A file of any size as numbered lines, just as it was saved, read in blocks behind a sparse index."""

import codecs
import os
import threading
from bisect import bisect_right
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from enum import Enum, auto
from pathlib import Path
from typing import NamedTuple

import stringzilla

from faultlens import limits
from faultlens.i18n import _
from faultlens.reading.encodings import Decoder
from faultlens.reading.pages import Page, PageCache, PageTable
from faultlens.reading.sampling import sample
from faultlens.reading.searching import replaced
from faultlens.reading.storage import Hold, Storage

BLOCK_BYTES = 2 << 20  # at half this, passing the GIL between threads makes a search a fifth slower
LARGEST_ORDINARY_BLOCK = 3 << 20  # a larger one holds a huge line
_LAST_BLOCK_SLACK = 1.25  # a block for a few last lines would cost as many calls as a full one
_PEEK_BYTES = 1 << 12
_EDGE_BYTES = 256
_SIGNS_OF_CHANGE = ("st_ino", "st_size", "st_mtime_ns", "st_ctime_ns")


class Block(NamedTuple):
    """Whole lines in UTF-8, not yet cleaned."""

    number: int
    first_line: int
    line_count: int
    data: bytes
    plain: bool = False  # known to be ASCII without NULs or escape codes


class Change(Enum):
    NONE = auto()
    GREW = auto()
    TRUNCATED = auto()
    ROTATED = auto()
    DELETED = auto()


class _Extent(NamedTuple):
    offset: int
    length: int
    first_line: int
    line_count: int
    next_offset: int  # beyond offset + length where a line was cut at the limit
    pages: PageTable
    plain: bool


class IndexedFile:
    """Safe to use from several threads. The index grows as blocks are asked for."""

    def __init__(
        self,
        name: str,
        storage: Path,
        decoder: Decoder | None = None,
        *,
        encoding: str | None = None,
        notes: tuple[str, ...] = (),
        spooled: bool = False,
        block_bytes: int = BLOCK_BYTES,
    ) -> None:
        self.name = name
        self.path = name  # what opens it again; differs from `name` where that had to be decoded
        self.storage = storage
        self._file = Storage(os.fspath(storage))
        self.spooled = spooled  # a private copy, which cannot be followed
        self.generation = 0  # rises whenever lines already read stop being valid
        self._decoder = decoder or Decoder()
        self._encoding = encoding
        self._notes = notes
        self._block_bytes = block_bytes
        self._index_lock = threading.RLock()
        self._hold: Hold | None = None
        self._extents: list[_Extent] = []
        self._cache = PageCache()
        self._cut_lines: set[int] = set()
        self._pins = 0
        self._came_short = False  # a read found less than the file once had
        self._status = storage.stat()
        self._set_size(self._status.st_size)

    @property
    def encoding(self) -> str:
        return self._encoding or self._decoder.encoding

    @property
    def notes(self) -> tuple[str, ...]:
        notes = list(self.unread)
        if self._decoder.replaced_bytes:
            notes.append(_("Some bytes are not valid {encoding} and are shown as \ufffd.", encoding=self.encoding))
        return tuple(notes)

    @property
    def unread(self) -> tuple[str, ...]:
        """The notes that say what could not be read."""
        notes = list(self._notes)
        for line in sorted(self._cut_lines):
            limit = limits.LINE_BYTES >> 20
            notes.append(
                _("Line {line} passes the limit of {limit} MiB; the rest of it is not read.", line=line, limit=limit)
            )
        return tuple(notes)

    def add_unread(self, note: str) -> None:
        self._notes += (note,)

    def sample(self) -> list[bytes]:
        """A few stretches of lines from all over the file, in UTF-8."""
        with self.kept_open():
            return [self._decoder.to_utf8(data) for data in sample(self._read, self.size)]

    def head(self, length: int) -> str:
        data = self._read(0, min(length, self.size))
        return Decoder(self._decoder.forced).to_utf8(data).decode("utf-8", "replace")

    @property
    def indexed_bytes(self) -> int:
        last = self._extents[-1:]
        return last[0].next_offset if last else 0

    @property
    def indexed(self) -> bool:
        return self.indexed_bytes >= self.size

    @property
    def block_count(self) -> int:
        """Blocks indexed so far."""
        return len(self._extents)

    @property
    def line_count(self) -> int:
        """Lines indexed so far."""
        last = self._extents[-1:]
        return last[0].first_line + last[0].line_count - 1 if last else 0

    def saved_block(self, number: int) -> Block | None:
        """None past the end."""
        data = None
        if number >= len(self._extents) - 1:  # `refresh` may be replacing the last block
            with self._index_lock:
                while number >= len(self._extents) and not self.indexed:
                    data = self._index_next()
        for extent in self._extents[number : number + 1]:
            just_indexed = data is not None
            data = data or self._read(extent.offset, extent.length)
            plain = extent.plain and (just_indexed or self._untouched())
            data = data if plain else self._decoder.to_utf8(data)
            return Block(number, extent.first_line, extent.line_count, data, plain)
        return None

    def bytes_through(self, number: int) -> int:
        """Where an indexed block ends in the file."""
        return next((extent.next_offset for extent in self._extents[number : number + 1]), self.size)

    def block_of(self, line: int) -> int:
        """The number of the indexed block that holds `line`."""
        return max(bisect_right(self._extents, line, key=lambda extent: extent.first_line) - 1, 0)

    def block_extent(self, line: int) -> tuple[int, int, int]:
        """The first line of the block that holds `line`, the line after its last, and its bytes. Reads nothing."""
        number = self.block_of(line)
        for extent in self._extents[number : number + 1]:
            return extent.first_line, extent.first_line + extent.line_count, extent.length
        return 1, 1, 0

    def saved_lines(self, first: int, count: int) -> list[bytes]:
        """Up to `count` lines from line `first`, in UTF-8, without their line ends."""
        pages = self._pages_of(first, count)
        return [bytes(line).rstrip(b"\r") for page, start, stop in pages for line in page.lines[start:stop]]

    def saved_text(self, first: int, count: int) -> bytes | None:
        """`saved_lines` joined, without a step for each line. None where one of them may be very long."""
        parts = []
        for page, start, stop in self._pages_of(first, count):
            if (part := page.joined(start, stop)) is None:
                return None
            parts.append(part)
        text = b"\n".join(parts)
        return replaced(text, b"\r\n", b"\n").rstrip(b"\r") if b"\r" in text else text

    def keep_open(self) -> None:
        """Hold the file until `close`, so that its text outlives deletion."""
        self._hold = self._file.hold()

    @contextmanager
    def kept_open(self) -> Iterator[Hold | None]:
        """For many reads in a row: each opening releases the GIL four times."""
        hold = None
        with suppress(OSError):  # the reads will say what is wrong
            hold = self._file.hold()
        yield hold

    @contextmanager
    def pinned(self) -> Iterator[None]:
        """Meanwhile `refresh` does nothing, so the log keeps its length."""
        with self._index_lock:
            self._pins += 1
        try:
            yield
        finally:
            with self._index_lock:
                self._pins -= 1

    def change(self) -> Change:
        """What has happened to the file since it was opened or refreshed."""
        try:
            status = self.storage.stat()
        except OSError:
            return Change.DELETED
        if not os.path.samestat(status, self._status):
            return Change.ROTATED
        same_edges = all(self._read(offset, len(edge)) == edge for offset, edge in self._edges.items())
        if self._came_short or status.st_size < self.size or not same_edges:
            return Change.TRUNCATED
        return Change.GREW if status.st_size > self.size else Change.NONE

    def lost_text(self, change: Change) -> bool:
        """Whether reads may have met other text than the log's. A file that is kept open outlives its name."""
        if change is Change.ROTATED:
            return self._hold is None
        return change is Change.TRUNCATED or self._came_short

    def refresh(self) -> Change:
        """Catch up with a file that another program writes. After a truncation or rotation it starts afresh."""
        with self._index_lock:
            change = Change.NONE if self._pins else self.change()
            if change in (Change.ROTATED, Change.TRUNCATED):
                self.restart()
            elif change is Change.GREW:
                was_indexed = self.indexed
                self._set_size(self.storage.stat().st_size)
                if was_indexed and self._extents:
                    self._index_next(replace_last=True)  # its last line may have been unfinished
            return change

    def drop_cache(self) -> None:
        self._cache.clear()

    def close(self) -> None:
        self.drop_cache()
        self._hold = None
        self._file.let_go()

    def restart(self) -> None:
        """Forget all that was read, and take the file as it is now."""
        with self._index_lock, suppress(FileNotFoundError):
            self._restart()

    def _restart(self) -> None:
        self._status = self.storage.stat()
        held = self._hold is not None
        self.close()
        if held:
            self.keep_open()
        self._extents, self._cut_lines, self._came_short = [], set(), False
        self._set_size(self._status.st_size)
        self.generation += 1

    def _read(self, offset: int, length: int) -> bytes:
        data = self._file.read(offset, length)
        self._came_short |= len(data) < length
        return data

    def _set_size(self, size: int) -> None:
        self.size = size
        # A file that was rewritten may be as long as before, and start with the same banner.
        length = min(size, _EDGE_BYTES)
        self._edges = {offset: self._read(offset, length) for offset in {0, size - length}}

    def _untouched(self) -> bool:
        """Whether what indexing saw of the bytes still holds."""
        try:
            status = self.storage.stat()
        except OSError:
            return False
        return all(getattr(status, name) == getattr(self._status, name) for name in _SIGNS_OF_CHANGE)

    def _index_next(self, replace_last: bool = False) -> bytes | None:
        if replace_last:
            offset, first_line = self._extents[-1].offset, self._extents[-1].first_line
        else:
            offset, first_line = self.indexed_bytes, self.line_count + 1
        data, next_offset = self._read_whole_lines(offset)
        if not data:
            self.size = self.indexed_bytes  # it shrank while it was read
            return None
        if next_offset > offset + len(data):
            self._cut_lines.add(first_line)
        pages = PageTable.of(data)
        plain = data.isascii() and b"\0" not in data and b"\x1b" not in data
        extent = _Extent(offset, len(data), first_line, pages.lines[-1], next_offset, pages, plain)
        self._extents[len(self._extents) - replace_last :] = [extent]
        return data

    def _read_whole_lines(self, offset: int) -> tuple[bytes, int]:
        length = self.size - offset
        if length > self._block_bytes * _LAST_BLOCK_SLACK:
            length = self._block_bytes
            # Finding the last line's end first saves copying the block to trim it.
            peek = min(_PEEK_BYTES, length)
            if end := self._read(offset + length - peek, peek).rfind(b"\n") + 1:
                length += end - peek
        data = self._read(offset, length)
        if offset + len(data) >= self.size or data.endswith(b"\n"):
            return data, offset + len(data)
        if end := data.rfind(b"\n") + 1:
            return data[:end], offset + end
        position = offset + len(data)
        while more := self._read(position, min(self._block_bytes, self.size - position)):
            end = more.find(b"\n") + 1
            position += end or len(more)
            if end:
                break
        return self._read(offset, min(position - offset, limits.LINE_BYTES)), position

    def _pages_of(self, first: int, count: int) -> Iterator[tuple[Page, int, int]]:
        """The pages that hold these lines, each with where they start and stop in it."""
        while self.line_count < first + count - 1 and self.saved_block(len(self._extents)):
            pass
        line, end = first, min(first + count, self.line_count + 1)
        while line < end:
            page_start, page = self._page_of(line)
            start, stop = line - page_start, min(end - page_start, len(page.lines))
            if not 0 <= start < stop:
                return  # the file was replaced meanwhile
            yield page, start, stop
            line = page_start + stop

    def _page_of(self, line: int) -> tuple[int, Page]:
        """The lines of the page that holds `line`, and the number of the first."""
        number = self.block_of(line)
        for extent in self._extents[number : number + 1]:
            span, lines = extent.pages.around(line - extent.first_line)
            page = self._cache.get(extent.offset + span.start, len(span), len(lines), self._read_page)
            return extent.first_line + lines.start, page
        return line, Page(b"", [])

    def _read_page(self, offset: int, length: int, count: int) -> Page:
        # A huge line is read without its line end, because trimming it would copy it while holding the GIL.
        if huge := count == 1 and length > self._block_bytes:
            ending = self._read(offset + length - min(length, 2), min(length, 2))
            length -= len(ending) - len(ending.rstrip(b"\r\n"))
        text = self._decoder.to_utf8(self._read(offset, length)).removeprefix(b"" if offset else codecs.BOM_UTF8)
        return Page(text, [text] if huge else stringzilla.split(text, b"\n")[:count])
