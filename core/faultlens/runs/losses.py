"""Reads the training loss of a run, whether it is printed after its name or in a column under a header."""

import math
import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import chain, islice

from faultlens.knowledge.metrics import caseless, metric_vocabulary
from faultlens.patterns import Pattern
from faultlens.runs.searching import Record, Search

_NAMING_RECORDS = 40
_SUSPECT_RECORDS = 40
_HEADER_LINES = 20_000  # how far a header may be from its last row, or from the start of the run
_MOST_HEADERS = 20
_SEPARATOR = r"[|│┃,\s]+"
_CELL = r"[^|│┃,\s]+"
_ROW_END = r"(?:[|│┃,\s]*$|: +\d+%)"  # a progress bar may follow


@dataclass(frozen=True)
class NamedLoss:
    name: str

    @property
    def pattern(self) -> str:
        """Matches the records that may hold a value."""
        return re.escape(self.name)

    @property
    def finite_pattern(self) -> str:
        return f"{self.pattern}{metric_vocabulary().assignment}{metric_vocabulary().number}"

    def value(self, record: Record) -> float | None:
        return training_losses(record.text).get(self.name)

    def step(self, record: Record) -> str | None:
        return step.describe() if (step := record.step) else None


@dataclass(frozen=True)
class LossColumn:
    name: str
    column: int
    step_column: int
    columns: tuple[str, ...]

    @property
    def pattern(self) -> str:
        return self._row(f"(?:{metric_vocabulary().number}|{metric_vocabulary().not_finite})")

    @property
    def finite_pattern(self) -> str:
        return self._row(metric_vocabulary().number)

    def value(self, record: Record) -> float | None:
        found = caseless(self.pattern).search(record.text)
        return parse_value(found["value"]) if found else None

    def step(self, record: Record) -> str | None:
        found = caseless(self.pattern).search(record.text)
        return f"{self.columns[self.step_column].lower()} {found['step']}" if found else None

    def _row(self, value: str) -> str:
        """It is anchored at its end, as a logger's prefix may come first."""
        special = {self.column: f"(?P<value>{value})", self.step_column: r"(?P<step>\d+(?:/\d+)?)"}
        cells = (special.get(index, _CELL) for index in range(len(self.columns)))
        return f"(?:^|{_SEPARATOR}){_SEPARATOR.join(cells)}{_ROW_END}"


Loss = NamedLoss | LossColumn


def parse_value(printed: str) -> float:
    return float(printed.rstrip("xX"))


def value_after(name: str, text: str) -> float | None:
    """`name` is a pattern."""
    words = metric_vocabulary()
    found = caseless(f"(?:{name}){words.assignment}(?P<value>{words.number}|{words.not_finite})").search(text)
    return parse_value(found["value"]) if found else None


def training_losses(text: str) -> dict[str, float]:
    words, losses = metric_vocabulary(), dict[str, float]()
    pattern = f"(?P<name>{words.loss}){words.assignment}(?P<value>{words.number}|{words.not_finite})"
    for found in caseless(pattern).finditer(text):
        if _is_trained_on(found["name"], text[: found.start()]):
            losses.setdefault(found["name"], parse_value(found["value"]))
    # The Hugging Face Trainer leaves NaN out of its average, and so logs a loss of exactly 0.
    if losses.get("loss") == 0 and math.isnan(value_after(words.gradient_norm, text) or 0):
        losses["loss"] = math.nan
    return losses


def suspect_loss(search: Search, first: int, tail: int, last: int) -> Loss | None:
    """The loss that the lines from `tail` on report, unless it is surely finite there.

    One part of a loss may be NaN alone, if it is only logged.
    """
    words = metric_vocabulary()
    if not (suspects := list(islice(search.back(rf"\b{words.not_finite}", tail, last), _SUSPECT_RECORDS))):
        return None
    records = islice(search.back(f"(?:{words.loss}){words.assignment}", tail, last), _NAMING_RECORDS)
    found = (item for record in records for item in training_losses(record.text).items())
    if not (nearest := next(found, None)):
        return next(_columns(search, first, tail, last), None)
    values = (value for record in suspects for value in training_losses(record.text).values())
    if len(suspects) < _SUSPECT_RECORDS and all(map(math.isfinite, values)):
        return None  # as with NaN in a table of scores
    readings = [nearest, *found]
    latest = dict(reversed(readings))
    names = [name for name, _count in Counter(name for name, _value in readings).most_common()]
    return NamedLoss(_main(names) or next((name for name in names if math.isfinite(latest[name])), names[0]))


def _main(names: list[str]) -> str | None:
    return next(filter(caseless(metric_vocabulary().total_loss).match, (n.replace(" ", "_") for n in names)), None)


def _is_trained_on(name: str, before: str) -> bool:
    words = metric_vocabulary()
    if caseless(words.not_loss).search(name):
        return False
    phases = list(caseless(words.phase).finditer(f"{before} {re.sub('[_/.-]', '  ', name)}"))
    return not (phases and phases[-1]["other"])


def _columns(search: Search, first: int, tail: int, last: int) -> Iterator[LossColumn]:
    words = metric_vocabulary()
    header = r"(?:epoch|step|iter)\D*loss|loss\D*(?:epoch|step|iter)"
    near = search.back(header, max(first, last - _HEADER_LINES), last)
    early = search.forward(header, first, min(first + _HEADER_LINES, last - _HEADER_LINES))
    for record in islice(chain(near, early), _MOST_HEADERS):
        # Names may hold single spaces where something else sets the columns apart.
        for separator in (r"\s*[|│┃,\t]\s*|\s{2,}", _SEPARATOR):
            cells = tuple(filter(None, re.split(separator, record.line.body.strip())))
            steps = [index for index, cell in enumerate(cells) if caseless(words.step_column).match(cell)]
            names = [cell for cell in cells if caseless(words.loss).search(cell) and _is_trained_on(cell, "")]
            if steps and names and not any(Pattern(r"^\d").match(cell) for cell in cells):
                name = next((name for name in names if _main([name])), names[0])
                column = LossColumn(name, cells.index(name), steps[0], cells)
                if any(search.back(column.pattern, max(tail, record.position), last)):
                    yield column
