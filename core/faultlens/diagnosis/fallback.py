"""Finds the lines that look like errors, near a failure or at the end of a log, where no signature speaks."""

from collections.abc import Iterator

from faultlens.diagnosis.clues import Clue, Tier
from faultlens.diagnosis.findings import Findings
from faultlens.diagnosis.nearby import Stretch
from faultlens.diagnosis.prose import Voice, voice_of
from faultlens.diagnosis.words import Strength, guess_category, is_vague, is_warning, looks_harmless
from faultlens.formats.blocks import Place
from faultlens.knowledge.vocabulary import vocabulary
from faultlens.model import Category
from faultlens.patterns import compiled
from faultlens.reading.lines import Line

_MOST_LINES = 80


def error_lines(findings: Findings, first: int, last: int, taken: set[Place]) -> Iterator[Clue]:
    """`taken` holds the lines that are clues already."""
    numbers = Stretch(findings.lines, first, last).numbers(vocabulary().error)
    for number in [number for number in numbers if _has_free_part(findings, number, taken)][-_MOST_LINES:]:
        for line in findings.lines.at(number):
            if (number, line.part) not in taken and _is_error(findings, line):
                yield _clue(findings, line)


def _has_free_part(findings: Findings, number: int, taken: set[Place]) -> bool:
    return any((number, line.part) not in taken for line in findings.lines.at(number))


def _is_error(findings: Findings, line: Line) -> bool:
    words, place = vocabulary(), (line.number, line.part)
    if place in findings.muted or place in findings.blocks.inside or place in findings.blocks.echoes:
        return False
    found = compiled(words.error).search(line.text)
    if not found or voice_of(line, found[0]) is not Voice.MACHINE or compiled(words.prompt).match(line.text):
        return False
    if compiled(words.exception).match(line.body.strip()):
        return True
    if is_warning(line) or compiled(words.recovery).search(line.body):
        return False
    if line.prefix.level is None and compiled(words.not_error).search(line.body):
        return False
    return not looks_harmless(line)


def _clue(findings: Findings, line: Line) -> Clue:
    body = line.body.strip()
    clue = Clue(findings, line, line.number, Tier.UNEXPLAINED, Category.PROGRAM_ERROR)
    clue.rank = line.prefix.any_rank
    clue.host = line.prefix.host
    # An exception whose traceback was not pasted is one all the same, and a fatal log line is as good as one.
    clue.weak = not (compiled(vocabulary().exception).match(body) or compiled(vocabulary().fatal).search(line.text))
    guess = guess_category(body)
    if guess and guess.strength > Strength.FAINT:
        # A line that only has a telling word in it does not outweigh a crash's own stack.
        is_firm = line.prefix.level is not None or guess.strength is Strength.FIRM or "fail" in body.lower()
        clue.tier = Tier.GENERIC if not clue.weak else Tier.LEAD if is_firm else Tier.UNEXPLAINED
        clue.adopt(guess)
    elif not clue.weak and not is_vague(body):
        clue.tier, clue.confidence = Tier.EXCEPTION, "medium"
    elif guess:
        clue.adopt(guess)
    return clue
