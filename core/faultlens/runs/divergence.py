"""A loss that became NaN or infinite and stayed so: where it began, what rose before it, and what was saved."""

import math
import re
from collections.abc import Iterator, Sequence
from itertools import islice, pairwise, takewhile
from typing import NamedTuple

from faultlens.events.findings import Finding
from faultlens.i18n import _
from faultlens.knowledge.metrics import caseless, metric_vocabulary
from faultlens.model import Category
from faultlens.runs.losses import Loss, suspect_loss, value_after
from faultlens.runs.outcomes import ProcessRun
from faultlens.runs.searching import Record, Search

_TAIL_LINES = 2_000  # of evaluation and samples, after the last loss
_SCANNED_LINES = 20_000  # a longer stretch is bisected first
_LASTING_STEPS = 3
# A scaler halves its scale at each overflow, so it is down from 65,536 to 1 in fewer steps than this.
_LASTING_STEPS_WITH_SCALER = 20
_MOST_RECORDS = 1_000  # ranks and redraws print one step many times
_HISTORY_STEPS = 60
_CALM_STEPS = 5
_RISE = 1.5
_EPOCH_LINES = 3


class Reading(NamedTuple):
    record: Record
    value: float

    @property
    def is_bad(self) -> bool:
        return not math.isfinite(self.value)


def find_divergence(part: ProcessRun, search: Search) -> Finding | None:
    failures = [event for event in part.failure if event.is_failure]
    last = min((part.stream.start_of(event) - 1 for event in failures), default=part.last)
    tail = max(part.first, last - _TAIL_LINES)
    if not (loss := suspect_loss(search, part.first, tail, last)):
        return None
    curve = _Curve(search, loss, part.first, last)
    bad = list(islice(takewhile(lambda reading: reading.is_bad, curve.steps_back(last)), _LASTING_STEPS_WITH_SCALER))
    if not bad:
        return None
    if any(event.category is Category.NUMERIC for event in failures):
        needed = 1
    elif len(bad) < _LASTING_STEPS_WITH_SCALER and curve.may_recover(bad[-1].record):
        return None
    else:
        # A run that is over had no further step in which to recover.
        needed = _LASTING_STEPS - bool(part.completion or failures)
    return curve.finding(bad[0], bad[-1]) if len(bad) >= needed else None


