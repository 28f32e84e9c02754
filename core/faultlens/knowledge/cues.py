"""The patterns that every run is searched for. The scan notes where they may stand, so most searches read nothing."""

import re
from functools import cache

from faultlens.knowledge.metrics import metric_vocabulary
from faultlens.knowledge.vocabulary import run_vocabulary, vocabulary

_TOKEN = re.compile(r"\\.|\[(?:\\.|[^\]\\])*\]|[$^]|\{(\d+),\d+\}")
# A redraw starts like a line, and the scan leaves a line of Docker's in its quotes.
_LOOSE_ANCHORS = {"^": r'(?:^|[\r\n"])', "$": ""}


@cache
def cues() -> dict[str, str]:
    """Each pattern, and what the scan looks for in its place. A search must use the very same text to gain from it."""
    words, prompt = run_vocabulary(), vocabulary().prompt
    not_finite = rf"(?i)\b{metric_vocabulary().not_finite}"
    patterns = (words.restart, words.launch, words.banner, words.success, words.closing, not_finite)
    # A prompt holds no word to look for, and trying it at the start of every line would slow the scan by a sixth.
    return {pattern: _loosened(pattern) for pattern in patterns} | {prompt: _loosened(prompt.removeprefix("^"))}


def _loosened(pattern: str) -> str:
    """For Hyperscan: it matches a text of many lines wherever `pattern` matches one of them, and perhaps elsewhere."""

    def loose(token: re.Match[str]) -> str:
        if token[1]:  # counting is what makes a pattern too large to compile
            return "*" if token[1] == "0" else "+"
        return _LOOSE_ANCHORS.get(token[0], token[0])

    return _TOKEN.sub(loose, pattern)
