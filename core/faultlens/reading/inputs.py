"""Turns paths, folders, archives and pipes into logs, telling each by its content."""

import os
import sys
import tarfile
import zipfile
from collections.abc import Iterable, Iterator
from pathlib import Path

from faultlens import limits
from faultlens.control import Control
from faultlens.errors import InputError, Problem
from faultlens.i18n import _
from faultlens.reading.content import require_text
from faultlens.reading.discovery import files_under, reading_order
from faultlens.reading.encodings import Decoder, canonical, is_wide, wide_encoding
from faultlens.reading.logfile import LogFile
from faultlens.reading.spool import DAMAGE, Spool, chunks, decompressor, transcoded

_HEAD_BYTES = 4096
_MAX_NESTING = 6


class Inputs:
    """The logs of one job, with what could not be read (`errors`) and what was passed over (`notes`)."""

    def __init__(
        self, encoding: str | None = None, control: Control | None = None, first_bytes: int | None = None
    ) -> None:
        """With `first_bytes`, it stops at the first log, and unpacks no more than that of anything."""
        self.logs: list[LogFile] = []
        self.errors: list[InputError] = []
        self.notes: list[str] = []
        self._encoding = canonical(encoding) if encoding else None
        self._control = control or Control()
        self._spool = Spool(self._control, first_bytes)
        self._first_only = first_bytes is not None

    def add(self, path: str | os.PathLike[str]) -> None:
        """Add a file, folder or archive; "-" is standard input."""
        name, logs_before = os.fspath(path), len(self.logs)
        try:
            if name == "-":
                self._add_stream(name, chunks(sys.stdin.buffer), 0)
            elif Path(name).is_dir():
                self._add_folder(Path(name))
            elif Path(name).is_file():
                self._add_file(name, Path(name), [], 0)
            else:
                with Path(name).open("rb") as pipe:
                    self._add_stream(name, chunks(pipe), 0)
            if len(self.logs) == logs_before:
                raise InputError(name, Problem.EMPTY, _("it holds no text log"))
        except InputError as error:
            self.errors.append(error)
        except OSError as error:
            self.errors.append(_input_error(name, error))

    def add_text(self, text: str, name: str) -> None:
        try:
            self._add_stream(name, [text.encode("utf-8", "replace")], 0)
        except InputError as error:
            self.errors.append(error)

    def close(self) -> None:
        for log in self.logs:
            log.close()
        self._spool.close()

    def _add_folder(self, folder: Path) -> None:
        unreadable: list[OSError] = []
        for path in files_under(folder, unreadable):
            if self._is_full():
                break
            if path.is_file():
                self._add_member(str(path), path, [], 0)
            else:
                self._skip(InputError(str(path), Problem.UNREADABLE, _("it is not a regular file")))
        self.errors += [_input_error(str(error.filename), error) for error in unreadable]

    def _add_member(self, name: str, path: Path, notes: list[str], depth: int) -> None:
        try:
            self._add_file(name, path, notes, depth)
        except InputError as error:
            self._skip(error)
        except OSError as error:
            self.errors.append(_input_error(name, error))

    def _add_stream(self, name: str, source: Iterable[bytes], depth: int) -> None:
        notes: list[str] = []
        self._add_file(name, self._spool.write(source, notes), notes, depth + 1)

    def _add_file(self, name: str, path: Path, notes: list[str], depth: int) -> None:
        """`depth` counts the private copies that led here."""
        self._control.check()
        with path.open("rb") as stream:
            head = stream.read(_HEAD_BYTES)
        if depth > _MAX_NESTING:
            raise InputError(name, Problem.BINARY, _("archives are nested more than {limit} deep", limit=_MAX_NESTING))
        if opener := decompressor(head):
            with opener(path) as packed:
                copy = self._spool.write(chunks(packed), notes)
            self._spool.release(path)
            if notes and not copy.stat().st_size:
                raise InputError(name, Problem.UNREADABLE, _("the compressed data is truncated or damaged"))
            self._add_file(name, copy, notes, depth + 1)
        elif head.startswith(b"PK\x03\x04"):
            self._add_archive(name, _zip_members(path), notes, depth)
        elif head[257:262] == b"ustar":
            self._add_archive(name, _tar_members(path), notes, depth)
        else:
            self._add_log(name, path, head, notes, spooled=depth > 0)

    def _add_archive(
        self, name: str, members: Iterator[tuple[str, Iterable[bytes]]], notes: list[str], depth: int
    ) -> None:
        first = len(self.logs)
        self.notes += [f"{name}: {note}" for note in notes]
        try:
            for member, content in members:
                if self._is_full():
                    break
                member_notes: list[str] = []
                self._add_member(f"{name}/{member}", self._spool.write(content, member_notes), member_notes, depth + 1)
        except DAMAGE as error:
            reason = _("the archive is truncated or damaged ({reason})", reason=error)
            if len(self.logs) == first:
                raise InputError(name, Problem.UNREADABLE, reason) from error
            self.notes.append(f"{name}: {reason}")
        self.logs[first:] = sorted(self.logs[first:], key=lambda log: reading_order(log.name))

    def _add_log(self, name: str, path: Path, head: bytes, notes: list[str], spooled: bool) -> None:
        name = name.encode("utf-8", "backslashreplace").decode()  # a file's name need not be valid text
        original = path
        wide = wide_encoding(head) if self._encoding is None else self._encoding if is_wide(self._encoding) else None
        if wide:
            with path.open("rb") as stream:
                path = self._spool.write(transcoded(chunks(stream), _with_byte_order(wide, head)), notes)
            with path.open("rb") as stream:
                head = stream.read(_HEAD_BYTES)
        require_text(name, head)
        if b"\n" not in head and b"\r" in head and not _contains(path, b"\n"):
            with path.open("rb") as stream:
                path = self._spool.write((chunk.replace(b"\r", b"\n") for chunk in chunks(stream)), notes)
        decoder = Decoder("utf-8" if wide else self._encoding)
        self.logs.append(
            LogFile(name, path, decoder, encoding=wide, notes=tuple(notes), spooled=spooled or path != original)
        )

    def _skip(self, error: InputError) -> None:
        self.notes.append(_("Skipped {path}: {reason}", path=error.path, reason=error.reason))

    def _is_full(self) -> bool:
        if self._first_only:
            return bool(self.logs)
        if len(self.logs) < limits.FILES_PER_JOB:
            return False
        self.notes.append(_("Files past the limit of {limit} are not read.", limit=limits.FILES_PER_JOB))
        return True


