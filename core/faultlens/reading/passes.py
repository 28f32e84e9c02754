"""One pass over a log's blocks on both cores. A thread examines the block that it read, while that is in its cache."""

import threading
from collections.abc import Callable, Generator
from itertools import count
from typing import Generic, TypeVar

from faultlens.control import Control
from faultlens.reading.logfile import Block, LogFile

T = TypeVar("T")

_WORTH_A_HELPER_BLOCKS = 4
_BLOCKS_AHEAD = 6
_WORKING_BYTES = 8 << 20


def examined(
    log: LogFile, start: int, examine: Callable[[Block], T], control: Control, *, parallel: bool = True
) -> Generator[T, None, None]:
    """What `examine` makes of each block from number `start` on, in order. Close it to stop early."""
    if log.size > _WORKING_BYTES:
        # Once glibc has freed a buffer this large, it reuses memory for smaller ones. Until then it maps fresh
        # pages for every block and temporary array, and the page faults cost more than a search.
        bytes(_WORKING_BYTES)
    for number in count(start):
        if parallel and number == start + _WORTH_A_HELPER_BLOCKS:
            yield from _Shared(log, number, examine, control).results()
            return
        control.check()
        if (block := log.block(number)) is None:
            return
        yield examine(block)


class _Shared(Generic[T]):
    """The caller and one helper each take the next block. A third thread that hands them out would take a core."""

    def __init__(self, log: LogFile, start: int, examine: Callable[[Block], T], control: Control) -> None:
        self._log, self._examine, self._control = log, examine, control
        self._next = self._wanted = start  # the next block to take, and to yield
        self._done: dict[int, tuple[T] | Exception | None] = {}  # None past the end
        self._ended = False
        self._taking = threading.Lock()
        self._moved = threading.Condition()

    def results(self) -> Generator[T, None, None]:
        helper = threading.Thread(target=self._help, name="pass")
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
        return self._next < self._wanted + _BLOCKS_AHEAD

    def _work(self) -> None:
        outcome: tuple[T] | Exception | None
        try:
            with self._taking:
                number, self._next = self._next, self._next + 1
                # Indexing reads the blocks before too, so out of turn one would be read twice.
                block = self._log.block(number) if number >= self._log.block_count else None
            self._control.check()
            block = block or self._log.block(number)
            outcome = (self._examine(block),) if block else None
        except Exception as error:
            outcome = error
        with self._moved:
            self._done[number] = outcome
            self._ended = self._ended or not isinstance(outcome, tuple)
            self._moved.notify()
