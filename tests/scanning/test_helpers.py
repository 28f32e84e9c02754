"""Helper processes change nothing but the time, whatever happens to them."""

import os
import subprocess
import sys
import time
from contextlib import suppress

import psutil
import pytest

from faultlens.control import Control
from faultlens.errors import Cancelled
from faultlens.job import Job
from faultlens.reading.logfile import LogFile
from faultlens.scanning import helpers, job_scan
from faultlens.scanning.helpers import Helpers

STEP = "\x1b[32mINFO\x1b[0m 第 {} 步 loss=0.5, and float64 is not supported\n"
FAILURE = 'Traceback (most recent call last):\n  File "t.py", line 9, in <module>\n    step()\nRuntimeError: mat1 and mat2 shapes cannot be multiplied (2x3 and 4x5)\n'


@pytest.fixture
def started(monkeypatch):
    """The helpers that a job of any size starts."""
    processes, start = [], Helpers._start
    monkeypatch.setattr(Helpers, "_start", lambda self: processes.append(start(self)) or processes[-1])
    monkeypatch.setattr(os, "cpu_count", lambda: 2)
    return processes


def analyze(path, control=None):
    with Job.open([path]) as job:
        job.logs[0] = LogFile(path.name, path, block_bytes=8192)
        return job.analyze(control=control)


@pytest.fixture
def log(tmp_path):
    path = tmp_path / "run.log"
    path.write_text("".join(map(STEP.format, range(3000))) + FAILURE, encoding="utf-8")
    return path


def test_helpers_find_what_one_process_does_and_are_gone_afterwards(log, started, monkeypatch):
    alone = analyze(log)
    assert alone.incidents[0].evidence[0].line == 3004 and not started
    monkeypatch.setattr(job_scan, "PARALLEL_BYTES", 0)
    answers, load = [], helpers.pickle.load
    monkeypatch.setattr(helpers.pickle, "load", lambda pipe: answers.append(load(pipe)) or answers[-1])
    assert analyze(log) == alone
    assert len(answers) > 10 and all(process.returncode is not None for process in started)


def test_a_quiet_plain_log_starts_none(tmp_path, started, monkeypatch):
    monkeypatch.setattr(job_scan, "PARALLEL_BYTES", 0)
    (path := tmp_path / "run.log").write_text("".join(f"step {n} loss=0.5\n" for n in range(3000)) + FAILURE)
    assert analyze(path).incidents and not started


def test_cancelling_ends_them(log, started, monkeypatch):
    monkeypatch.setattr(job_scan, "PARALLEL_BYTES", 0)
    control = Control(lambda done, _total: done and control.cancel())
    with pytest.raises(Cancelled):
        analyze(log, control)
    assert started and all(process.returncode is not None for process in started)


def test_the_caller_takes_over_from_a_helper_that_was_killed():
    with Helpers(os.getpid, 1) as pid:
        helper = pid()
        assert pid() == helper != os.getpid()
        psutil.Process(helper).kill()
        assert pid() == pid() == os.getpid()


@pytest.mark.parametrize("command", [None, ["no-such-program"], [sys.executable, "-c", "print('hello')"]])
def test_the_caller_does_the_work_where_no_helper_can(monkeypatch, command):
    monkeypatch.setattr(helpers, "command", command)
    with Helpers(os.getpid, 1) as pid:
        assert pid() == os.getpid()


def test_an_error_is_raised_in_the_caller():
    with Helpers(int, 1) as parse, pytest.raises(ValueError, match="'x'"):
        parse("x")


def test_a_helper_runs_neither_the_caller_s_script_nor_modules_in_the_logs_folder(tmp_path):
    (logs := tmp_path / "logs").mkdir()
    (logs / "pickle.py").write_text("raise SystemExit")
    (script := tmp_path / "script.py").write_text(
        "import os\nfrom faultlens.scanning.helpers import Helpers\n"
        "with Helpers(os.getpid, 1) as pid:\n    print(pid() != os.getpid(), file=open('said', 'a'))\n"
    )
    subprocess.run([sys.executable, script], cwd=logs, check=True)
    assert (logs / "said").read_text() == "True\n"


def test_a_site_s_banner_does_not_disturb_a_helper(tmp_path, monkeypatch):
    (tmp_path / "sitecustomize.py").write_text("print('Welcome to the cluster', flush=True)")
    monkeypatch.syspath_prepend(tmp_path)
    with Helpers(os.getpid, 1) as pid:
        assert pid() != os.getpid()


def test_a_helper_ends_with_a_caller_that_is_killed():
    code = "import os; from faultlens.scanning.helpers import *; h = Helpers(os.getpid, 1); print(h(), flush=True); input()"
    with subprocess.Popen([sys.executable, "-c", code], stdin=subprocess.PIPE, stdout=subprocess.PIPE) as caller:
        helper = psutil.Process(int(caller.stdout.readline()))
        assert helper.pid != caller.pid
        caller.kill()
    deadline = time.monotonic() + 60
    with suppress(psutil.NoSuchProcess):  # in a container, nothing may reap it
        while helper.status() != psutil.STATUS_ZOMBIE:
            assert time.monotonic() < deadline
            time.sleep(0.02)
