import threading
import time
from contextlib import closing
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from faultlens.control import Control
from faultlens.errors import Cancelled
from faultlens.reading.cleaning import clean, clean_for_scanning
from faultlens.reading.logfile import LogFile
from faultlens.reading.passes import map_blocks
from faultlens.reading.searching import count_newlines

TEXT = b"".join(b"line %d\n" % number for number in range(2000))


@pytest.fixture
def log(tmp_path):
    (tmp_path / "run.log").write_bytes(TEXT)
    return LogFile("run.log", tmp_path / "run.log", block_bytes=100)


def workers():
    return [thread for thread in threading.enumerate() if thread.name.startswith("blocks")]


@pytest.mark.parametrize("parallel", [True, False])
def test_results_come_in_order_however_long_each_takes(log, parallel):
    threads = set()

    def examine(block):
        threads.add(threading.current_thread())
        time.sleep(0.002 * (block.number % 17 == 0))
        return block.data

    assert b"".join(map_blocks(log, examine, Control(), parallel=parallel)) == TEXT
    assert len(threads) == 1 + parallel


def test_a_pass_can_start_in_the_middle_and_past_the_end(log):
    numbers = list(map_blocks(log, lambda block: block.number, Control(), 7))
    assert numbers == list(range(7, log.block_count))
    assert not list(map_blocks(log, lambda block: block.number, Control(), log.block_count))


@pytest.mark.parametrize("bad", [2, 20, 21])
def test_an_error_on_either_thread_comes_after_the_blocks_before_it(log, bad):
    seen = []
    with pytest.raises(ZeroDivisionError):
        seen.extend(map_blocks(log, lambda block: (1 / (block.number - bad), block.number)[1], Control()))
    assert seen == list(range(bad))
    assert not workers()


@pytest.mark.parametrize("cancel", [True, False])
def test_stopping_leaves_the_rest_unread_and_no_thread(log, cancel):
    control = Control()
    with closing(map_blocks(log, lambda block: block.number, control)) as numbers:
        assert [next(numbers) for _ in range(10)] == list(range(10))
        if cancel:
            control.cancel()
            with pytest.raises(Cancelled):
                list(numbers)
    assert log.block_count < 20
    assert not workers()


@settings(max_examples=100)
@given(st.lists(st.sampled_from([0, 1, 30, 700]), max_size=40), st.integers(0, 900), st.integers(0, 9000))
def test_newlines_are_counted_in_short_lines_and_long(lengths, start, span):
    data = b"\n".join(b"x" * length for length in lengths)
    assert count_newlines(data, start, start + span) == data.count(b"\n", start, start + span)


@pytest.mark.skipif(not Path("/proc/self/fd").is_dir(), reason="counts open files in /proc")
def test_a_pass_reads_on_through_deletion_and_leaves_no_file_open(log):
    before = len(list(Path("/proc/self/fd").iterdir()))
    pieces = map_blocks(log, lambda block: block.data, Control())
    first = next(pieces)
    log.storage.unlink()
    assert first + b"".join(pieces) == TEXT
    assert len(list(Path("/proc/self/fd").iterdir())) == before


@pytest.mark.parametrize("shift", range(3))
def test_a_block_is_decoded_and_cleaned_as_its_lines_are(tmp_path, shift):
    lines = [b"x" * shift, *["\x1b[1m模型“a”\x1b[0m &lt;加载&gt;".encode() + b' "k": "a\\nb"'] * 3000]
    (tmp_path / "run.log").write_bytes(b"\n".join(lines))
    log = LogFile("run.log", tmp_path / "run.log")
    assert clean_for_scanning(log.block(0).data, False) == b"\n".join(map(clean, lines))
    assert (log.encoding, log.notes) == ("utf-8", ())


def test_a_line_is_cleaned_alike_whatever_its_neighbours_hold():
    lines = [rb'"folder": "D:\runs\today"', rb'"message": "a\nb"']
    assert clean(b"\n".join(lines)).split(b"\n") == [lines[0], clean(lines[1])]
