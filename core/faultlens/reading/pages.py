"""A block's pages: stretches of whole lines, small enough that a few lines cost a small read."""

import threading
from array import array
from bisect import bisect_right
from collections import OrderedDict
from collections.abc import Callable, Sequence
from typing import NamedTuple, SupportsBytes

import stringzilla

from faultlens.reading.searching import count_newlines

_PAGE_BYTES = 1 << 15
_LONGEST_JOINED_BYTES = 1 << 17
_CACHED_PAGES = 128


class Page(NamedTuple):
    text: bytes
    lines: Sequence[SupportsBytes]  # views, since most are never asked for

    def joined(self, start: int, stop: int) -> bytes | None:
        """Those lines in one piece. None if one may be very long, or has no place in the text as the file shrank."""
        if len(self.text) > _LONGEST_JOINED_BYTES or not isinstance(self.lines, stringzilla.Strs):
            return None
        first, last = self.lines[start], self.lines[stop - 1]
        return self.text[first.offset_within(self.text) : last.offset_within(self.text) + len(last)]


class PageTable(NamedTuple):
    """Where each page starts, and the block ends. Both count from the block's start."""

    offsets: "array[int]"
    lines: "array[int]"

    @classmethod
    def of(cls, data: bytes) -> "PageTable":
        offsets, lines = array("I", [0]), array("I", [0])
        while (start := offsets[-1]) < len(data):
            end = data.find(b"\n", start + _PAGE_BYTES) + 1 or len(data)
            offsets.append(end)
            lines.append(lines[-1] + count_newlines(data, start, end) + (data[end - 1] != 10))
        return cls(offsets, lines)

    def around(self, line: int) -> tuple[range, range]:
        """The bytes and the lines of the page that holds a line."""
        page = min(bisect_right(self.lines, line), len(self.lines) - 1)
        return range(*self.offsets[page - 1 : page + 1]), range(*self.lines[page - 1 : page + 1])


class PageCache:
    """The pages that were read last. Safe to use from several threads."""

    def __init__(self) -> None:
        self._lock = threading.Lock()
        self._pages: OrderedDict[tuple[int, int], Page] = OrderedDict()

    def get(self, offset: int, length: int, count: int, read: Callable[[int, int, int], Page]) -> Page:
        with self._lock:
            if (key := (offset, length)) in self._pages:
                self._pages.move_to_end(key)
                return self._pages[key]
        page = read(offset, length, count)
        if (missing := count - len(page.lines)) > 0:  # the file shrank since it was indexed
            page = page._replace(lines=[*page.lines, *[b""] * missing])
        with self._lock:
            self._pages[key] = page
            if len(self._pages) > _CACHED_PAGES:
                self._pages.popitem(last=False)
        return page

    def clear(self) -> None:
        with self._lock:
            self._pages.clear()
