"""Runs a local debugging tool: no shell, no symbol servers, a time limit, and cancellable."""

import os
import subprocess
import tempfile
import time
from collections.abc import Sequence
from dataclasses import dataclass

from faultlens.control import Control
from faultlens.suspension import deaf_to_suspension

_POLL_SECONDS = 0.05


@dataclass(frozen=True, slots=True)
class Finished:
    output: str  # standard output and error together
    status: int | None  # None when it was stopped at the time limit


def run(command: Sequence[str], control: Control, seconds: float, text: str = "") -> Finished:
    """Raises `OSError` if the program cannot start, and `Cancelled`."""
    control.check()
    environment = {name: value for name, value in os.environ.items() if name != "LLVM_SYMBOLIZER_OPTS"}
    environment |= {"DEBUGINFOD_URLS": "", "LC_ALL": "C.UTF-8"}
    deadline = time.monotonic() + seconds
    # Files rather than pipes, so that nothing blocks while this thread watches the clock.
    with tempfile.TemporaryFile() as given, tempfile.TemporaryFile() as printed:
        given.write(text.encode())
        given.seek(0)
        with deaf_to_suspension():
            process = subprocess.Popen(command, stdin=given, stdout=printed, stderr=subprocess.STDOUT, env=environment)
        status = None
        try:
            while status is None and time.monotonic() < deadline:
                try:
                    status = process.wait(_POLL_SECONDS)
                except subprocess.TimeoutExpired:
                    control.check()
        finally:
            process.kill()
            process.wait()
        printed.seek(0)
        return Finished(printed.read().decode("utf-8", "replace"), status)
