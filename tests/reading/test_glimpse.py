import gzip
import io
import tarfile
import tempfile
import zipfile

import pytest

from faultlens.control import Control
from faultlens.reading.glimpse import glimpse

TEXT = "\x1b[31m开始\x1b[0m\r\n10%\r100%\n" + "".join(f"line {number}\n" for number in range(3, 300_000))


def tarred(data):
    packed = io.BytesIO()
    with tarfile.open(fileobj=packed, mode="w") as archive:
        for name, content in (("picture.png", b"\x89PNG...."), ("a.log", data), ("b.log", b"other\n")):
            member = tarfile.TarInfo(name)
            member.size = len(content)
            archive.addfile(member, io.BytesIO(content))
    return packed.getvalue()


def zipped(data):
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w") as archive:
        archive.writestr("a.log", data)
    return packed.getvalue()


@pytest.mark.parametrize(
    ("content", "encoding"),
    [
        (TEXT.encode, None),
        (lambda: TEXT.encode("utf-16"), None),
        (lambda: TEXT.encode("utf-16-be"), "utf-16-be"),
        (lambda: TEXT.encode("gb18030"), "gb18030"),
        (lambda: gzip.compress(TEXT.encode(), 1), None),
        (lambda: gzip.compress(tarred(TEXT.encode()), 1), None),
        (lambda: zipped(TEXT.encode()), None),
    ],
    ids=["plain", "utf-16", "forced wide", "forced", "gzip", "tar.gz", "zip"],
)
def test_the_first_lines_come_without_unpacking_the_rest_or_leaving_a_copy(tmp_path, monkeypatch, content, encoding):
    (tmp_path / "temporary").mkdir()
    monkeypatch.setattr(tempfile, "tempdir", str(tmp_path / "temporary"))
    (tmp_path / "run").write_bytes(content())
    copied = [0]
    found = glimpse([str(tmp_path / "run")], encoding, Control(lambda done, _total: copied.append(done)))
    assert found.lines == ["开始", "100%", *(f"line {number}" for number in range(3, 101))]
    assert max(copied) < len(TEXT) / 3
    assert not list((tmp_path / "temporary").iterdir())


def test_a_folder_gives_its_first_log_and_what_cannot_be_read_is_passed_over(tmp_path):
    for name, text in (("rank10.log", "ten\n"), ("rank2.log", "two\n"), ("rank1.log", "")):
        (tmp_path / name).write_text(text)
    assert glimpse([str(tmp_path / "gone"), str(tmp_path)], None, Control()) == (str(tmp_path / "rank2.log"), ["two"])
    assert glimpse([str(tmp_path / "rank1.log")], None, Control()) is None
