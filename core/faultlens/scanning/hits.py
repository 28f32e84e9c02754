"""Collects the lines of a log that hold an anchor, and thins out those that repeat without end."""

import re
from collections import deque
from collections.abc import Iterator
from contextlib import closing
from dataclasses import dataclass, field
from typing import NamedTuple

import stringzilla

from faultlens.control import Control
from faultlens.reading.cleaning import clean
from faultlens.reading.logfile import Block, LogFile
from faultlens.reading.newlines import count_newlines
from faultlens.reading.passes import examined
from faultlens.scanning.scanner import Scanner

_KEEP_ALL_LINES = 600  # thinning starts only beyond this
_KEEP_PER_TEMPLATE = 16
TEMPLATES_PER_NEEDLE = 4_000
_KEEP_LAST = 50
_COUNT_AFTER = 40  # a needle's lines in one block, before the rest may be only counted
_STORM_LINES = 700
_MOST_COUNTED_TEMPLATES = 4
_TEMPLATE_BYTES = 400
_LOWER_CASE = bytes(range(256)).lower()
_VARYING = b"0123456789abcdef"
_RANK_TAG = re.compile(rb"\[(?:rank|default|\d+,)\d+\]| {0,3}\d{1,5}: ")


class Place(NamedTuple):
    block: int
    offset: int  # of the line's start, in the cleaned block


class _Found(NamedTuple):
    block: Block  # cleaned
    groups: dict[tuple[int, bytes], list[int]]  # line offsets by needle and template
    uncounted: dict[tuple[int, bytes], int]


@dataclass
class Hits:
    lines: dict[int, int] = field(default_factory=dict)  # each line, and how many lines like it it stands for
    isolated: set[int] = field(default_factory=set)  # lines whose neighbours may have been thinned out
    overflowed: bool = False


@dataclass
class _Tally:
    hits: Hits = field(default_factory=Hits)
    kept: dict[tuple[int, bytes], int] = field(default_factory=dict)
    templates: dict[int, int] = field(default_factory=dict)
    dropped: dict[tuple[int, bytes], tuple[int, Place]] = field(default_factory=dict)  # a count, and the last one
    overflow: dict[int, deque[Place]] = field(default_factory=dict)

    def copy(self) -> "_Tally":
        hits = Hits(dict(self.hits.lines), set(self.hits.isolated), self.hits.overflowed)
        overflow = {needle: places.copy() for needle, places in self.overflow.items()}
        return _Tally(hits, dict(self.kept), dict(self.templates), dict(self.dropped), overflow)

    def add(self, found: _Found) -> None:
        wanted: dict[int, bool] = {}
        thinned = bool(self.dropped)
        for key, offsets in found.groups.items():
            kept = self.kept.get(key, 0)
            if not kept and not self._admit(key[0], found.block.number, offsets):
                continue
            room = max(_KEEP_PER_TEMPLATE - kept, _KEEP_ALL_LINES - len(self.hits.lines) - len(wanted), 0)
            taken = offsets[:room]
            self.kept[key] = kept + len(taken)
            wanted |= dict.fromkeys(taken, thinned)
            if rest := len(offsets) - len(taken) + found.uncounted.get(key, 0):
                before = self.dropped[key][0] if key in self.dropped else 0
                self.dropped[key] = (before + rest, Place(found.block.number, offsets[-1]))
        for offset, line in _line_numbers(found.block, sorted(wanted)):
            self.hits.lines[line] = 1
            if wanted[offset]:
                self.hits.isolated.add(line)

    def _admit(self, needle: int, block: int, offsets: list[int]) -> bool:
        self.templates[needle] = self.templates.get(needle, 0) + 1
        if self.templates[needle] <= TEMPLATES_PER_NEEDLE:
            return True
        self.hits.overflowed = True
        self.overflow.setdefault(needle, deque(maxlen=_KEEP_LAST)).append(Place(block, offsets[-1]))
        return False


