"""The line that a terminal shows during a long analysis."""

import sys

import pytest

from faultlens.cli import console


@pytest.fixture
def shown(monkeypatch, capsys):
    def report(*steps):
        monkeypatch.setattr(sys.stderr, "isatty", lambda: True)
        with console.progress() as control:
            for done in steps:
                control.report(done, 1 << 30)
        return [text for line in capsys.readouterr().err.split("\r") if (text := line.strip())]

    return report


def test_the_last_figure_gives_way_at_once_when_all_is_read(shown, monkeypatch):
    monkeypatch.setattr(console, "_QUIET_SECONDS", 0)
    monkeypatch.setattr(console, "_REDRAW_SECONDS", 3600)
    reading, analyzing = shown(1 << 29, 3 << 28, 1 << 30)
    assert reading.startswith("Reading: 50%") and analyzing == "Analyzing…"


def test_quick_work_shows_nothing(shown, monkeypatch):
    monkeypatch.setattr(console, "_QUIET_SECONDS", 3600)
    assert shown(1 << 29, 1 << 30) == []
