"""Reads each line that the scan found: parses its stack or map, and confirms its signatures."""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from itertools import islice
from operator import itemgetter

from faultlens.control import Control
from faultlens.events.catalog import Candidates, Catalog
from faultlens.events.human_text import Voice, voice_of
from faultlens.formats.blocks import Blocks, Place
from faultlens.knowledge.cues import cues
from faultlens.knowledge.schema import Signature
from faultlens.model import EnvironmentItem, Stack
from faultlens.patterns import Pattern
from faultlens.reading.flight_recorder import RecorderLog, Recording
from faultlens.reading.line_range import LineRange, around, captured, nearest
from faultlens.reading.lines import Line, Lines
from faultlens.reading.logfile import LogFile
from faultlens.reading.masking import template_of
from faultlens.reading.prefixes import NO_PREFIX
from faultlens.scanning.hits import Hits
from faultlens.scanning.scanner import Span

# Thinning may have dropped the start of the block that a rare line belongs to, so its surroundings are read too.
_BEFORE_ISOLATED = 80
_AFTER_ISOLATED = 20
_WIDENED_LINES = 200


@dataclass(slots=True)
class Match:
    signature: Signature
    line: Line
    pattern: int = 0
    text: str = ""  # the part of the line that matched
    facts: dict[str, str] = field(default_factory=dict)
    support: list[int] = field(default_factory=list)  # the lines that met its conditions
    weight: int = 1  # how many lines it stands for; 0 where another line already counts it
    quoted: bool = False  # it stands in a person's sentence


@dataclass(eq=False)
class ParsedLog:
    """What one file holds."""

    file: int
    lines: Lines
    blocks: Blocks
    weights: dict[int, int]
    thinned: bool  # the scan left out repeated lines, and `weights` accounts for them
    openings: list[int]  # the lines that may repeat the log's first message
    matches: list[Match] = field(default_factory=list)
    harmless: list[Match] = field(default_factory=list)
    matched: set[str] = field(default_factory=set)  # the ids of all signatures that were not overruled
    muted: set[Place] = field(default_factory=set)  # lines that are never evidence, or only for one signature
    environment: dict[tuple[str, str], EnvironmentItem] = field(default_factory=dict)
    ignored: frozenset[str] = frozenset()  # the templates of the lines that the user ignores
    cues: dict[str, list[Span]] = field(default_factory=dict)  # the lines that may hold each of these patterns

    def may_hold(self, pattern: str, first: int, last: int) -> list[Span]:
        """The stretches of these lines that are worth searching: all of them, unless the pattern is a cue."""
        if (spans := self.cues.get(pattern)) is None:
            return [(first, last)]
        stretches: list[Span] = []
        low, high = bisect_left(spans, first, key=itemgetter(1)), bisect_right(spans, last, key=itemgetter(0))
        for start, end in spans[low:high]:
            if stretches and start <= stretches[-1][1] + 1:
                start = stretches.pop()[0]
            stretches.append((max(start, first), min(end, last)))
        return stretches

    def ignores(self, line: Line) -> bool:
        return bool(self.ignored) and template_of(line.body.strip()) in self.ignored

    def ignores_number(self, number: int) -> bool:
        return bool(self.ignored) and any(map(self.ignores, self.lines.at(number)))

    @property
    def name(self) -> str:
        return self.lines.log.name

    @property
    def line_count(self) -> int:
        return self.lines.log.line_count

    @property
    def recording(self) -> Recording | None:
        return self.lines.log.recording if isinstance(self.lines.log, RecorderLog) else None

    def line_at(self, number: int, holding: str = "", preferring: str = "") -> Line:
        """One line of the file may hold several logical lines."""
        lines = sorted(self.lines.at(number), key=lambda line: preferring not in line.text)
        return next(
            (line for line in lines if holding in line.text), lines[0] if lines else Line(number, 0, "", "", NO_PREFIX)
        )

    def edges(self) -> list[Line]:
        """The first line and the last two, which may name the file's rank."""
        return [*self.lines.at(1), *self.lines.between(self.line_count - 1, self.line_count)]

    def weight_of(self, stack: Stack) -> int:
        """Every traceback has the same header, so its innermost frame is what tells its repeats."""
        return self.weights.get(stack.frames[0].line if stack.frames else stack.line, 0)


def parse_log(
    file: int, log: LogFile, hits: Hits, catalog: Catalog, control: Control, ignored: frozenset[str] = frozenset()
) -> ParsedLog:
    lines = Lines(log, control)
    parsed = ParsedLog(file, lines, Blocks(file, lines), hits.lines, bool(hits.isolated), hits.openings)
    parsed.ignored = ignored
    if not log.record_lines:  # the scan may not have seen their readable text
        parsed.cues = {pattern: hits.may_hold(number) for number, pattern in enumerate(cues())}
    blocks = parsed.blocks
    seen: list[tuple[Line, Candidates]] = []
    for number in _numbers(hits, lines, catalog):
        control.check()
        for line in lines.at(number):
            candidates = catalog.candidates(line.text)
            if candidates.formats:
                blocks.read_message(line, candidates.formats)
                _parse_from(line, candidates, blocks, catalog)
            seen.append((line, candidates))
    for name, value, number in (version for report in blocks.reports for version in report.versions):
        parsed.environment.setdefault((name, value), EnvironmentItem(name, value, file, number))
    for line, candidates in seen:
        control.check()
        if parsed.ignores(line):
            parsed.muted.add((line.number, line.part))
        elif (line.number, line.part) not in blocks.echoes:
            _match_signatures(parsed, line, candidates)
        _read_environment(parsed, line, candidates)
    if ignored:
        blocks.stacks = [stack for stack in blocks.stacks if not _is_ignored(parsed, stack)]
    return parsed