def _input_error(name: str, error: OSError) -> InputError:
    if isinstance(error, FileNotFoundError):
        return InputError(name, Problem.MISSING, _("no such file or folder"))
    if isinstance(error, PermissionError):
        return InputError(name, Problem.UNREADABLE, _("permission denied"))
    return InputError(name, Problem.UNREADABLE, error.strerror or str(error))


def _with_byte_order(encoding: str, head: bytes) -> str:
    """Python refuses plain "utf-16" without a byte-order mark, which a user may well ask for."""
    if encoding not in ("utf-16", "utf-32"):
        return encoding
    found = wide_encoding(head)
    return found if found and found.startswith(encoding) else f"{encoding}-le"


def _contains(path: Path, needle: bytes) -> bool:
    with path.open("rb") as stream:
        return any(needle in chunk for chunk in chunks(stream))


def _zip_members(path: Path) -> Iterator[tuple[str, Iterable[bytes]]]:
    with zipfile.ZipFile(path) as archive:
        for member in archive.infolist():
            if not member.is_dir():
                yield member.filename, _zip_content(archive, member)


def _zip_content(archive: zipfile.ZipFile, member: zipfile.ZipInfo) -> Iterator[bytes]:
    try:
        with archive.open(member) as stream:
            yield from chunks(stream)
    except RuntimeError as error:  # a password, or an unsupported method
        raise OSError(str(error)) from error


def _tar_members(path: Path) -> Iterator[tuple[str, Iterable[bytes]]]:
    with tarfile.open(path, "r:") as archive:
        for member in archive:
            if member.isfile() and (stream := archive.extractfile(member)):
                yield member.name.removeprefix("./"), chunks(stream)
