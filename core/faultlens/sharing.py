"""Shares a series of tasks between the calling thread and one helper.

A pool would leave the caller as a third thread on two cores, woken for every result.
"""

import threading
from collections.abc import Callable, Generator, Iterator
from typing import Generic, TypeVar

T = TypeVar("T")

_TASKS_AHEAD = 6


def shared(tasks: Iterator[Callable[[], T]]) -> Generator[T, None, None]:
    """Their results, in order. `tasks` is advanced by one thread at a time. Close the generator to stop early."""
    return _Series(tasks).results()


class _Series(Generic[T]):
    def __init__(self, tasks: Iterator[Callable[[], T]]) -> None:
        self._tasks = tasks
        self._next = self._wanted = 0  # the next task to take, and to yield
        self._done: dict[int, tuple[T] | Exception | None] = {}  # None past the end
        self._ended = False
        self._taking = threading.Lock()
        self._moved = threading.Condition()

    def results(self) -> Generator[T, None, None]:
        helper = threading.Thread(target=self._help, name="helper")
        helper.start()
        try:
            while (outcome := self._next_outcome()) is not None:
                if isinstance(outcome, Exception):
                    raise outcome
                yield outcome[0]
        finally:
            with self._moved:
                self._ended = True
                self._moved.notify()
            helper.join()

    def _next_outcome(self) -> tuple[T] | Exception | None:
        while self._wanted not in self._done and self._has_room() and not self._ended:
            self._work()
        with self._moved:
            self._moved.wait_for(lambda: self._wanted in self._done)
            self._wanted += 1
            self._moved.notify()
            return self._done.pop(self._wanted - 1)

    def _help(self) -> None:
        while True:
            with self._moved:
                self._moved.wait_for(lambda: self._ended or self._has_room())
            if self._ended:
                return
            self._work()

    def _has_room(self) -> bool:
        return self._next < self._wanted + _TASKS_AHEAD

    def _work(self) -> None:
        outcome: tuple[T] | Exception | None
        try:
            with self._taking:
                number, self._next = self._next, self._next + 1
                task = next(self._tasks, None)
            outcome = (task(),) if task else None
        except Exception as error:
            outcome = error
        with self._moved:
            self._done[number] = outcome
            self._ended = self._ended or not isinstance(outcome, tuple)
            self._moved.notify()
