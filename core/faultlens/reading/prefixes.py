"""Takes loggers' and launchers' prefixes off a line, however they are stacked, and reads what they say."""

import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from datetime import date
from itertools import filterfalse
from typing import NamedTuple

from faultlens.reading.grammar import Layer, Level, grammar
from faultlens.reading.inference import infer_shapes
from faultlens.reading.shape_rules import diverse
from faultlens.reading.shapes import Shape

_MAX_STACKED = 8
_HEADERS = ("record", "fields")
_MONTHS = ("jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec")
_INDENTED_PREFIX = re.compile(r"[ \t]{1,16}(?:\[|[IWEF]?\d\d[\d-])")
_DUMP_LINE = re.compile(r"[ \t]{2,64}+[A-Za-z_]|#\d{1,9}+ {1,2}0x")
_CLOCK = re.compile(
    r"(?<!\d)(\d\d?):(\d\d?):(\d\d?)(?:[.,:](\d{1,9})(?:\.(\d{3}))?)?( [AP]M)?(?:(?: [A-Z]+)? (\d{4}))?$"
)
_CLOCK_AFTER_DATE = re.compile(r"(?<=\d\d[T_ -])(\d\d)[-.:]?(\d\d)[-.]?(\d\d)?(?:[.,](\d{1,9}))?()()()$")
_DATES = [
    re.compile(pattern)
    for pattern in (
        r"(?P<year>\d{4})(?:\D|(?=\d{4}))(?P<month>\d\d?|[A-Z][a-z]{2})\D?(?P<day>\d\d?)\D",
        r"(?P<day>\d\d?)\D(?P<month>[A-Z][a-z]{2})[a-z]*\D(?P<year>\d{2,4})",
        r"(?P<day>\d\d?)\.(?P<month>\d\d?)\.(?P<year>\d{4})",
        r"(?P<year>[23]\d)[-/]?(?P<month>\d\d)[-/]?(?P<day>\d\d)\D",
        r"(?P<month>\d\d?|[A-Z][a-z]{2})[a-z]*(?:[-/ ]{1,2}|(?=\d\d\D))(?P<day>\d\d?)"
        r"(?:(?:[-/]|,? )(?P<year>\d{4}))?\D",
    )
]
UNDATED_YEAR = 2000  # a leap year, so that 29 February is a date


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
    quoted: bool = False  # no program printed it: a notebook's source or prose

    @property
    def any_rank(self) -> int | None:
        """The rank, or else the rank within one host."""
        return self.local_rank if self.rank is None else self.rank


NO_PREFIX = Prefix()


