"""Reads the lines between two clues: did the run go on, did another start, or is it a person talking?"""

from functools import cached_property

from faultlens.diagnosis.findings import Findings
from faultlens.diagnosis.nearby import Stretch
from faultlens.diagnosis.prose import Voice, voice_of
from faultlens.knowledge.vocabulary import vocabulary
from faultlens.patterns import compiled

_EDGE_LINES = 400
_ROUTINE_LINES = 150


class Gap:
    """Only its two ends are read, so a gap may be gigabytes long."""

    def __init__(self, findings: Findings, after: int, before: int) -> None:
        self._lines = findings.lines
        self.size = before - after - 1
        self._head = Stretch(self._lines, after + 1, min(before - 1, after + _EDGE_LINES))
        self._tail = Stretch(self._lines, max(self._head.last + 1, before - _EDGE_LINES), before - 1)

    def shows_progress(self, needed: int, rank: int | None = None) -> bool:
        """With a rank, other ranks' progress does not count."""
        if self.size < min(needed, _ROUTINE_LINES):
            return False
        words = vocabulary()
        if rank is None:
            return self._count(words.progress, needed) >= needed or self._is_routine
        numbers = self._head.numbers(words.progress)
        own = (n for n in numbers if any(rank in (ln.prefix.rank, ln.prefix.local_rank) for ln in self._lines.at(n)))
        return any(index + 1 >= min(needed, 10) for index, _ in enumerate(own))

    @cached_property
    def _is_routine(self) -> bool:
        if self.size < _ROUTINE_LINES:
            return False
        words = vocabulary()
        errors = set(self._head.numbers(words.error))
        if self.size > 10 * _EDGE_LINES:
            return len(errors) < _EDGE_LINES - _ROUTINE_LINES  # a storm of errors is not the run going on
        return len(set(self._head.numbers(words.timed)) - errors) >= _ROUTINE_LINES

    def shows_success(self) -> bool:
        return self._count(vocabulary().success, 1) > 0

    def restart(self) -> int | None:
        """The line at which a launcher restarts the job."""
        stretches = self._head, self._tail
        return next((number for stretch in stretches for number in stretch.numbers(vocabulary().restart, 1)), None)

    def new_run(self, banners: bool) -> int | None:
        """The line at which a program's banner, or a command that is not a debugger's, starts another run."""
        words = vocabulary()
        for stretch in (self._head, self._tail):
            starts = stretch.numbers(words.start, 1) if banners else []
            for number, prompt in stretch.matches(words.prompt):
                if prompt["command"] and not compiled(words.inspection).match(prompt["command"]):
                    starts.append(number)
            if starts:
                return min(starts)
        return None

    def has_prose(self) -> bool:
        numbers = self._head.numbers(vocabulary().prose, 20)
        return any(voice_of(line) is not Voice.MACHINE for number in numbers for line in self._lines.at(number))

    def _count(self, pattern: str, most: int) -> int:
        found = len(self._head.numbers(pattern, most)) if self.size > 0 else 0
        return found if found >= most or self.size <= _EDGE_LINES else found + len(self._tail.numbers(pattern, most))
