"""The report as JSON. Scripts rely on these names: add to them, and never rename or remove one."""

import json
import re
from collections.abc import Iterator, Mapping
from dataclasses import fields, replace
from functools import cache
from typing import TYPE_CHECKING, Any

import msgspec

from faultlens.model import LineRef, Report, Variable
from faultlens.reports.context import ReportWithContext

if TYPE_CHECKING:
    from faultlens.comparison.model import Comparison

SCHEMA = 1

_SCALARS = (type(None), str, int)
# Addresses are hex strings, as JavaScript and jq lose the low bits of a 64-bit number.
_ADDRESSES = frozenset({"address", "offset", "module_address", "fault_address", "start", "end"})
# JSON allows these bare, but they act on a terminal, cut a report at `splitlines`, or cannot be encoded.
_UNSAFE = re.compile(r"[\x7f-\x9f\u2028-\u202e\u2066-\u2069\ud800-\udfff]")


def render_json(result: ReportWithContext, *, one_line: bool = False) -> str:
    return _dumped(_with_context(result), one_line=True) + "\n" if one_line else "".join(json_pieces(result))


def json_pieces(result: ReportWithContext) -> Iterator[str]:
    """A stack at a time, since a dump of thousands of threads takes a hundred MiB as text and far more as objects."""
    rest = _dumped(_with_context(replace(result, report=replace(result.report, stacks=()))))
    before, key, after = rest.partition('\n  "stacks": [')
    yield before + key
    for index, stack in enumerate(result.report.stacks):
        yield ("," if index else "") + f"\n{_dumped(_object(stack))}".replace("\n", "\n    ")
    yield ("\n  " if result.report.stacks else "") + after + "\n"


def render_comparison_json(comparison: "Comparison", context: tuple[LineRef, ...]) -> str:
    """`good` and `bad` are whole reports, and `context` is the bad run's."""
    document = _object(replace(comparison, good=Report(), bad=Report()))
    document |= {
        "good": _with_context(ReportWithContext(comparison.good)),
        "bad": _with_context(ReportWithContext(comparison.bad, context)),
    }
    return _dumped({"schema": SCHEMA, **document}) + "\n"


def _with_context(result: ReportWithContext) -> dict[str, object]:
    added = {"context": result.context, "bookmarks": result.bookmarks, "fixes": result.fixes}
    return {"schema": SCHEMA, **_object(result.report), **{name: _plain(value) for name, value in added.items()}}


def _dumped(document: dict[str, object], one_line: bool = False) -> str:
    try:
        data = msgspec.json.encode(document)
    except UnicodeEncodeError:  # a path that the file system could not decode
        data = json.dumps(document, ensure_ascii=False, default=_object).encode(errors="surrogatepass")
    text = msgspec.json.format(data, indent=0 if one_line else 2).decode(errors="surrogatepass")
    is_safe = text.isascii() and "\x7f" not in text
    return text if is_safe else _UNSAFE.sub(lambda match: f"\\u{ord(match[0]):04x}", text)


def _object(instance: Any) -> dict[str, object]:
    values = {name: getattr(instance, name) for name in _names(instance.__class__)}
    for name, value in values.items():
        if value is None:
            continue
        if name in _ADDRESSES and isinstance(value, int):
            values[name] = hex(value)
        elif not isinstance(value, _SCALARS):
            values[name] = _plain(value)
    return values


@cache
def _names(kind: Any) -> list[str]:
    return [field.name for field in fields(kind) if field.compare]


def _plain(value: object) -> object:
    if isinstance(value, _SCALARS):
        return value
    if isinstance(value, tuple):
        # A dump has millions of variables, and they are encoded as they are.
        return value if not value or isinstance(value[0], Variable) else [_plain(item) for item in value]
    return dict(value) if isinstance(value, Mapping) else _object(value)
