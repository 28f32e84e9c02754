"""Starts programs safely while the user may press Ctrl-Z."""

import signal
import sys
from collections.abc import Iterator
from contextlib import contextmanager


@contextmanager
def deaf_to_suspension() -> Iterator[None]:
    """Programs started meanwhile ignore Ctrl-Z.

    One that it stopped between vfork and exec would hold this process for ever, neither running nor stopped.
    """
    if sys.platform == "win32":
        yield
        return
    mask = signal.pthread_sigmask(signal.SIG_BLOCK, [signal.SIGTSTP])
    try:
        yield
    finally:
        signal.pthread_sigmask(signal.SIG_SETMASK, mask)