class Prefixes:
    """The prefixes of one file: the known ones, and those that a sample of its cleaned lines shows."""

    def __init__(self, sample: Sequence[str] = ()) -> None:
        self.shapes: Sequence[Shape] = infer_shapes(sample)
        self._relays = self._find_relays(sample)

    def split(self, text: str) -> tuple[Prefix, str]:
        """The prefix of a cleaned line, and the rest of it."""
        # A dump is mostly frames and indented words. No known prefix starts so, except a progress bar's title.
        if not self.shapes and _DUMP_LINE.match(text) and "]" not in text:
            return NO_PREFIX, text
        prefix, body = self._split(text)
        if prefix is NO_PREFIX and _INDENTED_PREFIX.match(text):
            # A paste may be indented as a whole. Only a time or a rank tells that from an indented message.
            indented, rest = self._split(text.lstrip())
            if indented.time or indented.rank is not None:
                return indented, rest
        return prefix, body

    def any_in(self, texts: Sequence[str]) -> bool:
        """Whether any of these cleaned lines has a prefix. The lines of a dump cost no Python step."""
        has_no_sign = not self.shapes and "]" not in "".join(texts)
        doubtful = filterfalse(_DUMP_LINE.match, texts) if has_no_sign else texts
        return any(self.split(text)[0] is not NO_PREFIX for text in set(doubtful))

    def _layers(self, text: str) -> Iterator[Layer]:
        position, unused, known = 0, list(self.shapes), grammar()
        for _ in range(_MAX_STACKED):
            layer = known.layer(text, position)
            for shape in unused if not (layer and layer.certain) else ():
                if inferred := shape.layer(text, position):
                    unused.remove(shape)
                    knows_more = layer and "level" in layer.fields and inferred.fields.keys() == {"time"}
                    if not ((shape.mostly_known or knows_more) and known.reach(text, position) >= inferred.end):
                        layer = inferred
                    break
            if not layer:
                return
            yield layer
            position = layer.end

    def _split(self, text: str) -> tuple[Prefix, str]:
        position, source, kinds = 0, "", set()
        found: dict[str, str] = {}
        for position, kind, fields, _ in self._layers(text):
            if self._relays and kind in _HEADERS and _call_site(fields, text[:position]) in self._relays:
                fields.pop("level", None)
            else:
                kinds.add(kind)
            found |= fields
            if writer := fields.get("source") or (kind == "tag" and (fields.get("rank") or fields.get("local_rank"))):
                source += f"{writer}/"
        if not position:
            return NO_PREFIX, text
        rank, local_rank, pid = found.get("rank"), found.get("local_rank"), found.get("pid")
        prefix = Prefix(
            source,
            int(rank) if rank else None,
            int(local_rank) if local_rank else None,
            found.get("host"),
            int(pid) if pid else None,
            grammar().levels.get(found.get("level", "").lower()),
            found.get("time"),
            not kinds.isdisjoint(_HEADERS),
            "progress" in kinds,
            "quote" in kinds,
        )
        return prefix, text[position:]

    def _find_relays(self, sample: Sequence[str]) -> set[tuple[str, str]]:
        """Headers that pass on a program's output line by line, as those of `ts` and Airflow do.

        Blank or indented text follows them too. Their INFO says nothing of that text, and no logger wrote it.
        """
        bodies: dict[tuple[str, str], list[str]] = {}
        for text in sample:
            layer = next((layer for layer in self._layers(text) if layer.kind in _HEADERS), None)
            if layer and not (layer.certain and layer.kind == "record"):
                bodies.setdefault(_call_site(layer.fields, text[: layer.end]), []).append(text[layer.end :])
        return {
            (level, location)
            for (level, location), texts in bodies.items()
            if grammar().levels.get(level) not in ("error", "fatal")
            and (location or len(texts) == len(sample))
            and any(not text[:1].strip() for text in texts)
            and diverse(texts)
        }


def _call_site(fields: dict[str, str], prefix: str) -> tuple[str, str]:
    location = grammar().fields["location"].search(prefix)
    return fields.get("level", "").lower(), location[0] if location else ""


def split_prefix(text: str) -> tuple[Prefix, str]:
    """By the known prefixes alone, for a line without a file. A log has its own: `LogFile.prefixes`."""
    return KNOWN_PREFIXES.split(text)


KNOWN_PREFIXES = Prefixes()


def seconds(time: str) -> float | None:
    """A printed time as seconds since 1970, with no zone. Without a date it counts from midnight or from boot."""
    if re.fullmatch(r"\d+(?:\.\d+)?", time):
        digits = len(time.partition(".")[0])
        return float(time) / (10 ** (digits - 10) if digits in (13, 16, 19) else 1)
    if not (clock := _CLOCK.search(time) or _CLOCK_AFTER_DATE.search(time)):
        return None
    hours = int(clock[1]) % 12 + 12 * ("P" in clock[6]) if clock[6] else int(clock[1])
    fraction = float(f"0.{clock[4] or 0}{clock[5] or ''}")
    days = _days(time[: clock.start()], int(clock[7] or UNDATED_YEAR))
    return days * 86400 + hours * 3600 + int(clock[2]) * 60 + int(clock[3] or 0) + fraction


def _days(text: str, default_year: int) -> int:
    text = re.sub(r"^(?:(?:Mon|Tue|Wed|Thu|Fri|Sat|Sun)[a-z]*,?)? ?", "", text)
    for match in filter(None, (pattern.match(text) for pattern in _DATES)):
        with suppress(ValueError):
            month = int(match["month"]) if match["month"].isdigit() else _MONTHS.index(match["month"].lower()) + 1
            year, day = int(match["year"] or default_year), int(match["day"])
            month, day = (day, month) if month > 12 else (month, day)
            return (date(year + 2000 * (year < 100), month, day) - date(1970, 1, 1)).days
    return 0
