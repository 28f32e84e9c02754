"""Collects the lines of a log that hold an anchor, and thins out those that repeat without end."""

from collections import deque
from collections.abc import Callable
from contextlib import closing
from dataclasses import dataclass, field

from faultlens import limits
from faultlens.control import Control
from faultlens.reading.logfile import Block, LogFile
from faultlens.reading.passes import map_blocks
from faultlens.scanning.groups import Groups, Key, rank_tag
from faultlens.scanning.scanner import Span

THINNING_LINES = 600  # thinning starts only beyond this
_KEEP_PER_TEMPLATE = 16
TEMPLATES_PER_NEEDLE = 4_000
_KEEP_LAST = 50

Grouper = Callable[[Block, bytes], Groups]  # takes the text of the log's first message too


@dataclass
class Hits:
    lines: dict[int, int] = field(default_factory=dict)  # each line, and how many lines like it it stands for
    isolated: set[int] = field(default_factory=set)  # lines whose neighbours may have been thinned out
    overflowed: bool = False
    openings: list[int] = field(default_factory=list)  # lines that hold the text of the log's first message
    cues: dict[int, list[Span]] = field(default_factory=dict)  # as in `Groups`
    unsearched: list[Span] = field(default_factory=list)

    def may_hold(self, cue: int) -> list[Span]:
        return sorted([*self.cues.get(cue, ()), *self.unsearched])

    def copy(self) -> "Hits":
        cues = {cue: list(spans) for cue, spans in self.cues.items()}
        lines, isolated = dict(self.lines), set(self.isolated)
        return Hits(lines, isolated, self.overflowed, list(self.openings), cues, list(self.unsearched))


@dataclass
class _Tally:
    keep_all: int
    hits: Hits = field(default_factory=Hits)
    kept: dict[Key, int] = field(default_factory=dict)
    templates: dict[int, int] = field(default_factory=dict)
    dropped: dict[Key, tuple[int, int]] = field(default_factory=dict)  # a count, and the last one's line
    overflow: dict[int, deque[int]] = field(default_factory=dict)

    def copy(self) -> "_Tally":
        overflow = {needle: lines.copy() for needle, lines in self.overflow.items()}
        kept, templates, dropped = dict(self.kept), dict(self.templates), dict(self.dropped)
        return _Tally(self.keep_all, self.hits.copy(), kept, templates, dropped, overflow)

    def add(self, found: Groups) -> None:
        wanted: set[int] = set()
        thinned, admitted = bool(self.dropped), []
        for key, lines in found.lines.items():
            kept = self.kept.get(key, 0)
            if not kept and not self._admit(key, lines[-1]):
                continue
            if (room := max(_KEEP_PER_TEMPLATE - kept, self.keep_all - len(self.hits.lines) - len(wanted))) > 0:
                self.kept[key] = kept + min(room, len(lines))
                wanted.update(lines[:room])
            admitted.append(key)
        for key in admitted:
            # A line that one needle drops may be kept for another that it holds.
            lines = found.lines[key]
            if rest := len(lines) - (len(wanted.intersection(lines)) if wanted else 0) + found.uncounted.get(key, 0):
                before = self.dropped[key][0] if key in self.dropped else 0
                self.dropped[key] = (before + rest, lines[-1])
        self.hits.lines |= dict.fromkeys(sorted(wanted), 1)
        if thinned:
            self.hits.isolated |= wanted
        self.hits.openings += found.openings[: limits.RUNS_PER_FILE - len(self.hits.openings)]
        for cue, spans in found.cues.items():
            self.hits.cues.setdefault(cue, []).extend(spans)
        self.hits.unsearched += found.unsearched

    def _admit(self, key: Key, last_line: int) -> bool:
        needle = key[0]
        # Each rank's first line is outside the limit, or a large job would lose its last ranks.
        if (tag := rank_tag(key)) and (needle, tag) not in self.kept:
            self.kept[needle, tag] = 0
            return True
        self.templates[needle] = self.templates.get(needle, 0) + 1
        if self.templates[needle] <= TEMPLATES_PER_NEEDLE:
            return True
        self.hits.overflowed = True
        self.overflow.setdefault(needle, deque(maxlen=_KEEP_LAST)).append(last_line)
        return False

    def finish(self) -> Hits:
        """The last line of each template stands for those that were left out."""
        weights = {line: 1 for lines in self.overflow.values() for line in lines}
        # A needle that only counts its lines also counts those that another needle kept, so the lowest is right.
        for count, line in sorted(self.dropped.values(), reverse=True):
            weights[line] = count
        for line, weight in sorted(weights.items()):
            self.hits.lines[line] = self.hits.lines.get(line, 0) + weight
        self.hits.isolated.update(weights)
        return self.hits


class LogScan:
    """The scan of one log. It can be taken up again when the log has grown."""

    def __init__(self, log: LogFile, opening_of: Callable[[LogFile], bytes], keep_all: int = THINNING_LINES) -> None:
        self.log, self._opening_of, self._keep_all = log, opening_of, keep_all
        self._generation, self._opening = log.generation, b""
        self._tally = _Tally(self._keep_all)
        self._next_block = 0

    @property
    def bytes_left(self) -> int:
        is_resumed = self._next_block and self._generation == self.log.generation
        return self.log.size - (self.log.bytes_through(self._next_block - 1) if is_resumed else 0)

    def run(self, group: Grouper, control: Control, *, parallel: bool = True) -> Hits:
        log, opening = self.log, self._opening_of(self.log)
        control.report(0, log.size)
        if (self._generation, self._opening) != (log.generation, opening):
            self._generation, self._opening = log.generation, opening
            self._tally, self._next_block = _Tally(self._keep_all), 0
        last: Groups | None = None
        first = self._next_block
        blocks = map_blocks(log, lambda block: group(block, opening), control, first, parallel=parallel, to_scan=True)
        with closing(blocks) as scanned:
            for number, found in enumerate(scanned, first):
                if last:
                    self._tally.add(last)
                    self._next_block = number
                last = found
                control.report(log.bytes_through(number), log.size)
        # The last block may still grow, so it stays out of the lasting tally.
        tally = self._tally.copy()
        if last:
            tally.add(last)
        return tally.finish()
