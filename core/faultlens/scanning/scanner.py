"""Finds all anchors in a text with one Hyperscan pass."""

import platform
import re
import threading
from collections import defaultdict
from collections.abc import Sequence
from typing import Any, NamedTuple

import hyperscan

from faultlens.cache import cached
from faultlens.reading.escapes import pieces
from faultlens.slow_builds import slow_build

Span = tuple[int, int]


class Needle(NamedTuple):
    text: bytes
    literal: bool
    caseless: bool

    @property
    def exact(self) -> bool:
        """A plain search of the bytes finds it."""
        return self.literal and not self.caseless


class Scanner:
    """An exact needle is reported only at its first place: each report is a Python call, and a storm has millions.

    So is a cue, which is a regular expression. Cues are numbered after the needles.
    """

    def __init__(self, needles: Sequence[Needle], cues: Sequence[str] = ()) -> None:
        self.needles, self._cues = needles, cues
        self._local = threading.local()
        key = [repr((needles, cues, self._flags())).encode(), _engine().encode()]
        kind = "cues" if cues else "patterns"
        try:
            self._database = hyperscan.loadb(cached(kind, key, self._compile), hyperscan.HS_MODE_BLOCK)
            self._scratch()
        except hyperscan.error:  # Hyperscan refuses a database that this processor or version cannot run
            self._database = hyperscan.loadb(self._compile(), hyperscan.HS_MODE_BLOCK)

    def __getstate__(self) -> tuple[Sequence[Needle], Sequence[str], bytes]:
        return self.needles, self._cues, hyperscan.dumpb(self._database)

    def __setstate__(self, state: tuple[Sequence[Needle], Sequence[str], bytes]) -> None:
        self.needles, self._cues, database = state
        self._local = threading.local()
        self._database = hyperscan.loadb(database, hyperscan.HS_MODE_BLOCK)

    def scan(self, data: bytes) -> list[tuple[int, int]]:
        """Each needle found, with the offset at which it ends."""
        found: list[tuple[int, int]] = []

        def report(needle: int, _start: int, end: int, _flags: int, _context: object) -> None:
            found.append((needle, end))

        if data:
            self._database.scan(data, match_event_handler=report, scratch=self._scratch())
        return found

    def scan_block(self, data: bytes) -> tuple[dict[int, list[Span]], dict[int, list[Span]]]:
        """For each needle and each cue found: where it ends, and where the piece of the block that holds it ends.

        Most needles occur in few pieces, so the search for an exact needle's other places can skip the rest.
        """
        found: defaultdict[int, list[Span]] = defaultdict(list)
        start = stop = 0
        scratch = self._scratch()

        def report(needle: int, _start: int, end: int, _flags: int, _context: object) -> None:
            found[needle].append((start + end, stop))

        for piece in pieces(data, b"\n"):
            start, stop = stop, stop + len(piece)
            self._database.scan(piece, match_event_handler=report, scratch=scratch)
        first_cue = len(self.needles)
        return found, {number - first_cue: found.pop(number) for number in list(found) if number >= first_cue}

    def _scratch(self) -> Any:
        if not hasattr(self._local, "scratch"):
            self._local.scratch = hyperscan.Scratch(self._database)
        return self._local.scratch

    def _flags(self) -> list[int]:
        once, caseless = hyperscan.HS_FLAG_SINGLEMATCH, hyperscan.HS_FLAG_CASELESS
        flags = [once * needle.exact | caseless * needle.caseless for needle in self.needles]
        return flags + [once | hyperscan.HS_FLAG_UTF8] * len(self._cues)

    def _compile(self) -> bytes:
        database = hyperscan.Database(mode=hyperscan.HS_MODE_BLOCK)
        expressions = [_escape(needle.text) if needle.literal else needle.text for needle in self.needles]
        expressions += map(str.encode, self._cues)
        with slow_build():
            database.compile(expressions=expressions, ids=list(range(len(expressions))), flags=self._flags())
        return bytes(hyperscan.dumpb(database))


def _escape(literal: bytes) -> bytes:
    return re.sub(rb"[^A-Za-z0-9]", lambda match: b"\\x%02x" % match[0][0], literal)


def _engine() -> str:
    """Hyperscan's version, and the instructions that it compiles for here. A database suits any machine that agrees."""
    probe = hyperscan.Database(mode=hyperscan.HS_MODE_BLOCK)
    probe.compile(expressions=[b"a"])
    return repr((vars(hyperscan)["__version__"], platform.machine(), probe.info()))
