"""Cues only spare searches: each run is told as it would be without them."""

import pytest

from faultlens import pipeline
from faultlens.events.catalog import catalog_for
from faultlens.events.parsed_log import ParsedLog
from faultlens.job import Job
from faultlens.knowledge.cues import cues
from faultlens.knowledge.loading import load_knowledge
from faultlens.patterns import occurs_in_lines
from faultlens.reading.cleaning import clean
from faultlens.reading.logfile import Block, LogFile
from faultlens.scanning.groups import ScanPlan, group_lines

MATCHES = [
    "Worker group FAILED. 2/3 attempts left; will restart worker group",
    "nohup: ignoring input",
    "usage: train.py [-h] [--lr LR]",
    "🚀🚀🚀🚀🚀🚀🚀🚀 Starting training",
    "OK",
    "=== 12 passed, 1 skipped in 3.1s ===",
    "进程已结束，退出代码为 0",
    "Done",
    "lm loss: INF",
    "loss=nan",
    "(base) me@node1:~/work$ python train.py",
    r"PS C:\work> python train.py",
    "$ ",
]
FORMS = {
    "as printed": "{}",
    "coloured": "\x1b[1m{}\x1b[0m",
    "a redraw": " 10%|#   | 1/10\r{}\r",
    "Docker's": '{{"log":"{}\\n","stream":"stdout"}}',
}


def test_the_samples_cover_every_cue():
    assert all(occurs_in_lines(pattern, "\n".join(MATCHES).encode()) for pattern in cues())


@pytest.mark.parametrize("form", FORMS)
@pytest.mark.parametrize("text", MATCHES)
def test_a_line_that_matches_lies_in_a_stretch_of_its_cue(text, form):
    catalog = catalog_for(load_knowledge())
    plan = ScanPlan(catalog.scanner, catalog.countable, catalog.scanner_with_cues)
    line = FORMS[form].format(text.replace("\\", "\\\\") if form == "Docker's" else text).encode()
    wanted = {number for number, pattern in enumerate(cues()) if occurs_in_lines(pattern, clean(line))}
    assert wanted
    for before, after in ((0, 1), (1, 0), (3000, 3000)):
        data = b"\n".join([b"a first message"] * before + [line] + [b"a first message"] * after)
        found = group_lines(plan, Block(0, 1, before + 1 + after, data), b"a first message")
        assert not found.unsearched and set(found.cues) == wanted
        assert all([first for first, _last in spans] == [before + 1] for spans in found.cues.values())


def run(ending, steps=400, last_loss="0.5"):
    losses = "".join(f"step {n} loss={last_loss if n > steps - 9 else 1 / (n + 1)}\n" for n in range(steps))
    return f"Preparing the environment\nLoading the data set\n{losses}{ending}"


@pytest.mark.parametrize("block_bytes", [3000, 1 << 20], ids=["most blocks without cues", "all with them"])
def test_runs_are_the_same_with_and_without_cues(tmp_path, monkeypatch, block_bytes):
    path = tmp_path / "runs.log"
    shell = "me@node1:~$ python other.py\nFree text\nDone.\n"
    path.write_text(run("Training finished\n") + run("", 3000) + run("", last_loss="nan") + run(f"Done\n{shell}"))

    def analyze():
        with Job.open([path]) as job:
            job.logs[0] = LogFile(path.name, path, block_bytes=block_bytes)
            return job.analyze()

    monkeypatch.setattr(pipeline, "CUED_BYTES", 0)
    cued = analyze()
    assert [found.outcome for found in cued.runs] == ["finished", "unfinished", "failed", "finished", "finished"]
    monkeypatch.setattr(ParsedLog, "may_hold", lambda _self, _pattern, first, last: [(first, last)])
    assert analyze() == cued


def test_only_the_stretches_of_a_cue_are_worth_searching():
    log = ParsedLog(0, None, None, {}, False, [], cues={"done": [(5, 9), (10, 12), (20, 30), (50, 60)]})
    assert log.may_hold("done", 7, 25) == [(7, 12), (20, 25)]
    assert log.may_hold("done", 31, 49) == []
    assert log.may_hold("no cue", 31, 49) == [(31, 49)]
