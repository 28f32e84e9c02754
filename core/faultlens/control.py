"""Lets another thread watch long work and stop it."""

from collections.abc import Callable, Iterable, Iterator
from typing import TypeVar

from faultlens.errors import Cancelled

T = TypeVar("T")


class Control:
    def __init__(self, on_progress: Callable[[int, int], None] | None = None) -> None:
        """`on_progress(done, total)` is called with byte counts, on the working thread."""
        self._on_progress = on_progress
        self.cancelled = False

    def cancel(self) -> None:
        self.cancelled = True

    def check(self) -> None:
        if self.cancelled:
            raise Cancelled

    def checking(self, items: Iterable[T]) -> Iterator[T]:
        for item in items:
            self.check()
            yield item

    def report(self, done: int, total: int) -> None:
        self.check()
        if self._on_progress:
            self._on_progress(done, total)
