"""Takes loggers' and launchers' prefixes off a line, however they are stacked, and reads what they say."""

import re
import tomllib
from datetime import date
from functools import cache
from typing import Literal, NamedTuple

from faultlens_data import ROOT

Level = Literal["debug", "info", "warning", "error", "fatal"]

_HEAD_CHARS = 600
_MAX_STACKED = 8
_MONTHS = ("jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec")
_INDENTED_PREFIX = re.compile(r"[ \t]{1,16}(?:\[|[IWEF]?\d\d[\d-])")
_CLOCK = re.compile(r"(\d\d?):(\d\d?):(\d\d?)(?:[.,:](\d{1,9})(?:\.(\d{3}))?)?$")
_YEAR_FIRST = re.compile(r"(\d{4})[-/]?(\d\d?)[-/]?(\d\d?)\D")
_MONTH_FIRST = re.compile(r" ?(\d\d?|[A-Z][a-z]{2})[-/ ]{0,2}(\d\d)(?:/(\d{4}))?\D")
_UNDATED_YEAR = 2000  # a leap year, so that 29 February is a date


class Prefix(NamedTuple):
    # Names the stream, for wrappers that tag every line of it; "" without one.
    source: str = ""
    rank: int | None = None
    local_rank: int | None = None
    host: str | None = None
    pid: int | None = None
    level: Level | None = None
    time: str | None = None  # as printed; `seconds` reads it
    logged: bool = False  # a logger wrote this line, so it is not a person's prose
    progress: bool = False  # it starts with a progress bar

    @property
    def any_rank(self) -> int | None:
        """The rank, or else the rank within one host."""
        return self.local_rank if self.rank is None else self.rank


NO_PREFIX = Prefix()


class _Grammar(NamedTuple):
    pattern: re.Pattern[str]
    kinds: dict[str, str]  # by the name of the group around each alternative
    fields: dict[str, list[tuple[str, str]]]
    levels: dict[str, Level]


@cache
def _grammar() -> _Grammar:
    """One alternation for all prefixes. It is `re`, for speed; it is anchored and sees a bounded head."""
    data = tomllib.loads((ROOT / "prefixes.toml").read_text(encoding="utf-8"))
    alternatives, kinds, fields = [], {}, {}
    for number, entry in enumerate(data["prefix"]):
        name, pattern = f"p{number}", entry["pattern"]
        for macro, expansion in data["macros"].items():
            pattern = pattern.replace(f"%{macro}%", expansion)
        kinds[name] = entry["kind"]
        fields[name] = [(field, f"{name}_{field}") for field in re.findall(r"\(\?P<(\w+)>", pattern)]
        alternatives.append(f"(?P<{name}>{pattern.replace('(?P<', f'(?P<{name}_')})")
    levels = {word: level for level, words in data["levels"].items() for word in words}
    return _Grammar(re.compile("|".join(alternatives)), kinds, fields, levels)


def split_prefix(text: str) -> tuple[Prefix, str]:
    """The prefix of a cleaned line, and the rest of it."""
    prefix, body = _split(text)
    if prefix is NO_PREFIX and _INDENTED_PREFIX.match(text):
        # A paste may be indented as a whole. Only a time or a rank tells that from an indented message.
        indented, rest = _split(text.lstrip())
        if indented.time or indented.rank is not None:
            return indented, rest
    return prefix, body


def _split(text: str) -> tuple[Prefix, str]:
    grammar = _grammar()
    position, source, kinds = 0, "", set()
    found: dict[str, str] = {}
    for _ in range(_MAX_STACKED):
        match = grammar.pattern.match(text, position, position + _HEAD_CHARS)
        if not match or not match.lastgroup or match.end() == position:
            break
        position = match.end()
        kinds.add(grammar.kinds[match.lastgroup])
        for field, group in grammar.fields[match.lastgroup]:
            if value := match[group]:
                found[field] = value
                if field == "source" or (field in ("rank", "local_rank") and grammar.kinds[match.lastgroup] == "tag"):
                    source += f"{value}/"
    if not position:
        return NO_PREFIX, text
    rank, local_rank, pid = found.get("rank"), found.get("local_rank"), found.get("pid")
    prefix = Prefix(
        source,
        int(rank) if rank else None,
        int(local_rank) if local_rank else None,
        found.get("host"),
        int(pid) if pid else None,
        grammar.levels.get(found.get("level", "").lower()),
        found.get("time"),
        "record" in kinds,
        "progress" in kinds,
    )
    return prefix, text[position:]


def seconds(time: str) -> float | None:
    """A printed time as seconds since 1970, with no zone. Without a date it counts from midnight or from boot."""
    clock = _CLOCK.search(time)
    if not clock:
        return float(time) if re.fullmatch(r"\d+(?:\.\d+)?", time) else None
    fraction = float(f"0.{clock[4] or 0}{clock[5] or ''}")
    return _days(time[: clock.start()]) * 86400 + int(clock[1]) * 3600 + int(clock[2]) * 60 + int(clock[3]) + fraction


def _days(text: str) -> int:
    try:
        if len(text) > 8 and (match := _YEAR_FIRST.match(text)):
            day = date(int(match[1]), int(match[2]), int(match[3]))
        elif match := _MONTH_FIRST.match(text.replace("  ", " 0").replace("/ ", "/0")):
            month = int(match[1]) if match[1].isdigit() else _MONTHS.index(match[1].lower()) + 1
            day = date(int(match[3] or _UNDATED_YEAR), month, int(match[2]))
        else:
            return 0
    except ValueError:
        return 0
    return (day - date(1970, 1, 1)).days