class LogScan:
    """The scan of one log. It can be taken up again when the log has grown."""

    def __init__(self, log: LogFile, scanner: Scanner, countable: frozenset[int]) -> None:
        """Lines with a `countable` needle can never be evidence, so a storm of them is counted unread."""
        self._log = log
        self._scanner = scanner
        self._countable = countable
        self._generation = log.generation
        self._tally = _Tally()
        self._next_block = 0

    def run(self, control: Control, *, parallel: bool = True) -> Hits:
        control.report(0, self._log.size)
        if self._generation != self._log.generation:
            self._generation, self._tally, self._next_block = self._log.generation, _Tally(), 0
        last: _Found | None = None
        with closing(examined(self._log, self._next_block, self._find, control, parallel=parallel)) as scanned:
            for found in scanned:
                if last:
                    self._tally.add(last)
                    self._next_block = found.block.number
                last = found
                control.report(self._log.bytes_through(found.block.number), self._log.size)
        # The last block may still grow, so it stays out of the lasting tally.
        tally = self._tally.copy()
        if last:
            tally.add(last)
        return self._finish(tally, last)

    def _find(self, block: Block) -> _Found:
        data = clean(block.data, block.plain)
        found = _Found(block._replace(data=data), {}, {})
        lowered = None
        line_ends: dict[int, int] = {}
        for number, end in self._scanner.scan(data):
            needle = self._scanner.needles[number]
            if needle.literal:
                if needle.caseless and lowered is None:
                    lowered = stringzilla.translate(data, _LOWER_CASE)
                self._find_literal(found, number, lowered if needle.caseless and lowered else data, end)
            elif end > line_ends.get(number, 0):
                line_ends[number] = _note_line(found, number, end - 1)[1]
        return found

    def _find_literal(self, found: _Found, number: int, haystack: bytes, end: int) -> None:
        """StringZilla searches up to ten times as fast as `bytes` does, and both hold Python's lock."""
        text = self._scanner.needles[number].text
        position, seen = end - len(text), 0
        while position >= 0:
            key, line_end = _note_line(found, number, position)
            seen += 1
            if seen >= _COUNT_AFTER and number in self._countable:
                found.uncounted[key] = stringzilla.count(haystack, text, line_end)
                return
            if seen == _STORM_LINES and _count_repeats(found, number, haystack, text, line_end):
                return
            position = stringzilla.find(haystack, text, line_end)

    def _finish(self, tally: _Tally, last: _Found | None) -> Hits:
        weights: dict[Place, int] = {place: 1 for places in tally.overflow.values() for place in places}
        for count, place in tally.dropped.values():
            weights[place] = max(weights.get(place, 0), count)
        offsets: dict[int, list[int]] = {}
        for place in sorted(weights):
            offsets.setdefault(place.block, []).append(place.offset)
        for number, in_block in offsets.items():
            if last and last.block.number == number:
                block = last.block
            elif raw := self._log.block(number):
                block = raw._replace(data=clean(raw.data))
            else:
                continue
            for offset, line in _line_numbers(block, in_block):
                tally.hits.lines[line] = tally.hits.lines.get(line, 0) + weights[Place(number, offset)]
                tally.hits.isolated.add(line)
        return tally.hits


def _count_repeats(found: _Found, needle: int, haystack: bytes, text: bytes, start: int) -> bool:
    """Count the rest of a storm without a step for each line, if all of it repeats what the block already had."""
    keys = [key for key in found.groups if key[0] == needle]
    remaining = stringzilla.count(haystack, text, start)
    if len(keys) > _MOST_COUNTED_TEMPLATES or not remaining:
        return False
    masked = found.block.data[start:].translate(None, _VARYING)
    counts = {key: stringzilla.count(masked, key[1] + b"\n") for key in keys}
    if sum(counts.values()) != remaining:
        return False
    last, _ = _note_line(found, needle, haystack.rfind(text))
    found.uncounted.update(counts | {last: counts.get(last, 1) - 1})
    return True


def _note_line(found: _Found, needle: int, position: int) -> tuple[tuple[int, bytes], int]:
    data = found.block.data
    start = data.rfind(b"\n", 0, position) + 1
    end = data.find(b"\n", position)
    end = len(data) if end < 0 else end
    line = data[max(start, position - _TEMPLATE_BYTES) : min(end, position + _TEMPLATE_BYTES)]
    # Each rank's copy of a message is kept, as it tells that rank's fate.
    tag = _RANK_TAG.match(line)
    key = (needle, (tag[0] if tag else b"") + line.translate(None, _VARYING))
    found.groups.setdefault(key, []).append(start)
    return key, end


def _line_numbers(block: Block, offsets: list[int]) -> Iterator[tuple[int, int]]:
    """`offsets` are in rising order."""
    line, previous = block.first_line, 0
    for offset in offsets:
        line += count_newlines(block.data, previous, offset)
        previous = offset
        yield offset, line
