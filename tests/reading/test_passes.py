import threading
import time
from contextlib import closing
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from faultlens.control import Control
from faultlens.errors import Cancelled
from faultlens.reading.logfile import LogFile
from faultlens.reading.passes import examined
from faultlens.reading.searching import count_newlines

TEXT = b"".join(b"line %d\n" % number for number in range(2000))


@pytest.fixture
def log(tmp_path):
    (tmp_path / "run.log").write_bytes(TEXT)
    return LogFile("run.log", tmp_path / "run.log", block_bytes=100)


def always(_result):
    return True


def helpers():
    return [thread for thread in threading.enumerate() if thread.name == "helper"]


@pytest.mark.parametrize("parallel", [True, False])
def test_results_come_in_order_however_long_each_takes(log, parallel):
    threads = set()

    def examine(block):
        threads.add(threading.current_thread())
        time.sleep(0.002 * (block.number % 17 == 0))
        return block.data

    assert b"".join(examined(log, 0, examine, Control(), lambda _: parallel)) == TEXT
    assert len(threads) == 1 + parallel


def test_a_pass_can_start_in_the_middle_and_past_the_end(log):
    numbers = list(examined(log, 7, lambda block: block.number, Control(), always))
    assert numbers == list(range(7, log.block_count))
    assert not list(examined(log, log.block_count, lambda block: block.number, Control(), always))


@pytest.mark.parametrize("bad", [2, 20, 21])
def test_an_error_on_either_thread_comes_after_the_blocks_before_it(log, bad):
    seen = []
    with pytest.raises(ZeroDivisionError):
        seen.extend(examined(log, 0, lambda block: (1 / (block.number - bad), block.number)[1], Control(), always))
    assert seen == list(range(bad))
    assert not helpers()


@pytest.mark.parametrize("cancel", [True, False])
def test_stopping_leaves_the_rest_unread_and_no_thread(log, cancel):
    control = Control()
    with closing(examined(log, 0, lambda block: block.number, control, always)) as numbers:
        assert [next(numbers) for _ in range(10)] == list(range(10))
        if cancel:
            control.cancel()
            with pytest.raises(Cancelled):
                list(numbers)
    assert log.block_count < 20
    assert not helpers()


@settings(max_examples=100)
@given(st.lists(st.sampled_from([0, 1, 30, 700]), max_size=40), st.integers(0, 900), st.integers(0, 9000))
def test_newlines_are_counted_in_short_lines_and_long(lengths, start, span):
    data = b"\n".join(b"x" * length for length in lengths)
    assert count_newlines(data, start, start + span) == data.count(b"\n", start, start + span)


@pytest.mark.skipif(not Path("/proc/self/fd").is_dir(), reason="counts open files in /proc")
def test_a_pass_reads_on_through_deletion_and_leaves_no_file_open(log):
    before = len(list(Path("/proc/self/fd").iterdir()))
    pieces = examined(log, 0, lambda block: block.data, Control(), always)
    first = next(pieces)
    log.storage.unlink()
    assert first + b"".join(pieces) == TEXT
    assert len(list(Path("/proc/self/fd").iterdir())) == before


def test_the_helper_leaves_and_joins_again_without_a_block_lost_or_repeated(log):
    seen = []
    for number in examined(log, 0, lambda block: block.number, Control(), lambda number: not 20 <= number < 40):
        seen.append((number, bool(helpers())))
    assert [number for number, _ in seen] == list(range(log.block_count))
    assert [number for number, helped in seen if not helped] == [*range(4), *range(21, 44)]