class _Curve:
    def __init__(self, search: Search, loss: Loss, first: int, last: int) -> None:
        self._search, self._loss, self._first, self._last = search, loss, first, last

    def steps_back(self, last: int, before: Record | None = None) -> Iterator[Reading]:
        """One reading for each step, the latest first. `before` stands on the line `last`."""
        records = self._search.back(self._loss.finite_pattern if before else self._loss.pattern, self._first, last)
        earlier = (record for record in records if not before or record.place < before.place)
        previous = None
        for reading in islice(self._readings(earlier), _MOST_RECORDS):
            step = self._step(reading.record)
            if step is None or step != previous:
                yield reading
            previous = step

    def may_recover(self, first_bad: Record) -> bool:
        """A scaler is at work, or the loss has come back from NaN before."""
        start = max(self._first, first_bad.position - _TAIL_LINES)
        if any(self._search.back(metric_vocabulary().scaler, max(start, first_bad.position - 1), self._last)):
            return True
        earlier = self._search.back(self._loss.pattern, start, first_bad.position - 1)
        readings = list(islice(self._readings(earlier), _HISTORY_STEPS))
        return any(one.is_bad and not later.is_bad for later, one in pairwise(readings))

    def finding(self, last_bad: Reading, known_bad: Reading) -> Finding:
        first_bad = self._first_bad(known_bad).record
        history = [r for r in islice(self.steps_back(first_bad.position, first_bad), _HISTORY_STEPS) if not r.is_bad]
        history.reverse()
        facts = {"metric": self._loss.name}
        facts["first_bad_step"] = self._place(first_bad)
        facts["last_bad_step"] = self._place(last_bad.record)
        cited = [reading.record for reading in history[-1:]]
        onset = _onset([reading.value for reading in history])
        if rises := list(self._rises(history, onset)):
            facts["rose_before"] = _("; ").join(rises)
        if checkpoint := self._checkpoint(first_bad):
            cited.append(checkpoint)
            facts["checkpoint"] = name = _checkpoint_name(checkpoint)
            later = self._search.back(re.escape(name), max(first_bad.position, self._last - _TAIL_LINES), self._last)
            if any(map(_is_checkpoint, later)):
                facts["overwritten_checkpoint"] = facts.pop("checkpoint")
            elif onset is not None and (calm := self._checkpoint(history[onset].record)) and calm != checkpoint:
                facts["checkpoint_before_rise"] = _checkpoint_name(calm)
        lines = tuple(record.line for record in (*cited, last_bad.record) if record.log is first_bad.log)
        return Finding("loss-diverged" if history else "loss-never-finite", first_bad.log, first_bad.line, facts, lines)

    def _readings(self, records: Iterator[Record]) -> Iterator[Reading]:
        return (Reading(record, value) for record in records if (value := self._loss.value(record)) is not None)

    def _first_bad(self, known_bad: Reading) -> Reading:
        low, high = self._first, known_bad.record.position
        while high - low > _SCANNED_LINES:
            # Steps back by doubling, so that no probe lands in a far earlier stretch that the run got over.
            middle = max((low + high) // 2, high - max(self._last - high, _SCANNED_LINES))
            probe = list(islice(self.steps_back(middle), _LASTING_STEPS_WITH_SCALER))
            if probe and all(reading.is_bad for reading in probe):
                high = probe[-1].record.position
            else:
                low = middle
        finite = self._readings(self._search.back(self._loss.finite_pattern, self._first, high))
        good = next((r.record for r in finite if not r.is_bad and r.record.place < known_bad.record.place), None)
        records = self._search.forward(metric_vocabulary().not_finite, good.position if good else self._first, high)
        after = (reading for reading in self._readings(records) if not good or reading.record.place > good.place)
        return next((reading for reading in after if reading.is_bad), known_bad)

    def _step(self, record: Record) -> str | None:
        step = self._loss.step(record)
        if not step or "epoch" not in step:
            above = max(self._first, record.position - _EPOCH_LINES)
            if epoch := next(self._search.back(metric_vocabulary().epoch, above, record.position - 1), None):
                return ", ".join(filter(None, (epoch.step and epoch.step.describe(), step)))
        return step

    def _place(self, record: Record) -> str:
        return self._step(record) or _("line {line}", line=record.number)

    def _rises(self, history: Sequence[Reading], onset: int | None) -> Iterator[str]:
        words = metric_vocabulary()
        if onset is not None:
            yield _(
                "the loss from {low} to {high}, starting at {step}",
                low=f"{history[onset - 1].value:.4g}",
                high=f"{history[-1].value:.4g}",
                step=self._place(history[onset].record),
            )
        norms, rates = (
            [value for reading in history if (value := value_after(name, reading.record.text)) is not None]
            for name in (words.gradient_norm, words.learning_rate)
        )
        if (start := _onset(norms)) is not None:
            yield _("the gradient norm from {low} to {high}", low=f"{norms[start - 1]:.4g}", high=f"{norms[-1]:.4g}")
        if rates and rates[-1] > _RISE * min(rates) and rates[-1] == max(rates):
            yield _("the learning rate from {low} to {high}", low=f"{min(rates):.4g}", high=f"{rates[-1]:.4g}")

    def _checkpoint(self, before: Record) -> Record | None:
        """A script may save a step's weights before it prints that step's loss."""
        step = before.step.numbers[-1:] if before.step else ()
        saved = filter(_is_checkpoint, self._search.back(metric_vocabulary().checkpoint, self._first, before.position))
        earlier = (record for record in saved if record.place < before.place)
        numbered = ((record, re.findall(r"\d{1,12}", _checkpoint_name(record))[-1:]) for record in earlier)
        return next((record for record, last in numbered if not step or tuple(map(int, last)) != step), None)


def _onset(values: Sequence[float]) -> int | None:
    """The first index from which all values stay well above those just before it."""
    for index in range(min(_CALM_STEPS, len(values) - 1) or 1, len(values)):
        calm = max(map(abs, values[max(index - _CALM_STEPS, 0) : index]), default=0)
        if calm and min(values[index:]) > _RISE * calm:
            return index
    return None


def _is_checkpoint(record: Record) -> bool:
    words = metric_vocabulary()
    text = record.line.body
    return bool(caseless(words.checkpoint).search(text)) and not caseless(words.not_checkpoint).search(text)


def _checkpoint_name(record: Record) -> str:
    """The last name in the line, as an epoch's number may come before the file's."""
    names = [found[0] for found in caseless(metric_vocabulary().checkpoint_name).finditer(record.line.body)]
    numbered = [name for name in names if re.search(r"\d|\.\w", name)]
    return (numbered or names)[-1].rstrip(".") if names else _("line {line}", line=record.number)
