"""Regular expressions for log text. RE2 runs in linear time, so no line can make one run away."""

import re
from collections.abc import Callable, Iterator
from functools import cache, lru_cache
from typing import cast

import re2

_REMEMBERED_CHARS = 400
_NAMED_GROUP = re.compile(r"(?<!\\)\(\?P<\w+>")

_Method = Callable[[str], re.Match[str] | None]


class PatternError(ValueError):
    """A regular expression that RE2 rejects."""


@cache
def compiled(pattern: str, by_line: bool = False) -> re.Pattern[str]:
    """With `by_line`, a text of many lines is searched as if each stood alone."""
    return cast("re.Pattern[str]", _compile(pattern, by_line, groups=True))


@cache
def _locator(pattern: str) -> re.Pattern[bytes]:
    """For UTF-8, and without groups: finding those and counting characters take several times as long as the search."""
    return cast("re.Pattern[bytes]", _compile(_NAMED_GROUP.sub("(?:", pattern), by_line=True, groups=False))


@cache
def _detector(pattern: str, by_line: bool = False) -> Callable[[bytes], object]:
    """A set of one pattern. It does not work out where a match stands, which is half the cost for a line."""
    patterns = re2.Set.SearchSet(_options(by_line, groups=False))
    patterns.Add(f"(?m){pattern}" if by_line else pattern)
    patterns.Compile()
    return cast("Callable[[bytes], object]", patterns.Match)


def _options(by_line: bool, groups: bool) -> object:
    options = re2.Options()
    options.log_errors = False
    options.never_nl = by_line
    options.never_capture = not groups
    return options


def _compile(pattern: str, by_line: bool, groups: bool) -> object:
    """RE2's objects mirror those of `re`, and it ships no types."""
    try:
        return re2.compile(f"(?m){pattern}" if by_line else pattern, _options(by_line, groups))
    except re2.error as error:
        reason = error.args[0]
        raise PatternError(reason.decode("utf-8", "replace") if isinstance(reason, bytes) else reason) from None


def occurs(pattern: str, text: str) -> bool:
    """The quickest way to learn only whether a built-in pattern matches."""
    return _detector(pattern)(text.encode("utf-8", "replace")) is not None


def occurs_in_lines(pattern: str, data: bytes) -> bool:
    """Whether any line holds a match, or any of a line's redraws does."""
    return _detector(pattern, True)(data.replace(b"\r", b"\n")) is not None


def matching_lines(pattern: str, data: bytes) -> Iterator[int]:
    """The index of each line that holds a match, or one of whose redraws does."""
    search, redraws = _locator(pattern).search, data.replace(b"\r", b"\n")
    position = index = 0
    while position <= len(data) and (match := search(redraws, position)):
        index += data.count(b"\n", position, match.start())
        yield index
        position, index = data.find(b"\n", match.start()) + 1 or len(data) + 1, index + 1


def _found(method: _Method, text: str) -> re.Match[str] | None:
    return _remembered(method, text) if len(text) <= _REMEMBERED_CHARS else method(text)


@lru_cache(maxsize=2048)
def _remembered(method: _Method, text: str) -> re.Match[str] | None:
    """Ranks and threads print the same lines, and a call into RE2 costs far more than a look-up."""
    return method(text)


class Pattern:
    """Compiled on first use, so that formats which a log lacks cost nothing at start-up."""

    __slots__ = ("pattern",)

    def __init__(self, pattern: str) -> None:
        self.pattern = pattern

    def match(self, text: str) -> re.Match[str] | None:
        return _found(compiled(self.pattern).match, text)

    def fullmatch(self, text: str) -> re.Match[str] | None:
        return _found(compiled(self.pattern).fullmatch, text)

    def search(self, text: str) -> re.Match[str] | None:
        return _found(compiled(self.pattern).search, text)

    def finditer(self, text: str) -> Iterator[re.Match[str]]:
        return compiled(self.pattern).finditer(text)
