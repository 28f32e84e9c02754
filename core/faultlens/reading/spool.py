"""Private temporary copies of what cannot seek: compressed files, archive members, pipes and wide encodings."""

import bz2
import codecs
import gzip
import io
import lzma
import tarfile
import tempfile
import zipfile
import zlib
from collections.abc import Callable, Iterable, Iterator
from pathlib import Path
from typing import IO, Any

from faultlens import limits
from faultlens.control import Control
from faultlens.i18n import _

_CHUNK_BYTES = 1 << 18
DAMAGE = (EOFError, OSError, zlib.error, lzma.LZMAError, tarfile.TarError, zipfile.BadZipFile)


def _open_zstd(path: Path) -> io.BufferedIOBase:
    return io.BufferedReader(_ZstdReader(path))


_DECOMPRESSORS: dict[bytes, Callable[[Path], io.BufferedIOBase]] = {
    b"\x1f\x8b": gzip.GzipFile,
    **{b"BZh%d1AY" % level: bz2.BZ2File for level in range(1, 10)},
    b"\xfd7zXZ\x00": lzma.LZMAFile,
    b"\x28\xb5\x2f\xfd": _open_zstd,
}


class _ZstdReader(io.RawIOBase):
    """zstandard's own reader ends quietly on a cut-off frame; this one raises, as the other decompressors do."""

    def __init__(self, path: Path) -> None:
        import zstandard

        self._library = zstandard
        self._source = path.open("rb")
        self._frame: Any = None
        self._pending = memoryview(b"")

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int:
        while not self._pending:
            finished = self._frame is None or self._frame.eof
            # Small reads, since a few kilobytes can expand to hundreds of megabytes.
            data = (self._frame.unused_data if self._frame and finished else b"") or self._source.read(1024)
            if not data:
                if finished:
                    return 0
                raise EOFError("the compressed data ends early")
            if finished:
                self._frame = self._library.ZstdDecompressor().decompressobj()
            try:
                self._pending = memoryview(self._frame.decompress(data))
            except self._library.ZstdError as error:
                raise OSError(str(error)) from error
        size = min(len(buffer), len(self._pending))
        buffer[:size], self._pending = self._pending[:size], self._pending[size:]
        return size

    def close(self) -> None:
        self._source.close()
        super().close()


def decompressor(head: bytes) -> Callable[[Path], io.BufferedIOBase] | None:
    return next((opener for magic, opener in _DECOMPRESSORS.items() if head.startswith(magic)), None)


def chunks(stream: IO[bytes] | io.BufferedIOBase) -> Iterator[bytes]:
    # read1 hands over what was decompressed before the damage, which read would lose.
    read = getattr(stream, "read1", stream.read)
    while chunk := read(_CHUNK_BYTES):
        yield chunk


def transcoded(source: Iterable[bytes], encoding: str) -> Iterator[bytes]:
    return (text.encode("utf-8", "replace") for text in codecs.iterdecode(source, encoding, "replace"))


class Spool:
    """One private folder for a job. Files in it get numbers for names, never a name from an archive."""

    def __init__(self, control: Control, first_bytes: int | None = None) -> None:
        """With `first_bytes`, each copy ends once it has that many."""
        self._control, self._first_bytes = control, first_bytes
        self._folder: tempfile.TemporaryDirectory[str] | None = None
        self._files = 0
        self._bytes = 0

    def write(self, source: Iterable[bytes], notes: list[str]) -> Path:
        """Keeps what came before any damage or the limit, and says so in `notes`."""
        self._folder = self._folder or tempfile.TemporaryDirectory(prefix="faultlens-", ignore_cleanup_errors=True)
        self._files += 1
        path = Path(self._folder.name, str(self._files))
        with path.open("wb") as out:
            for chunk in _until_damage(source, notes):
                room = limits.SPOOLED_BYTES - self._bytes
                self._bytes += out.write(chunk[:room])
                self._control.report(self._bytes, 0)
                if len(chunk) > room:
                    limit = limits.SPOOLED_BYTES >> 30
                    notes.append(
                        _("The job passes the limit of {limit} GiB unpacked; the rest is not read.", limit=limit)
                    )
                    break
                if self._first_bytes and out.tell() >= self._first_bytes:
                    break
        return path

    def release(self, path: Path) -> None:
        """Delete a copy that a later one has replaced. Anything else is left alone."""
        if self._folder and path.parent == Path(self._folder.name):
            self._bytes -= path.stat().st_size
            path.unlink()

    def close(self) -> None:
        if self._folder:
            self._folder.cleanup()


def _until_damage(source: Iterable[bytes], notes: list[str]) -> Iterator[bytes]:
    try:
        yield from source
    except DAMAGE as error:
        notes.append(_("The file is truncated or damaged ({reason}); what came before is shown.", reason=error))
