"""Makes events of lines that only look like errors. Their words are too common to scan a whole log for."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import islice

from faultlens.events.event import Event, Role, Specificity
from faultlens.events.extraction import guessed
from faultlens.events.human_text import Voice, voice_of
from faultlens.events.message_classifier import Strength, guess_category, is_vague, is_warning, looks_harmless
from faultlens.events.parsed_log import ParsedLog
from faultlens.knowledge.vocabulary import vocabulary
from faultlens.model import Category
from faultlens.patterns import compiled, occurs
from faultlens.reading.line_range import LineRange
from faultlens.reading.lines import Line

_MOST_LINES = 80
_WINDOW_LINES = 512


def error_lines(parsed: ParsedLog, first: int, last: int, taken: set[tuple[int, int, int]]) -> Iterator[Event]:
    """`taken` holds the `order` of the lines that are events already."""
    # From the end, as the range may be a storm of any size.
    windows = (
        LineRange(parsed.lines, max(start, end - _WINDOW_LINES + 1), end)
        for start, stop in reversed(list(parsed.blocks.outside(first, last)))
        for end in range(stop, start - 1, -_WINDOW_LINES)
    )
    numbers = (number for window in windows for number in reversed(list(window.numbers(vocabulary().error))))
    lines = (line for number in numbers for line in reversed(parsed.lines.at(number)))
    free = (line for line in lines if (parsed.file, line.number, line.part) not in taken)
    for line in reversed(list(islice(free, _MOST_LINES))):
        if _is_error(parsed, line) and not parsed.ignores(line):
            yield _event(parsed, line)


def _is_error(parsed: ParsedLog, line: Line) -> bool:
    words, place = vocabulary(), (line.number, line.part)
    if place in parsed.muted or place in parsed.blocks.inside or place in parsed.blocks.echoes:
        return False
    found = compiled(words.error).search(line.text)
    if not found or voice_of(line, found[0]) is not Voice.MACHINE or compiled(words.prompt).match(line.text):
        return False
    if compiled(words.exception).match(line.body.strip()):
        return True
    if is_warning(line) or compiled(words.recovery).search(line.body) or compiled(words.setting).search(line.body):
        return False
    if occurs(words.json_member, line.body) and not occurs(words.json_error, line.body):
        return False
    if line.prefix.level is None and compiled(words.not_error).search(line.body):
        return False
    return not looks_harmless(line)


def _event(parsed: ParsedLog, line: Line) -> Event:
    body, words = line.body.strip(), vocabulary()
    # An exception whose traceback was not pasted is one all the same, and a fatal log line is as good as one.
    weak = not (compiled(words.exception).match(body) or compiled(words.fatal).search(line.text))
    event = Event(
        parsed,
        line,
        line.number,
        Role.ERROR,
        Specificity.VAGUE,
        Category.PROGRAM_ERROR,
        rank=line.prefix.any_rank,
        host=line.prefix.host,
        weak=weak,
    )
    guess = guess_category(body)
    if guess and guess.strength > Strength.FAINT:
        # A line that only has a telling word in it does not outweigh a crash's own stack.
        is_firm = line.prefix.level is not None or guess.strength is Strength.FIRM or "fail" in body.lower()
        specificity = Specificity.CLASSIFIED if not weak else Specificity.HINTED if is_firm else Specificity.VAGUE
        return guessed(replace(event, specificity=specificity), guess)
    if not weak and not is_vague(body):
        return replace(event, specificity=Specificity.STATED, confidence="medium")
    return guessed(event, guess) if guess else event
