"""Reads pieces of a file that other programs may change. Never mapped: truncation would then kill the process."""

import os
import weakref
from io import FileIO


class Hold:
    """An open file, closed once nothing refers to it, so that no thread can lose it in the middle of a read."""

    def __init__(self, path: str) -> None:
        self.descriptor = os.open(path, os.O_RDONLY)
        weakref.finalize(self, os.close, self.descriptor)


class Storage:
    """The file is open only during a read, or while something keeps a `hold` on it."""

    def __init__(self, path: str) -> None:
        self._path = path
        self._hold: weakref.ref[Hold] | None = None

    def hold(self) -> Hold | None:
        """While it is kept, reads are quicker and the text outlives deletion. None on Windows, where it would lock."""
        if os.name != "posix":
            return None
        hold = (self._hold and self._hold()) or Hold(self._path)
        self._hold = weakref.ref(hold)
        return hold

    def let_go(self) -> None:
        """Later reads go to whichever file has the path by then."""
        self._hold = None

    def read(self, offset: int, length: int) -> bytes:
        if (reference := self._hold) and (hold := reference()):
            return os.pread(hold.descriptor, length, offset)
        try:
            with FileIO(self._path) as stream:
                stream.seek(offset)
                return stream.read(length)
        except FileNotFoundError:
            return b""
