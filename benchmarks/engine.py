"""Measures `faultlens analyze` and the search beside lnav and ripgrep, on logs from make_logs.py."""

import argparse
import json
import statistics
import sys
import time
from pathlib import Path

from make_logs import AWKWARD
from measuring import FAULTLENS, RUNS, Cost, cost_of, mib_with_helpers, show, warm

SEARCHES = (
    "cannot be multiplied",
    "NCCL INFO",
    r"loss=0\.99\d\d",
    "error|fatal|warning",
    "(?i)warning",
    r"rank[0-3]\].*loss=0\.9",
    r"0x7e[0-9a-f]{10}",
    r"samples/s=6\d{4}",
)


def search(path: Path, pattern: str) -> None:
    """The search as the window runs it, on a log that is already open."""
    from faultlens.control import Control
    from faultlens.job import Job
    from faultlens.viewer.matching import Query
    from faultlens.viewer.search import search_log

    with Job.open([path]) as job:
        sum(1 for _ in job.logs[0].blocks())
        started = time.perf_counter()
        found = search_log(job.logs[0], Query(pattern, True, True, False), Control())
        print(time.perf_counter() - started, len(found))


def views(path: Path) -> None:
    """The seconds of the analysis, the timeline and a curve, one after another as the window has them."""
    from faultlens.job import Job
    from faultlens.viewer.level_histogram import LevelHistogram
    from faultlens.viewer.metrics import Extraction

    with Job.open([path]) as job:
        for work in (job.analyze, LevelHistogram(job.logs[0]).run, Extraction(job.logs[0], "loss").run):
            started = time.perf_counter()
            work()
            print(time.perf_counter() - started)


def analyze(path: Path, runs: int = 3) -> Cost:
    cost = cost_of([FAULTLENS, "analyze", "--format", "json", path], runs)
    report = json.loads(cost.output)
    if report["incidents"][report.get("primary") or 0]["category"] != "shape-mismatch":
        raise SystemExit(f"the planted failure in {path} was not found")
    return cost


def measure_large_logs(folder: Path) -> None:
    """Rivals run in turns, as a shared machine's speed drifts by more than the margins."""
    for name, target in (("realistic", 3), ("one-run", 3), ("plain", 4), ("storm", 2.5)):
        warm(path := folder / f"{name}.log")
        rounds = [
            (
                analyze(path, runs=1),
                cost_of(["lnav", "-n", "-c", ":filter-in cannot be multiplied", path], runs=1),
            )
            for _ in range(RUNS)
        ]
        cost, lnav = (sorted(column)[RUNS // 2] for column in zip(*rounds, strict=True))
        show(
            f"{name}: lnav's time over ours",
            lnav.seconds / cost.seconds,
            target,
            f"{lnav.seconds:.1f} s, {cost.seconds:.2f} s",
            True,
        )
        show(f"{name}: peak memory, MiB", mib_with_helpers([FAULTLENS, "analyze", "--format", "json", path]), 200)
        turns = [
            map(float, cost_of([sys.executable, __file__, "--views", path], 1).output.split()) for _ in range(RUNS)
        ]
        analysis, timeline, curve = map(statistics.median, zip(*turns, strict=True))
        for view, seconds in (("the timeline", timeline), ("a curve", curve)):
            show(f"{name}: {view} over the analysis", seconds / analysis, 2, f"{seconds:.2f} s, {analysis:.2f} s")
    for name in AWKWARD:
        warm(path := folder / f"{name}.log")
        warm(folder / "plain.log")
        cost, plain = analyze(path, runs=1), analyze(folder / "plain.log", runs=1)
        print(f"{name}: {cost.seconds / plain.seconds:.1f} times the plain log's time, {cost.mib:.0f} MiB", flush=True)


def measure_ranks(folder: Path) -> None:
    warm(*(folder / "ranks").iterdir())
    warm(folder / "plain.log")
    turns = [(analyze(folder / "ranks", runs=1), analyze(folder / "plain.log", runs=1)) for _ in range(5)]
    ranks = turns[0][0]
    show(
        "1,024 ranks of 1 MiB over 1 GiB",
        statistics.median(many.seconds / one.seconds for many, one in turns),
        3,
        f"{ranks.seconds:.2f} s, {ranks.mib:.0f} MiB",
    )


def measure_stacks(folder: Path) -> None:
    frames, threads = (cost_of([FAULTLENS, "analyze", folder / f"{name}.log"]) for name in ("frames", "threads"))
    if not all("SIGSEGV" in cost.output for cost in (frames, threads)):
        raise SystemExit("the crash above a large stack was not found")
    show("a stack of 100,000 frames, seconds", frames.seconds, 4)
    show("5,000 threads of bt full, seconds", threads.seconds, 6)
    show("5,000 threads of bt full, MiB", threads.mib, 300)


def measure_searches(folder: Path) -> None:
    warm(folder / "plain.log")
    for pattern in SEARCHES:
        commands = ["rg", "--count"], [sys.executable, __file__, "--search"]
        runs = [[cost_of([*command, pattern, folder / "plain.log"], 1) for command in commands] for _ in range(5)]
        ripgrep = sorted(theirs for theirs, _ in runs)[2]
        printed = (own.output.split() for _, own in runs)
        seconds, count = sorted((float(seconds), int(count)) for seconds, count in printed)[2]
        if count != int(ripgrep.output or 0):
            raise SystemExit(f"{pattern}: {count} lines, and ripgrep finds {ripgrep.output}")
        show(
            f"search {pattern}: over ripgrep", seconds / ripgrep.seconds, 6, f"{seconds:.2f} s, {ripgrep.seconds:.2f} s"
        )


def measure_huge_log(folder: Path) -> None:
    if (path := folder / "huge.log").exists():
        warm(path)
        huge = analyze(path, runs=1)
        warm(folder / "plain.log")
        plain = analyze(folder / "plain.log")
        show("10 GiB over 1 GiB: time", huge.seconds / plain.seconds, 11, f"{huge.seconds:.1f} s")
        show("10 GiB over 1 GiB: memory", huge.mib / plain.mib, 2, f"{huge.mib:.0f} MiB")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("path", type=Path, help="the folder that make_logs.py wrote")
    parser.add_argument("--views", action="store_true", help=argparse.SUPPRESS)
    parser.add_argument("--search", help=argparse.SUPPRESS)
    arguments = parser.parse_args()
    if arguments.views:
        views(arguments.path)
    elif arguments.search:
        search(arguments.path, arguments.search)
    else:
        for measure in (measure_large_logs, measure_ranks, measure_stacks, measure_searches, measure_huge_log):
            measure(arguments.path)


if __name__ == "__main__":
    main()
