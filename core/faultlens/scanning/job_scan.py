"""Scans all of a job's logs, on both cores."""

import os
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from functools import partial

from faultlens.control import Control
from faultlens.reading.logfile import LARGEST_ORDINARY_BLOCK, Block
from faultlens.reading.passes import THREADS
from faultlens.scanning.groups import Groups, ScanPlan, group_lines
from faultlens.scanning.helpers import Helpers
from faultlens.scanning.hits import Hits, LogScan

PARALLEL_BYTES = 96 << 20  # below this, starting helpers costs more than they save
_SMALL_BYTES = 8 << 20
_QUIET_LINES = 200  # with an anchor, in one block


class _Grouper:
    """Hands a block to a helper unless it is likely to need little but Hyperscan, which runs without the GIL."""

    def __init__(self, plan: ScanPlan, helpers: int) -> None:
        self._here = partial(group_lines, plan)
        self.helpers = Helpers(self._here, helpers)
        self._was_quiet = True

    def __call__(self, block: Block, opening: bytes) -> Groups:
        # A helper's copy of a huge line would double the memory that it takes.
        stays = (block.plain and self._was_quiet) or len(block.data) > LARGEST_ORDINARY_BLOCK
        found = (self._here if stays else self.helpers)(block, opening)
        self._was_quiet = sum(map(len, found.lines.values())) <= _QUIET_LINES
        return found


def scan_all(scans: Sequence[LogScan], plan: ScanPlan, control: Control) -> list[Hits]:
    parallel = sum(scan.bytes_left for scan in scans) >= PARALLEL_BYTES and (os.cpu_count() or 1) > 1
    group = _Grouper(plan, THREADS if parallel else 0)
    total, done = sum(scan.log.size for scan in scans), 0
    quiet = Control(lambda _scanned, _size: control.check())
    within_file = Control(lambda scanned, _size: control.report(done + scanned, total))

    def scan_if_small(scan: LogScan) -> Hits | None:
        """Small logs are scanned whole, ahead of their turn; a large one shares its blocks between the threads."""
        return scan.run(group, quiet, parallel=False) if len(scans) > 1 and scan.log.size <= _SMALL_BYTES else None

    found = []
    with group.helpers, ThreadPoolExecutor(THREADS) as pool:
        ahead = (pool.map if parallel else map)(scan_if_small, scans)
        for scan in scans:
            found.append(next(ahead) or scan.run(group, within_file, parallel=parallel))
            done += scan.log.size
            control.report(done, total)
    return found
