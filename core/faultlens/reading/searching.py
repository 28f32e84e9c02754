"""Searches of a block with StringZilla, which is up to ten times as fast as the methods of `bytes`."""

from collections.abc import Iterable, Iterator

import stringzilla

_SAMPLED_BYTES = 512
_SHORT_LINE_BYTES = 26


def holds(data: bytes, text: bytes) -> bool:
    return bool(stringzilla.find(data, text) >= 0)


def replaced(data: bytes, old: bytes, new: bytes) -> bytes:
    parts = stringzilla.split(data, old)
    return new.join(parts) if len(parts) > 1 else data


def count_newlines(data: bytes, start: int, end: int) -> int:
    """StringZilla's cost grows with the number of lines, so `bytes.count` is used where lines are very short.

    NumPy is no quicker, and its import takes longer than analyzing a small log.
    """
    count = bytes.count if _has_short_lines(data, start, end) else stringzilla.count
    return int(count(data, b"\n", start, end))


def line_numbers(data: bytes, offsets: Iterable[int], first_line: int) -> Iterator[int]:
    """The line of each offset. The offsets are in rising order."""
    count = bytes.count if _has_short_lines(data, len(data) // 2, len(data)) else stringzilla.count
    line, previous = first_line, 0
    for offset in offsets:
        line += count(data, b"\n", previous, offset)
        previous = offset
        yield line


def _has_short_lines(data: bytes, start: int, end: int) -> bool:
    return data.count(b"\n", start, min(start + _SAMPLED_BYTES, end)) * _SHORT_LINE_BYTES > _SAMPLED_BYTES
