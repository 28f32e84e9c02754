"""Runs a scan's work in other processes. About half of it holds the GIL, so a second thread alone gains little."""

import os
import pickle
import subprocess
import sys
from collections import deque
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import IO, Any, Generic, Self, TypeVar, cast

from faultlens.suspension import deaf_to_suspension

T = TypeVar("T")
Process = subprocess.Popen[bytes]

BUNDLE_FLAG = "--scan-helper"
# What starts a helper. A bundle sets its own, and a program that only embeds Python has none.
command: list[str] | None = None
if Path(sys.executable or "").name.lower().startswith("python"):
    # Neither the current folder, which may be a stranger's logs, nor a site's start-up code, which may print.
    command = [sys.executable, "-P", "-S", "-m", "faultlens.scanning.helpers"]

_PIPE_BYTES = 1 << 20
# Or glibc gives each block's memory back to the kernel, and a tenth of the time goes to faulting it in again.
_ALLOCATOR = {"MALLOC_TRIM_THRESHOLD_": str(32 << 20), "MALLOC_MMAP_THRESHOLD_": str(16 << 20)}
_STARTS_NO_CONSOLE = getattr(subprocess, "CREATE_NO_WINDOW", 0)


class Helpers(Generic[T]):
    """Several threads may call it. Each call runs `function` in an idle helper, or else on the calling thread.

    `multiprocessing` would run the main module of a program that imports Faultlens again, or fork a window's threads.
    """

    def __init__(self, function: Callable[..., T], most: int) -> None:
        self._function = function
        self._started: list[Process] = []
        self._idle = deque[Process | None]([None] * most)  # None stands for one that has not been needed yet

    def __call__(self, *arguments: object) -> T:
        # None may be idle, and one that fails is not used again. If the function raised there, it will raise here too.
        with suppress(Exception):
            process = self._idle.pop() or self._start()
            _send(arguments, process.stdin)
            result: T = pickle.load(cast(IO[bytes], process.stdout))
            self._idle.append(process)
            return result
        return self._function(*arguments)

    def _start(self) -> Process:
        if command is None:
            raise OSError("no program to start")
        with deaf_to_suspension():
            process = subprocess.Popen(
                command,
                stdin=subprocess.PIPE,
                stdout=subprocess.PIPE,
                stderr=subprocess.DEVNULL,
                env=os.environ | _ALLOCATOR | {"PYTHONPATH": os.pathsep.join(filter(None, sys.path))},
                pipesize=_PIPE_BYTES,
                creationflags=_STARTS_NO_CONSOLE,
            )
        self._started.append(process)
        _send(self._function, process.stdin)
        return process

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_exception: object) -> None:
        for process in self._started:
            process.kill()
            with suppress(OSError), process:  # closes its pipes, and waits
                pass


def _send(value: object, pipe: Any) -> None:
    pickle.dump(value, pipe, pickle.HIGHEST_PROTOCOL)
    pipe.flush()


def serve() -> None:
    """A helper's whole life. It ends when its input does, so it never outlives the analysis."""
    # A bundle without a console has no `sys.stdin`, and would show an error in a dialog and wait. The caller meets
    # any error again when it does the work itself.
    with suppress(Exception), open(0, "rb") as requests, open(1, "wb") as answers:
        function = pickle.load(requests)
        while True:
            _send(function(*pickle.load(requests)), answers)


if __name__ == "__main__":
    serve()
