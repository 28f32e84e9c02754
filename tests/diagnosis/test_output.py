"""What is read of a long stretch of output, and what is passed over."""

import pytest

from faultlens.events.parsed_log import ParsedLog
from faultlens.formats.blocks import Blocks
from faultlens.reading.lines import Lines
from faultlens.reading.logfile import LogFile
from faultlens.runs.output import Output
from faultlens.runs.streams import streams_of


@pytest.fixture
def stream_of(tmp_path):
    def make(texts):
        (path := tmp_path / "run.log").write_text("\n".join(texts))
        lines = Lines(LogFile(path.name, path))
        assert lines.log.block(0)
        return streams_of([ParsedLog(0, lines, Blocks(0, lines), {}, False, [])])[0]

    return make


@pytest.mark.parametrize("backwards", [False, True])
def test_every_matching_line_is_found_in_order(stream_of, backwards):
    stream = stream_of([f"step {n}" if n % 7 == 0 else f"waiting {n}" for n in range(1, 500)])
    found = [line.position for line in stream.matching("step", 10, 490, bool, backwards)]
    assert found == sorted(range(14, 491, 7), reverse=backwards)


def test_a_template_is_passed_over_once_it_has_failed_a_few_times(stream_of):
    stream, tested = stream_of([*(f"loading {n}" for n in range(100)), "loading is over"]), []
    found = stream.matching("loading", 1, 101, lambda line: tested.append(line.position) or "over" in line.line.body)
    assert [line.position for line in found] == [101]
    assert tested == [1, 2, 3, 101]


@pytest.mark.parametrize(("middle", "turns"), [("step {} loss=0.5", True), ("copied shard {}", False)])
def test_a_loop_between_a_long_start_and_a_long_end_is_seen(stream_of, middle, turns):
    chatter = [f"option_{n} is set" for n in range(400)]
    stream = stream_of([*chatter, *map(middle.format, range(200)), *chatter])
    assert Output(stream, 0, stream.length + 1).loop_turns() is turns
