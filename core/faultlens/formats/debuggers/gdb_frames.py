"""One frame of a gdb backtrace: its wrapped lines, its arguments and the locals under it."""

import re
import sys
from functools import lru_cache
from typing import NamedTuple

from faultlens.formats.base import Cursor
from faultlens.formats.native.frame_text import HASH_NUMBER, is_decimal, native_frame
from faultlens.model import Frame, Variable
from faultlens.patterns import Pattern

SIGNAL_FRAME = "<signal handler called>"

_PAGER = Pattern(r"-{1,3}Type +(?:<\w+> )?(?:for more|to continue)[^-]*-*(?:[cq]$)?")
_NUMBERED = Pattern(rf"{HASH_NUMBER}\s+")
# Newer versions say "at" for a library too.
_LIBRARY = Pattern(r"\)\s+(?:from|at) ([^\s()]+)$")
# These run on every frame, where `re` costs a tenth of RE2. Their repeats are bounded and never backtrack.
_PLAINLY_NUMBERED = re.compile(r"#([0-9]{1,18}+) {1,20}+")
_ADDRESS = re.compile(r"(0x[0-9a-fA-F]{1,16}+) in(?: |$)")
_NAMED_ARGUMENTS = re.compile(r"\s\((?:[\w$#@.]{1,200}+=|$)")
_ARGUMENT_NAME = re.compile(r", ([^ =]{1,200}+)= *+")
_QUOTED = re.compile(r'"(?:[^"\\]|\\.){0,400}+"' r"|'(?:[^'\\]|\\.{1,3})'")
_OTHER_TOOL = Pattern(r"\+0x[0-9a-f]+\)(?: \(BuildId: \w+\))?$|\s\S+\.\w+:\d+(?::\d+)?$")
_NEXT_ITEM = ("#", "(gdb)", "(cuda-gdb)", "Thread ", "[")
_AFTER_LOCALS = _NEXT_ITEM[:-1]
# gdb wraps a variable after these, and `set print pretty` after an open brace.
_WRAPS = (",", " =")
_WRAPPED_LINES = 40


class Call(NamedTuple):
    symbol: str
    arguments: str = ""
    location: str | None = None
    module: str | None = None


def without_pager(text: str) -> str:
    if "-Type " in text and (prompt := _PAGER.search(text)):
        return (text[: prompt.start()] + text[prompt.end() :]).strip()
    return text


def read_frame(cursor: Cursor, offset: int, text: str) -> tuple[Frame, int] | None:
    """The numbered frame that starts with `text` at `offset`, and the offset of its last line, locals included."""
    numbered = _PLAINLY_NUMBERED.match(text) or (_NUMBERED.match(text) if "#" in text[:80] else None)
    return read_call(cursor, offset, text[numbered.end() :], numbered[1]) if numbered else None


def read_call(cursor: Cursor, offset: int, text: str, number: str | None = None) -> tuple[Frame, int] | None:
    """Reads "0x.. in name (arguments) at file:line". `text` is that much of the line at `offset`."""
    line, address = cursor.number(offset), None
    if text.startswith("0x"):
        if not (addressed := _ADDRESS.match(text)):
            return None
        address, text = addressed[1], text[addressed.end() :]
    is_marker = text.startswith("<") and text.endswith((" called>", " gdb>"))
    call, last = Call(text) if is_marker else _split_call(text), offset
    if not (is_marker or (call and (call.location or call.module))):
        call, last = _unwrapped(cursor, offset, text, call)
    if not (call := call or _cut_call(text, address)):
        return None
    variables, after = read_locals(cursor, last + 1) if number else ((), last + 1)
    frame = native_frame(
        line,
        call.symbol,
        number=number,
        address=address,
        module=call.module,
        location=call.location,
        arguments=read_arguments(call.arguments),
        variables=variables,
    )
    return frame, after - 1


def _cut_call(text: str, address: str | None) -> Call | None:
    """A line that was cut short. gdb pads addresses to a whole word, and the sanitizers do not."""
    if opening := _NAMED_ARGUMENTS.search(text):
        return Call(text[: opening.start()])
    padded = address and len(address) in (10, 18)
    return Call(text.partition(" () ")[0]) if padded and not _OTHER_TOOL.search(text) else None


