"""Makes lines that differ only in numbers, addresses and times equal."""

import re
from collections.abc import Iterator

import numpy as np

from faultlens.reading.lines import Line, logical_lines

_TEXT_CHARS = 1_000
_LINE_BYTES = 16_384
_LONGEST_HEX = 16
_VARYING = re.compile(
    r"\b(?:Mon|Tue|Wed|Thu|Fri|Sat|Sun|Jan|Feb|Mar|Apr|May|Jun|Jul|Aug|Sep|Oct|Nov|Dec|[AP]M|[KMGTk]i?B)\b"
    r"|/tmp/[\w.-]++|\(nil\)|(?<!\w)(?=[A-Za-z_]*+\d)\w++"
    r"|\b(?!(?:add(?:ed)?|bad|dead|fe[de]d?|face)\b)[a-f]++\b",  # a hex number may have no digit
    re.ASCII,
)
_NUMBERS = re.compile(r"[-+]?#(?:[-+.,:/ ]++#)*+")
_WORD = re.compile(r"[^\W\d_]{2}")


def skeletons(block: bytes) -> list[bytes]:
    """Each line without its numbers. It works on a whole block at C speed, so that few lines need `messages_in`."""
    data = np.frombuffer(block, np.uint8)
    number = data - np.uint8(ord("0")) < 10
    letter = (data | np.uint8(0x20)) - np.uint8(ord("a")) < 6
    for _step in range(_LONGEST_HEX):
        beside = np.zeros_like(number)
        beside[1:] = number[:-1]
        beside[:-1] |= number[1:]
        beside &= letter
        if not beside.any():
            break
        number |= beside
        letter ^= beside
    return (data * ~number).tobytes().translate(None, b"\0").split(b"\n")


def messages_in(number: int, raw: bytes) -> Iterator[tuple[str, Line]]:
    """The logical lines that say something, each after its template. Prefixes and progress bars do not count."""
    for line in logical_lines(number, raw[-_LINE_BYTES:]):
        if not (line.prefix.progress and line.body == line.text):
            template = _NUMBERS.sub("#", " ".join(_VARYING.sub("#", line.body[:_TEXT_CHARS]).split()))
            if _WORD.search(template):
                yield template, line
