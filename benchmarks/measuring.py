"""Times a command and reads its peak memory, and prints figures beside their targets."""

import os
import statistics
import subprocess
import sys
import time
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

import psutil

FAULTLENS = str(Path(sys.executable).with_name("faultlens"))
RUNS = 3

# As a user has it: compiled bytecode is kept.
ENVIRONMENT = {name: value for name, value in os.environ.items() if name != "PYTHONDONTWRITEBYTECODE"}


class Cost(NamedTuple):
    seconds: float
    mib: float
    output: str


def run_once(command: Sequence[object], **variables: str) -> Cost:
    started = time.perf_counter()
    with subprocess.Popen(list(map(str, command)), stdout=subprocess.PIPE, env=ENVIRONMENT | variables) as process:
        assert process.stdout
        output = process.stdout.read().decode("utf-8", "replace")
        _, status, usage = os.wait4(process.pid, 0)
        process.returncode = os.waitstatus_to_exitcode(status)
    if process.returncode not in (0, 1):  # ripgrep exits 1 when nothing matches
        raise SystemExit(f"{command} exited with {process.returncode}")
    return Cost(time.perf_counter() - started, usage.ru_maxrss / 1024, output)


def cost_of(command: Sequence[object], runs: int = RUNS) -> Cost:
    """The median time and the highest memory, with the input already in the page cache."""
    costs = [run_once(command) for _ in range(runs)]
    return Cost(statistics.median(cost.seconds for cost in costs), max(cost.mib for cost in costs), costs[0].output)


def mib_with_helpers(command: Sequence[object]) -> float:
    """The peaks of a command and of the processes that it starts, added up. Watching costs time, so it is not timed."""
    peaks: dict[int, int] = {}
    with psutil.Popen(list(map(str, command)), stdout=subprocess.DEVNULL, env=ENVIRONMENT) as process:
        while process.poll() is None:
            with suppress(psutil.NoSuchProcess):
                for member in (process, *process.children()):
                    if member is process or member.cmdline() != process.cmdline():  # or it still shares all its memory
                        peaks[member.pid] = max(peaks.get(member.pid, 0), member.memory_info().rss)
            time.sleep(0.02)
    return sum(peaks.values()) / (1 << 20)


def warm(*paths: Path) -> None:
    for path in paths:
        with path.open("rb", buffering=0) as stream:
            while stream.read(1 << 24):
                pass


def show(measure: str, value: float, target: float, detail: str = "", at_least: bool = False) -> None:
    met = value >= target if at_least else value <= target
    goal = f"{'>=' if at_least else '<='} {target:g}"
    print(f"{measure:<52} {value:8.2f}  {goal:<7} {'met   ' if met else 'MISSED'}  {detail}", flush=True)
