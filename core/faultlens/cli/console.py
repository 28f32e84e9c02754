"""The standard streams, and what goes to them beside a report: errors, progress and the choice of colour."""

import io
import os
import shutil
import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager
from typing import TextIO

from faultlens.control import Control
from faultlens.i18n import _
from faultlens.knowledge.sizes import format_size
from faultlens.reports.terminal import inert

_NARROWEST = 40
_QUIET_SECONDS = 0.7
_REDRAW_SECONDS = 0.1
_VIRTUAL_TERMINAL_PROCESSING = 4


def prepare_streams() -> None:
    if (original := sys.__stdout__) and isinstance(original.buffer, io.FileIO) and sys.stdout is original:
        # With PYTHONUNBUFFERED, Python ignores a partial write, so a full disk would cut a report short unnoticed.
        sys.stdout = os.fdopen(original.fileno(), "w", buffering=1, encoding="utf-8", closefd=False)
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding="utf-8", errors="backslashreplace")


def discard(stream: TextIO | None) -> None:
    """Points a stream that failed at the null device, or Python would fail again when it flushes at exit."""
    if stream:
        os.dup2(os.open(os.devnull, os.O_WRONLY), stream.fileno())


def complain(message: object) -> None:
    try:
        if sys.stderr:  # or print would fall back to standard output
            print(f"faultlens: {inert(str(message))}", file=sys.stderr)
    except OSError:  # standard error is on the full disk too, so only the exit status can tell
        discard(sys.stderr)


def wants_colour(stream: TextIO) -> bool:
    wanted = stream.isatty() and not os.environ.get("NO_COLOR") and os.environ.get("TERM") != "dumb"
    return wanted and _enable_escape_codes(stream)


def _enable_escape_codes(stream: TextIO) -> bool:
    """A Windows console prints them as text until it is asked not to."""
    if sys.platform != "win32":
        return True
    import ctypes
    import msvcrt

    kernel, mode = ctypes.windll.kernel32, ctypes.c_ulong()
    console = ctypes.c_void_p(msvcrt.get_osfhandle(stream.fileno()))
    is_console = kernel.GetConsoleMode(console, ctypes.byref(mode))
    return bool(is_console and kernel.SetConsoleMode(console, mode.value | _VIRTUAL_TERMINAL_PROCESSING))


def report_width(stream: TextIO, widest: int) -> int:
    columns = shutil.get_terminal_size().columns if stream.isatty() else widest
    return max(min(columns, widest), _NARROWEST)


def show_preparing(preparing: bool) -> None:
    """Explains the wait for an empty cache on standard error, if that is a terminal, and wipes the line afterwards."""
    if sys.stderr and sys.stderr.isatty():
        text = _("Preparing the signatures for first use…")
        print(f"\r{text if preparing else ' ' * len(text.encode())}\r", end="", file=sys.stderr, flush=True)


@contextmanager
def progress() -> Iterator[Control]:
    """Shows long work on standard error, if that is a terminal, and wipes the line afterwards."""
    due = time.monotonic() + _QUIET_SECONDS
    width = 0

    def show(done: int, total: int) -> None:
        nonlocal due, width
        # The diagnosis after the scan reports no progress, so the last figure must not stay on show.
        is_read = bool(width) and done == total
        if (now := time.monotonic()) >= due or is_read:
            amount = f"{100 * done // total}% / {format_size(total)}" if total else format_size(done)
            text = _("Analyzing…") if done == total else _("Reading: {amount}", amount=amount)
            due, width = now + _REDRAW_SECONDS, max(width, len(text.encode()))
            print(f"\r{text:<{width}}", end="", file=sys.stderr, flush=True)

    try:
        yield Control(show if sys.stderr.isatty() else None)
    finally:
        if width:
            print(f"\r{'':<{2 * width}}\r", end="", file=sys.stderr, flush=True)
