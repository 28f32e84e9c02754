"""The JSON report is written in pieces, which together are one ordinary document."""

import json

import pytest

from faultlens.model import Frame, Stack, Variable
from faultlens.reports.json_report import json_pieces, render_json


@pytest.mark.parametrize("count", [0, 1, 3])
@pytest.mark.parametrize("source", ["模型.cc", "\udcff.cc"])
def test_the_pieces_are_the_indented_form_of_the_one_line(with_context, incident, count, source):
    frame = Frame(2, address=255, source=source, locals=(Variable("name", '\n  "stacks": ['),))
    result = with_context(incident(), stacks=(Stack(1, 2, "gdb", (frame,)),) * count)
    document, pieces = json.loads(render_json(result, one_line=True)), list(json_pieces(result))
    assert "".join(pieces) == json.dumps(document, indent=2, ensure_ascii=False).replace("\udcff", "\\udcff") + "\n"
    assert len(pieces) == count + 2
    for written in (stack["frames"][0] for stack in document["stacks"]):
        assert (written["address"], written["source"]) == ("0xff", source)
        assert written["locals"] == [{"name": "name", "value": '\n  "stacks": ['}]
