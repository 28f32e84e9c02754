"""One pass over a log's blocks on both cores. A thread examines the block that it read, while that is in its cache."""

from collections.abc import Callable, Generator, Iterator
from contextlib import closing
from functools import partial
from itertools import count
from typing import TypeVar

from faultlens.control import Control
from faultlens.reading.logfile import Block, LogFile
from faultlens.sharing import shared

T = TypeVar("T")

_WORTH_A_HELPER_BLOCKS = 4
_WORKING_BYTES = 16 << 20


def examined(
    log: LogFile, start: int, examine: Callable[[Block], T], control: Control, suits_two: Callable[[T], bool]
) -> Generator[T, None, None]:
    """What `examine` makes of each block from number `start` on, in order. Close it to stop early.

    A second thread joins after a few results in a row that `suits_two`, and leaves at the first that does not.
    """

    def work(number: int, block: Block | None) -> tuple[T] | None:
        control.check()
        block = block or log.block(number)
        return (examine(block),) if block else None

    def tasks(first: int) -> Iterator[Callable[[], tuple[T] | None]]:
        for number in count(first):
            # Indexing reads the blocks before too, so out of turn one would be read twice.
            yield partial(work, number, log.block(number) if number >= log.block_count else None)

    if log.size > _WORKING_BYTES:
        # Once glibc has freed a buffer this large, it reuses memory for smaller ones. Until then it maps fresh
        # pages for every block and temporary array, and the page faults cost more than a search.
        bytes(_WORKING_BYTES)
    number, streak = start, 0
    with log.kept_open():
        while True:
            two = streak >= _WORTH_A_HELPER_BLOCKS
            with closing(shared(tasks(number)) if two else (work(own, None) for own in count(number))) as outcomes:
                while two == (streak >= _WORTH_A_HELPER_BLOCKS):
                    if (outcome := next(outcomes)) is None:
                        return
                    yield outcome[0]
                    number, streak = number + 1, streak + 1 if suits_two(outcome[0]) else 0
