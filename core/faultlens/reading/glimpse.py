"""A job's first lines, for the time that unpacking or listing all of it takes."""

from collections.abc import Iterable
from contextlib import closing
from typing import NamedTuple

from faultlens.control import Control
from faultlens.reading.cleaning import clean_text
from faultlens.reading.encodings import Decoder, is_wide
from faultlens.reading.inputs import Inputs

_UNPACKED_BYTES = 256 << 10
_READ_BYTES = 32 << 10
_LINES = 100
_LINE_CHARS = 300


class Glimpse(NamedTuple):
    name: str
    lines: list[str]  # cleaned, and cut to a screen's width


def glimpse(paths: Iterable[str], encoding: str | None, control: Control) -> Glimpse | None:
    """None where no log is within quick reach. The paths are read again later, so none may be a pipe."""
    with closing(Inputs(encoding, control, first_bytes=_UNPACKED_BYTES)) as inputs:
        for path in paths:
            inputs.add(path)
            for log in inputs.logs:
                try:
                    with log.storage.open("rb") as stream:
                        head = stream.read(_READ_BYTES)
                except OSError:
                    return None
                # A wide encoding's private copy is in UTF-8.
                text = Decoder(None if is_wide(log.encoding) else encoding).to_utf8(head).decode(errors="replace")
                lines = clean_text(text).removesuffix("\n").split("\n")[:_LINES]
                return Glimpse(log.name, [line.rstrip().rpartition("\r")[2][:_LINE_CHARS] for line in lines])
    return None
