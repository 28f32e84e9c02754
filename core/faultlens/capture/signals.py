"""Passes signals on to the command, so that each reaches it exactly once.

The command shares Faultlens's process group, and so gets Ctrl-C, `kill -- -GROUP` and a scheduler's signals
directly. Passing those on would make them two, and many programs take a second one as "quit without saving". No
system call tells whom a signal was sent to, so an idle `cat` stands in the group: if it died too, the group got it.
"""

import os
import signal
import subprocess
import sys
import threading
from collections.abc import Callable
from contextlib import suppress
from queue import Empty, SimpleQueue
from typing import Self

from faultlens.suspension import deaf_to_suspension

_PASSED_ON = ("SIGHUP", "SIGINT", "SIGQUIT", "SIGTERM", "SIGUSR1", "SIGUSR2", "SIGALRM", "SIGBREAK")
_JOB_CONTROL = ("SIGTSTP", "SIGCONT", "SIGWINCH")
_WITNESS_SECONDS = 0.2
_WAKE_SECONDS = 0.2  # Python runs a handler only when its main thread wakes


class SignalForwarder:
    def __init__(self, on_resize: Callable[[], None], on_continue: Callable[[], None]) -> None:
        self._on_resize, self._on_continue = on_resize, on_continue
        self._received: SimpleQueue[int | None] = SimpleQueue()
        self._witness: subprocess.Popen[bytes] | None = None
        self.lock = threading.Lock()  # held while the witness is replaced

    def __enter__(self) -> Self:
        # What is ignored, as under nohup, stays ignored, and the command inherits that.
        numbers = [
            number for number in _numbers(*_PASSED_ON, *_JOB_CONTROL) if signal.getsignal(number) != signal.SIG_IGN
        ]
        self._previous = {number: signal.signal(number, self._receive) for number in numbers}
        self._replace_witness()
        return self

    def __exit__(self, *_exception: object) -> None:
        self._dismiss_witness()
        for number, handler in self._previous.items():
            signal.signal(number, handler)

    @property
    def witness_pid(self) -> int | None:
        return self._witness.pid if self._witness else None

    def forward_until_exit(self, process: subprocess.Popen[bytes]) -> None:
        self._while_running(process.wait, lambda number: self._forward(number, process))

    def run_interruptibly(self, work: Callable[[], object], cancel: Callable[[], None]) -> None:
        """Once the command has ended, a signal only cuts the collecting short."""

        def handle(number: int) -> None:
            if number in _numbers("SIGINT", "SIGQUIT", "SIGTERM", "SIGBREAK"):
                cancel()

        while not self._received.empty():  # these were meant for the command
            self._received.get()
        self._while_running(work, handle)

    def _while_running(self, work: Callable[[], object], handle: Callable[[int], None]) -> None:
        def run() -> None:
            try:
                work()
            finally:
                self._received.put(None)

        threading.Thread(target=run, daemon=True).start()
        while True:
            with suppress(Empty, ProcessLookupError, PermissionError):
                if (number := self._received.get(timeout=_WAKE_SECONDS)) is None:
                    return
                handle(number)

    def _receive(self, number: int, _frame: object) -> None:
        self._received.put(number)

    def _forward(self, number: int, process: subprocess.Popen[bytes]) -> None:
        if sys.platform == "win32":
            return  # the console sends Ctrl-C and Ctrl-Break to all of its processes
        if number == signal.SIGTSTP:
            process.send_signal(number)
            signal.signal(number, signal.SIG_DFL)
            signal.raise_signal(number)  # returns after `fg` or `bg`
            signal.signal(number, self._receive)
            process.send_signal(signal.SIGCONT)
        elif number == signal.SIGCONT:
            self._on_continue()
            self._on_resize()
        elif number == signal.SIGWINCH:
            # The command may have asked for the size before it was copied.
            self._on_resize()
            process.send_signal(number)
        elif not self._reached_group(number) or os.getpgid(process.pid) != os.getpgrp():
            process.send_signal(number)

    def _reached_group(self, number: int) -> bool:
        if not self._witness:
            return False
        try:
            status = self._witness.wait(_WITNESS_SECONDS)
        except subprocess.TimeoutExpired:
            return False
        self._replace_witness()
        return status == -number

    def _replace_witness(self) -> None:
        if sys.platform == "win32":
            return
        with self.lock, suppress(OSError), deaf_to_suspension():
            self._dismiss_witness()
            null = subprocess.DEVNULL
            self._witness = subprocess.Popen(["cat"], stdin=subprocess.PIPE, stdout=null, stderr=null)
            if sys.platform == "linux":
                import resource

                resource.prlimit(self._witness.pid, resource.RLIMIT_CORE, (0, 0))

    def _dismiss_witness(self) -> None:
        if witness := self._witness:
            self._witness = None
            witness.kill()
            witness.communicate()


def _numbers(*names: str) -> list[int]:
    return [getattr(signal, name) for name in names if hasattr(signal, name)]
