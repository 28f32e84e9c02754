"""Keeps each turn of the event loop short: long work comes in steps, and workers stand back while the window works."""

import sys
import threading
import time
from collections import deque
from collections.abc import Callable, Iterator
from functools import cache

from PySide6.QtCore import QObject, Qt, QTimer
from shiboken6 import isValid

_GAP_MILLISECONDS = 3  # in which input is handled
_LONG_TURN_SECONDS = 0.006
_LONGEST_PAUSE_SECONDS = 0.1
# How long a thread waits for Python's lock before demanding it; 5 ms by default. A worker in the middle of an
# import cannot stand back, and one paint takes the lock from it hundreds of times.
_SWITCH_SECONDS_IN_TURN, _SWITCH_SECONDS = 0.00002, 0.0005

_steps: deque[tuple[QObject, Iterator[object]]] = deque()
_window_idle = threading.Event()
_window_idle.set()
_paused_at = 0.0
_stood_back = False


def in_steps(owner: QObject, steps: Iterator[object], *, first: bool = False) -> None:
    """Run a generator, one step a turn, after those that came before it. It is dropped when `owner` is deleted."""
    (_steps.appendleft if first else _steps.append)((owner, steps))
    if not _timer().isActive():
        _timer().start()


def later(owner: QObject, action: Callable[[], object], *, first: bool = False) -> None:
    """Call `action` in a turn of its own."""
    in_steps(owner, (step() for step in [action]), first=first)


def has_steps_left() -> bool:
    return bool(_steps)


def pause_workers() -> None:
    """Until the UI thread has finished what it is doing."""
    global _paused_at
    if _window_idle.is_set():
        _paused_at = time.monotonic()
        _window_idle.clear()
        sys.setswitchinterval(_SWITCH_SECONDS_IN_TURN)
        _end_of_turn().start()


def turn_seconds() -> float:
    """How long the UI thread has been busy, counted from `pause_workers`."""
    return 0 if _window_idle.is_set() else time.monotonic() - _paused_at


def turn_is_long() -> bool:
    return turn_seconds() > _LONG_TURN_SECONDS


def give_way() -> None:
    """For workers to call between pieces of work."""
    if not _window_idle.is_set() and threading.current_thread() is not threading.main_thread():
        _window_idle.wait(_paused_at + _LONGEST_PAUSE_SECONDS - time.monotonic())


@cache
def _timer() -> QTimer:
    timer = QTimer(singleShot=True, interval=_GAP_MILLISECONDS, timerType=Qt.TimerType.PreciseTimer)
    timer.timeout.connect(_take_step)
    return timer


@cache
def _end_of_turn() -> QTimer:
    """Not `singleShot(0)`, which is a posted event and would come before the paint that ends the turn."""
    timer = QTimer(singleShot=True, interval=0)
    timer.timeout.connect(_resume_workers)
    return timer


def _resume_workers() -> None:
    sys.setswitchinterval(_SWITCH_SECONDS)
    _window_idle.set()


def _take_step() -> None:
    global _stood_back
    # Never twice in a row, or nonstop painting would starve the steps.
    if _stood_back := turn_is_long() and not _stood_back:
        _timer().start()
        return
    pause_workers()
    try:
        while _steps:
            owner, steps = entry = _steps[0]
            if isValid(owner) and next(steps, _steps) is not _steps:
                break
            _steps.remove(entry)
    finally:
        if _steps:
            _timer().start()
