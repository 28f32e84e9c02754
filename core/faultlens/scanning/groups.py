"""Groups a block's lines by the anchor that they hold and by their template, which is the line without its numbers."""

import re
from bisect import bisect_right
from collections import defaultdict
from collections.abc import Iterable, Iterator
from itertools import chain, islice
from typing import NamedTuple

import stringzilla

from faultlens.reading.cleaning import clean_for_scanning
from faultlens.reading.indexed_file import Block
from faultlens.reading.masking import without_numbers
from faultlens.reading.searching import line_numbers
from faultlens.scanning.scanner import Scanner, Span

_COUNT_AFTER = 40  # a needle's lines in one block, before the rest may be only counted
_STORM_LINES = 700
_MOST_COUNTED_TEMPLATES = 4
_TEMPLATE_BYTES = 400
_RANK_TAG = re.compile(rb"\[(?:rank|default|\d{1,6},)\d{1,6}\]| {0,3}\d{1,5}: ")

Key = tuple[int, bytes]  # a needle and a template
_Hit = tuple[int, int, bytes]  # where a line starts and ends, and its text around the needle
_Starts = defaultdict[bytes, list[int]]  # where the lines of each template start


class Groups(NamedTuple):
    """What one block holds. All numbers are those of the file's lines."""

    lines: dict[Key, list[int]]
    uncounted: dict[Key, int]  # further lines, whose numbers were not taken
    openings: list[int]  # the lines that hold the text of the log's first message
    cues: dict[int, list[Span]]  # the first and last line of each stretch that may hold a cue
    unsearched: list[Span]  # any cue may stand here


class ScanPlan(NamedTuple):
    """What a scan looks for."""

    scanner: Scanner
    countable: frozenset[int]  # lines with these needles can never be evidence, so a storm of them is counted unread
    with_cues: Scanner | None = None  # for the same needles


def group_lines(plan: ScanPlan, block: Block, opening: bytes) -> Groups:
    data = clean_for_scanning(block.data, block.plain)
    again = _lines_holding(data, opening, [(0, len(data))] if opening else [])
    openings = [start for start, _end, _text in islice(again, _STORM_LINES)]
    # Cues slow the scan by a fifth, which pays only where runs start and end.
    scanner = (openings and plan.with_cues) or plan.scanner
    needles, cues = scanner.scan_block(data)
    starts: dict[Key, list[int]] = {}
    uncounted: dict[Key, int] = {}
    for number, spans in needles.items():
        needle = scanner.needles[number]
        places = _LiteralPlaces(data, needle.text, spans) if needle.exact else _ReportedPlaces(data, spans)
        own, counts = _by_template(data, places, number in plan.countable)
        for template, found in own.items():
            starts[number, template] = found
        for template, count in counts.items():
            uncounted[number, template] = count
    cued = {cue: [(end - 1, stop - 1) for end, stop in spans] for cue, spans in cues.items()}
    offsets = sorted({*openings, *chain(*starts.values()), *chain(*chain(*cued.values()))})
    line_of = dict(zip(offsets, line_numbers(data, offsets, block.first_line), strict=True)).__getitem__
    unsearched = [] if scanner is plan.with_cues else [(block.first_line, block.first_line + block.line_count - 1)]
    return Groups(
        {key: list(map(line_of, found)) for key, found in starts.items()},
        uncounted,
        list(map(line_of, openings)),
        {cue: [(line_of(first), line_of(last)) for first, last in spans] for cue, spans in cued.items()},
        unsearched,
    )


class _LiteralPlaces:
    """Where an exact needle stands. The scanner reports only its first place in each piece."""

    def __init__(self, data: bytes, text: bytes, spans: list[Span]) -> None:
        self._data, self._text = data, text
        self._spans = [(end - len(text), stop) for end, stop in spans]

    def lines(self) -> Iterator[_Hit]:
        return _lines_holding(self._data, self._text, self._spans)

    def count_after(self, done: int) -> int:
        spans = ((max(start, done), stop) for start, stop in self._spans if stop > done)
        return sum(stringzilla.count(self._data, self._text, *span) for span in spans)

    def last_line(self) -> _Hit:
        return _line_at(self._data, self._data.rfind(self._text, *self._spans[-1]))


class _ReportedPlaces:
    """Where any other needle ends. The scanner reports every place."""

    def __init__(self, data: bytes, spans: list[Span]) -> None:
        self._data, self._ends = data, [end for end, _stop in spans]

    def lines(self) -> Iterator[_Hit]:
        done = 0
        for end in self._ends:
            if end > done:
                yield (hit := _line_at(self._data, end - 1))
                done = hit[1]

    def count_after(self, done: int) -> int:
        return len(self._ends) - bisect_right(self._ends, done)

    def last_line(self) -> _Hit:
        return _line_at(self._data, self._ends[-1] - 1)


def _by_template(
    data: bytes, places: _LiteralPlaces | _ReportedPlaces, countable: bool
) -> tuple[_Starts, dict[bytes, int]]:
    """One needle's lines, and how many more of each template were only counted."""
    starts: _Starts = defaultdict(list)
    lines = places.lines()
    enough = _COUNT_AFTER if countable else _STORM_LINES
    _add(starts, hits := list(islice(lines, enough)))
    if len(hits) < enough or not (remaining := places.count_after(done := hits[-1][1])):
        return starts, {}
    if countable:
        # The count hangs on the last line, as it does for any other needle that these lines hold.
        return starts, {_add(starts, [places.last_line()]): remaining - 1}
    if counts := _count_repeats(data, done, list(starts), remaining):
        last = _add(starts, [places.last_line()])
        return starts, counts | {last: counts.get(last, 1) - 1}
    _add(starts, list(lines))
    return starts, {}


def _count_repeats(data: bytes, start: int, templates: list[bytes], remaining: int) -> dict[bytes, int] | None:
    """Counts the rest of a storm without a step for each line, if all of it repeats what the block already had."""
    if len(templates) > _MOST_COUNTED_TEMPLATES:
        return None
    masked = without_numbers(data[start:])
    counts = {template: stringzilla.count(masked, template + b"\n") for template in templates}
    return counts if sum(counts.values()) == remaining else None


def _add(starts: _Starts, hits: list[_Hit]) -> bytes:
    """Returns the last line's template."""
    templates = without_numbers(b"\n".join([text for _, _, text in hits])).split(b"\n")
    template, match_tag = b"", _RANK_TAG.match
    for (start, _, text), template in zip(hits, templates, strict=False):
        # Each rank's copy of a message is kept, as it tells that rank's fate.
        if tag := match_tag(text):
            template = tag[0] + template
        starts[template].append(start)
    return template


def rank_tag(key: Key) -> bytes:
    """The tag that `_add` put before the template, or b""."""
    tag = _RANK_TAG.match(key[1])
    return tag[0] if tag else b""


def _lines_holding(data: bytes, text: bytes, spans: Iterable[Span]) -> Iterator[_Hit]:
    find = stringzilla.find
    for position, stop in spans:
        while (position := find(data, text, position, stop)) >= 0:
            yield (hit := _line_at(data, position))
            position = hit[1]


def _line_at(data: bytes, position: int) -> _Hit:
    start, end = data.rfind(b"\n", 0, position) + 1, data.find(b"\n", position)
    if end < 0:
        end = len(data)
    if end - start <= _TEMPLATE_BYTES:
        return start, end, data[start:end]
    return start, end, data[max(start, position - _TEMPLATE_BYTES) : min(end, position + _TEMPLATE_BYTES)]