def parse_dump(file: int, log: RecorderLog) -> ParsedLog:
    """Its table is no program's output, so it is not scanned. Only the stack at which it stops is listed."""
    lines, calls = Lines(log), log.recording.calls
    log.block(log.size)  # indexes it
    last = next((call for call in calls if not call.done), calls[-1] if calls else None)
    stacks = [replace(log.recording.stacks[last.stack], file=file)] if last and last.stack is not None else []
    return ParsedLog(file, lines, Blocks(file, lines, stacks), {}, False, [])


def _is_ignored(parsed: ParsedLog, stack: Stack) -> bool:
    """A stack goes with its heading or its exception."""
    numbers = (stack.line, *((stack.raised.line, stack.raised.last_line) if stack.raised else ()))
    return any(map(parsed.ignores_number, numbers))


def _numbers(hits: Hits, lines: Lines, catalog: Catalog) -> list[int]:
    numbers = set(hits.lines)
    in_blocks = (
        n
        for n in sorted(hits.isolated, reverse=True)
        if any(catalog.candidates(line.text).formats for line in lines.at(n))
    )
    for number in islice(in_blocks, _WIDENED_LINES):
        first, last = max(number - _BEFORE_ISOLATED, 1), number + _AFTER_ISOLATED
        text = lines.bytes_between(first, last)
        numbers.update(first + text.count(b"\n", 0, end - 1) for end in catalog.block_anchors(text))
    return sorted(numbers)


def _parse_from(line: Line, candidates: Candidates, blocks: Blocks, catalog: Catalog) -> None:
    """A dump of thousands of like threads is thinned like any storm, so each thread leads on to the next."""
    following: Line | None = line
    while following and (following := blocks.offer(following, candidates.formats)):
        candidates = catalog.candidates(following.text)


def _match_signatures(parsed: ParsedLog, line: Line, candidates: Candidates) -> None:
    matches = list(_confirmed(parsed, line, candidates))
    harmless = [match for match in matches if match.signature.role == "harmless"]
    covering = [match for match in matches if match.signature.covers_line or not match.signature.is_failure]
    if covering:
        parsed.muted.add((line.number, line.part))
        parsed.matched.update(match.signature.id for match in covering)
        parsed.harmless += sorted(harmless, key=lambda match: -len(match.text))[:1]
        matches = [] if harmless else [match for match in matches if _escapes(match, covering)]
    for match in matches:
        voice = voice_of(line, match.text)
        if voice is not Voice.MACHINE and _belongs_to_block(parsed, match):
            voice = Voice.MACHINE
        if voice is not Voice.GUESS:
            match.quoted = voice is Voice.QUOTE
            parsed.matches.append(match)
            parsed.matched.add(match.signature.id)


def _escapes(match: Match, covering: list[Match]) -> bool:
    """A paste may run a message and the advice after it into one line; the message still counts."""
    if match in covering or any(other.signature.covers_line for other in covering):
        return match in covering and match.signature.is_failure
    return all(match.line.text.find(match.text) < match.line.text.find(other.text) for other in covering)


def _belongs_to_block(parsed: ParsedLog, match: Match) -> bool:
    """A paste often starts on the line of the sentence that introduces it."""
    line = match.line
    following = next(parsed.lines.after(line), None) if line.text.endswith(match.text) else None
    return any((other.number, other.part) in parsed.blocks.inside for other in (line, following) if other)


def _confirmed(parsed: ParsedLog, line: Line, candidates: Candidates) -> Iterator[Match]:
    matched: set[str] = set()
    for signature, index in candidates.patterns:
        if signature.id not in matched and (found := _search(signature.patterns[index], line)):
            matched.add(signature.id)
            match = Match(signature, line, index, found[0], captured(found), weight=parsed.weights.get(line.number, 0))
            if meets_line_conditions(match, around(parsed.lines, line.number)):
                yield match


def meets_line_conditions(match: Match, nearby: LineRange) -> bool:
    """Test `requires`, `after` and `unless`, and keep what they capture."""
    signature, number = match.signature, match.line.number
    if not (signature.requires or signature.after or signature.unless):
        return True
    if any(nearby.message_matches(pattern) for pattern in signature.unless):
        return False
    needed = [nearest(nearby, pattern, number) for pattern in signature.requires]
    for pattern in signature.after:
        earlier = [found for found in nearby.message_matches(pattern) if found[0] < number]
        needed.append(earlier[-1] if earlier else None)
    for found in needed:
        if found is None:
            return False
        match.support.append(found[0])
        match.facts = captured(found[1]) | match.facts
    return True


def _search(pattern: str, line: Line) -> re.Match[str] | None:
    regex, body = Pattern(pattern), line.body.lstrip()
    return regex.search(body) or (regex.search(line.text) if body != line.text else None)


def _read_environment(parsed: ParsedLog, line: Line, candidates: Candidates) -> None:
    for rule, pattern in candidates.environment:
        if (found := _search(pattern, line)) and (value := rule.value or captured(found).get("value")):
            parsed.environment.setdefault(
                (rule.name, value), EnvironmentItem(rule.name, value, parsed.file, line.number)
            )
