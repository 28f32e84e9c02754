"""The one place that undoes what terminals, forums and log shippers do to text.

Cleaning is a view: lines stay one to one with the file's. A line break escaped inside a line, as in a
JSON string, becomes a carriage return, like a progress bar's redraw.
"""

import html
import json
import re

from faultlens.reading.escapes import pieces, without_escapes
from faultlens.reading.searching import holds, replaced

# What is left of a colour code after a web page or syslog has replaced the escape character.
_SPELLED_COLOURS = re.compile(rb"(?:\xef\xbf\xbd|\xe2\x90\x9b|\^\[|#033)\[[0-9;]{0,24}m")
_ENTITY = re.compile(rb"&(?:amp;)?(?:lt|gt|amp|quot|apos|nbsp|[lr][sd]quo|#[0-9]{2,6}|#[xX][0-9a-fA-F]{2,5});")
_DOCKER_HEAD = b'{"log":"'
_DOCKER_TAIL = b'","stream":"'
_DOCKER_LINE = re.compile(
    rb'^\{"log":"(.*?)(?:\\r)?(?:\\n)?","stream":"\w{1,8}"(?:,"time":"([^"\n]{1,40})")?\}\r?$', re.M
)
_JSON_KEY = re.compile(rb'^[^\n"]{0,200}"[\w.@ -]{1,64}" ?: ?["\[{\dtfn]|^ {0,32}"[^\n]*",?\r?$')
_ESCAPED_TRACEBACK = re.compile(rb'\\n {0,4}File \\?"|most recent call (?:last|first)\):\\n')
_JSON_STRING = re.compile(rb'"((?:[^"\\]|\\.)*+)(?:"|\\?$)')
_JSON_ESCAPE = re.compile(rb'(?:\\u[0-9a-fA-F]{4}){1,64}|\\["\\/nrt\']')
_SIMPLE_ESCAPES = {b"\\n": b"\r", b"\\r": b"\r", b"\\t": b"\t"}
_LOOKALIKES = {
    "\u00a0": " ",
    "\u202f": " ",
    "\u2002": " ",
    "\u2003": " ",
    "\u201c": '"',
    "\u201d": '"',
    "\u2018": "'",
    "\u2019": "'",
    "\u200b": "",
    "\ufeff": "",
}
_LOOKALIKES_BY_LEAD = {
    lead: [(old.encode(), new.encode()) for old, new in _LOOKALIKES.items() if old.encode().startswith(lead)]
    for lead in dict.fromkeys(old.encode()[:2] for old in _LOOKALIKES)
}


def clean(data: bytes) -> bytes:
    """Clean UTF-8 text. Each step is behind a one-byte search, so ordinary text costs almost nothing."""
    if b"\0" in data:
        data = data.replace(b"\0", b"")
    if b"&" in data:
        data = _ENTITY.sub(_entity, data)
    if b"\\" in data:
        data = _unescape_json(data)
    if b"\x1b" in data:
        data = without_escapes(data)
    if not data.isascii():
        for lead, pairs in _LOOKALIKES_BY_LEAD.items():
            for old, new in pairs if holds(data, lead) else ():
                data = replaced(data, old, new)
    return data


def clean_for_scanning(data: bytes, plain: bool) -> bytes:
    """`clean` for a whole block, except that Docker's wrapping may stay. `plain` is as in `Block`."""
    if plain and b"&" not in data and b"\\" not in data:
        return data
    # Few parts of a block need any one step of cleaning, and in small pieces only those pay for it.
    return b"".join(map(_clean_piece, pieces(data, b"\n")))


def _clean_piece(data: bytes) -> bytes:
    # Most of Docker's lines have no other escape, and their wrapping hides nothing.
    for ending in (b"\\n", b"\\r") if b"\\" in data else ():
        data = replaced(data, ending + _DOCKER_TAIL, _DOCKER_TAIL)
    return clean(data)


def clean_text(text: str) -> str:
    return strip_spelled_colours(clean(text.encode("utf-8", "replace"))).decode("utf-8", "replace")


def strip_spelled_colours(line: bytes) -> bytes:
    """Separate from `clean`, because no quick one-byte search finds these in a block."""
    may_have_them = b"[" in line and (b"^" in line or b"#033" in line or b"\xbd[" in line or b"\x9b[" in line)
    return _SPELLED_COLOURS.sub(b"", line) if may_have_them else line


def _entity(match: re.Match[bytes]) -> bytes:
    return html.unescape(html.unescape(match[0].decode())).encode("utf-8", "replace").replace(b"\n", b"\r")


def _unescape_json(data: bytes) -> bytes:
    if not _may_be_json(data):
        return data
    parts: list[bytes] = []
    done = 0
    while (at := data.find(b"\\", done)) >= 0:
        start, end = data.rfind(b"\n", 0, at) + 1, data.find(b"\n", at)
        end = len(data) if end < 0 else end
        parts += data[done:start], _unescape_line(data[start:end])
        done = end
    return b"".join([*parts, data[done:]])


def _may_be_json(data: bytes) -> bool:
    return any(holds(data, sign) for sign in (b"\\n", b'\\"', b"\\u", _DOCKER_HEAD))


def _unescape_line(line: bytes) -> bytes:
    if (b'"' not in line and b"recent call" not in line) or not _may_be_json(line):  # such as a Windows path
        return line
    if line.startswith(_DOCKER_HEAD) and (docker := _DOCKER_LINE.match(line)):
        time = docker[2] + b" " if docker[2] else b""
        return time + _unescape(docker[1])
    if _JSON_KEY.match(line):
        return _JSON_STRING.sub(_open_string, line)
    # A traceback in a Python repr, or in a fragment of JSON.
    return _unescape(line) if _ESCAPED_TRACEBACK.search(line) else line


def _open_string(match: re.Match[bytes]) -> bytes:
    text = _unescape(match[1])
    return b"\r" + text + b"\r" if b"\r" in text else b'"' + text + b'"'


def _unescape(text: bytes) -> bytes:
    return _JSON_ESCAPE.sub(_escaped, text)


def _escaped(match: re.Match[bytes]) -> bytes:
    escape = match[0]
    if escape[1:2] != b"u":
        return _SIMPLE_ESCAPES.get(escape, escape[1:])
    text: str = json.loads(b'"' + escape + b'"')
    return text.encode("utf-8", "replace").replace(b"\n", b"\r")
