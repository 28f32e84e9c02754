"""Searches a range of lines as one text, which costs far less than a search of each line."""

import re
from collections.abc import Iterable, Iterator
from functools import cached_property
from itertools import count

from faultlens.patterns import compiled, matching_lines
from faultlens.reading.lines import Lines
from faultlens.reading.masking import without_numbers

NEARBY_LINES = 60


class LineRange:
    def __init__(self, lines: Lines, first: int, last: int) -> None:
        self._lines = lines
        self.first, self.last = max(first, 1), min(last, lines.log.line_count)

    @cached_property
    def _data(self) -> bytes:
        return self._lines.bytes_between(self.first, self.last)

    @cached_property
    def _whole(self) -> str:
        return self._data.decode("utf-8", "replace")

    @cached_property
    def _bodies(self) -> str:
        numbers = range(self.first, self.last + 1)
        return "\n".join("\r".join(line.body.strip() for line in self._lines.at(number)) for number in numbers)

    def matches(self, pattern: str) -> Iterator[tuple[int, re.Match[str]]]:
        """Each match, with its line's number."""
        # Most searches find nothing, and this way of learning that is the quickest.
        return self._search(pattern, self._whole) if any(True for _ in self.numbers(pattern)) else iter(())

    def message_matches(self, pattern: str) -> list[tuple[int, re.Match[str]]]:
        """As `matches`, but `^` may also stand after a line's prefix."""
        found = list(self.matches(pattern))
        return found if found or "^" not in pattern.replace("[^", "") else list(self._search(pattern, self._bodies))

    def _search(self, pattern: str, text: str) -> Iterator[tuple[int, re.Match[str]]]:
        number, counted = self.first, 0
        for match in compiled(pattern, by_line=True).finditer(text.replace("\r", "\n")):
            number += text.count("\n", counted, match.start())
            counted = match.start()
            yield number, match

    def with_templates(self) -> Iterable[tuple[int, bytes, bytes]]:
        """Each line's number, its cleaned text, and that text without its numbers."""
        return zip(count(self.first), self._data.split(b"\n"), without_numbers(self._data).split(b"\n"))

    def numbers(self, pattern: str) -> Iterator[int]:
        """The lines that match."""
        return (self.first + index for index in matching_lines(pattern, self._data))


def around(lines: Lines, number: int) -> LineRange:
    return LineRange(lines, number - NEARBY_LINES, number + NEARBY_LINES)


def nearest(nearby: LineRange, pattern: str, number: int) -> tuple[int, re.Match[str]] | None:
    return min(nearby.message_matches(pattern), key=lambda found: abs(found[0] - number), default=None)


def captured(match: re.Match[str]) -> dict[str, str]:
    return {name: value.strip() for name, value in match.groupdict().items() if value}