def _unwrapped(cursor: Cursor, offset: int, text: str, call: Call | None) -> tuple[Call | None, int]:
    last = ahead = offset
    while not (call and (call.location or call.module)) and (ahead := ahead + 1) < offset + _WRAPPED_LINES:
        printed = cursor.text(ahead)
        more = without_pager(printed)
        is_place = more.startswith(("at ", "from "))
        if not printed or more.startswith(_NEXT_ITEM):
            break
        if not more:
            continue
        if call and not is_place:
            break
        # gdb wraps between words; a terminal or the pager breaks anywhere.
        text += f" {more}" if is_place or more.startswith("(") or text.endswith((",", " at", " from")) else more
        if joined := _split_call(text):
            call, last = joined, ahead
    return call, last


def _split_call(text: str) -> Call | None:
    location = module = None
    if not text.endswith(")"):
        call, at, place = text.rpartition(" at ")
        if at and call.rstrip().endswith(")") and (is_decimal(place.rpartition(":")[2])):
            text, location = call.rstrip(), place
        elif library := _LIBRARY.search(text):
            text, module = text[: library.start() + 1], library[1]
        else:
            return None
    if "=" in text and (opening := _NAMED_ARGUMENTS.search(text)):
        return Call(text[: opening.start()], text[opening.start() + 2 : -1], location, module)
    if text.endswith((" ()", " (...)")) or (location and " (" in text):
        return Call(text.rpartition(" (")[0], "", location, module)
    if location or module:
        return Call(text, "", location, module)
    return None


def read_arguments(text: str) -> tuple[Variable, ...]:
    """Commas also stand inside strings and braces, so a piece starts an argument only outside them."""
    if "=" not in text:
        return ()
    if "{" not in text and '"' not in text and "@" not in text:
        before, *pieces = _ARGUMENT_NAME.split(f", {text}")
        if not before:
            return tuple(map(Variable, map(sys.intern, pieces[::2]), pieces[1::2]))
    found: list[list[str]] = []
    depth = quotes = 0
    for piece in text.split(", "):
        name, equals, _value = piece.partition("=")
        if equals and depth <= 0 and quotes % 2 == 0 and name and " " not in name:
            found.append([piece])
        elif found:
            found[-1].append(piece)
        depth += piece.count("{") - piece.count("}")
        quotes += piece.count('"') - piece.count('\\"')
    return tuple([_variable(", ".join(pieces)) for pieces in found])


def read_locals(cursor: Cursor, offset: int) -> tuple[tuple[Variable, ...], int]:
    """The variables that `bt full` prints from `offset`, and the offset after them."""
    found = []
    while (text := cursor.text(offset)) and not text.startswith(_AFTER_LOCALS):
        variable, is_whole = _local(text)
        if variable and is_whole:
            found.append(variable)
            offset += 1
        elif variable:
            variable, offset = _wrapped_local(cursor, offset + 1, without_pager(text))
            found.append(variable)
        elif not (text := without_pager(text)) or text.startswith(("No locals", "No symbol table")):
            offset += 1
        else:
            break
    return tuple(found), offset


@lru_cache(maxsize=4096)
def _local(text: str) -> tuple[Variable | None, bool]:
    """The variable that a line starts, and whether it ends there too."""
    name, equals, value = (text := without_pager(text)).partition(" =")
    if not (equals and name.isidentifier()):
        return None, True
    return Variable(sys.intern(name), value.lstrip()), not (text.endswith(_WRAPS) or _open_braces(text) > 0)


def _wrapped_local(cursor: Cursor, offset: int, first: str) -> tuple[Variable, int]:
    pieces, depth = [first], max(_open_braces(first), 0)
    while (depth or pieces[-1].endswith(_WRAPS)) and (text := cursor.text(offset)):
        if text.startswith(_AFTER_LOCALS):
            break
        offset += 1
        if text := without_pager(text):
            pieces.append(text)
            depth = max(depth + _open_braces(text), 0)
    return _variable(" ".join(pieces)), offset


def _open_braces(text: str) -> int:
    if "{" not in text and "}" not in text:
        return 0
    bare = _QUOTED.sub("", text) if '"' in text or "'" in text else text
    return bare.count("{") - bare.count("}")


@lru_cache(maxsize=4096)
def _variable(text: str) -> Variable:
    """Threads repeat most of their variables, so sharing them saves most of a dump's memory."""
    name, _equals, value = text.partition("=")
    name, value = sys.intern(name.rstrip()), value.lstrip()
    return Variable(name, value.removeprefix(f"{name}@entry=") if "@" in value else value)
