"""The first messages of a run, which come again when its program is started again."""

import re
from collections.abc import Iterable
from typing import NamedTuple

from faultlens.knowledge.vocabulary import run_vocabulary, vocabulary
from faultlens.patterns import occurs
from faultlens.reading.lines import Line, Lines
from faultlens.reading.logfile import LogFile
from faultlens.reading.masking import template_of

OPENING_LINES = 12
_COMPARED_CHARS = 80  # a long line lists settings, which change from run to run
_WORDS = re.compile(r"[^\d]{6,60}")


class Opening(NamedTuple):
    """The first two different messages of a run."""

    lines: list[Line]
    is_cut: bool  # by an error or by the end of the log, so the run may have had more to say

    def repeats(self, other: "Opening") -> bool:
        """Values may differ from run to run, but at least one message must be the same to the letter."""
        pairs = list(zip(self.lines, other.lines, strict=False))
        shorter = min(self, other, key=lambda opening: len(opening.lines))
        is_whole = len(self.lines) == len(other.lines) or shorter.is_cut
        return (
            is_whole and all(_template(a) == _template(b) for a, b in pairs) and any(a.body == b.body for a, b in pairs)
        )


def opening_of(lines: Iterable[Line]) -> Opening:
    """It is empty where a log begins with its work."""
    words = run_vocabulary()
    found: dict[str, Line] = {}
    for line in lines:
        body = line.body[:400]
        if line.prefix.progress or occurs(words.progress, body) or len(found) == 2:
            return Opening(list(found.values()), is_cut=False)
        if (
            line.prefix.level in ("error", "fatal")
            or body.startswith("Traceback")
            or occurs(vocabulary().exception, body)
        ):
            break
        if not occurs(words.continuation, body) and _WORDS.search(body):
            first = found.setdefault(template_of(body), line)
            if first.body != line.body and not occurs(words.rank, line.text):
                return Opening([], is_cut=False)  # a loop, in a wording of its own
    return Opening(list(found.values()), is_cut=True)


def opening_text(log: LogFile) -> bytes:
    """The part of a log's first message that the scan looks for. Times and ids vary, so it holds no digit."""
    lines = Lines(log)
    first = opening_of(line for number in range(1, OPENING_LINES + 1) for line in lines.at(number)).lines[:1]
    return max(
        (words for line in first for words in _WORDS.findall(line.body[:_COMPARED_CHARS])), key=len, default=""
    ).encode()


def _template(line: Line) -> str:
    """A worker that prints what its driver printed is no new run, so the writer's tag is part of it."""
    return template_of(f"{line.prefix.source.strip('/')} {line.body[:_COMPARED_CHARS]}")
