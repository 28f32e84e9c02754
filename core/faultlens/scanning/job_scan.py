"""Scans all of a job's logs, on both cores."""

import os
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from functools import partial

from faultlens.control import Control
from faultlens.reading.logfile import LARGEST_ORDINARY_BLOCK, Block
from faultlens.reading.passes import THREADS
from faultlens.scanning.groups import Groups, group_lines
from faultlens.scanning.helpers import Helpers
from faultlens.scanning.hits import Hits, LogScan
from faultlens.scanning.scanner import Scanner

WORTH_HELPERS_BYTES = 96 << 20  # below this, starting them costs more than they save
_SMALL_BYTES = 8 << 20


def scan_all(scans: Sequence[LogScan], scanner: Scanner, countable: frozenset[int], control: Control) -> list[Hits]:
    here = partial(group_lines, scanner, countable)
    # Threads alone would only pass the GIL back and forth at each of Hyperscan's reports.
    parallel = sum(scan.bytes_left for scan in scans) >= WORTH_HELPERS_BYTES and (os.cpu_count() or 1) > 1
    total, done = sum(scan.log.size for scan in scans), 0
    quiet = Control(lambda _scanned, _size: control.check())
    within_file = Control(lambda scanned, _size: control.report(done + scanned, total))

    def group(block: Block, opening: bytes) -> Groups:
        """A helper's copy of a huge line would double the memory that it takes."""
        return (helpers if len(block.data) <= LARGEST_ORDINARY_BLOCK else here)(block, opening)

    def scan_if_small(scan: LogScan) -> Hits | None:
        """Small logs are scanned whole, ahead of their turn; a large one shares its blocks between the threads."""
        return scan.run(group, quiet, parallel=False) if len(scans) > 1 and scan.log.size <= _SMALL_BYTES else None

    found = []
    with Helpers(here, THREADS if parallel else 0) as helpers, ThreadPoolExecutor(THREADS) as pool:
        ahead = (pool.map if parallel else map)(scan_if_small, scans)
        for scan in scans:
            found.append(next(ahead) or scan.run(group, within_file, parallel=parallel))
            done += scan.log.size
            control.report(done, total)
    return found
