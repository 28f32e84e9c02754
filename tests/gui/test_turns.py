import shiboken6
from PySide6.QtCore import QCoreApplication, QEvent, QObject, Qt, QTimer

from faultlens_gui import turns


def test_steps_keep_their_order_and_other_events_come_between(qtbot):
    owner, done = QObject(), []

    def steps():
        QTimer.singleShot(0, lambda: done.append("event"))
        yield done.append("one")
        yield done.append("two")

    turns.in_steps(owner, steps())
    turns.later(owner, lambda: done.append("last"))
    turns.later(owner, lambda: done.append("urgent"), first=True)
    qtbot.waitUntil(lambda: not turns.has_steps_left())
    assert done == ["urgent", "one", "event", "two", "last"]


def test_a_deleted_owner_or_an_error_costs_only_its_own_steps(qtbot):
    gone, owner, done = QObject(), QObject(), []
    turns.later(gone, lambda: done.append("gone"))
    turns.later(owner, lambda: 1 / 0)
    turns.later(owner, lambda: done.append("kept"))
    shiboken6.delete(gone)
    with qtbot.captureExceptions() as errors:
        qtbot.waitUntil(lambda: not turns.has_steps_left())
    assert done == ["kept"]
    assert [kind for kind, _, _ in errors] == [ZeroDivisionError]


def test_a_turn_lasts_through_the_paint_after_it_and_steps_go_on_when_every_turn_is_long(qtbot, monkeypatch):
    monkeypatch.setattr(turns, "_LONG_TURN_SECONDS", -1)
    seen = []

    class Painted(QObject):
        def event(self, event):
            seen.append(turns.turn_seconds() > 0)
            return True

    owner, painted = QObject(), Painted()
    paint = QEvent(QEvent.Type.UpdateRequest)
    turns.later(owner, lambda: QCoreApplication.postEvent(painted, paint, Qt.EventPriority.LowEventPriority.value))
    qtbot.waitUntil(lambda: bool(seen) and not turns.turn_seconds())
    assert seen == [True]
