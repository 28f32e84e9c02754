"""A gdb session. It is read whole, as the signal, the threads and the registers are printed far apart."""

from array import array
from dataclasses import dataclass, field, replace
from operator import attrgetter

from faultlens.formats.base import Cursor, Format, Parsed
from faultlens.formats.debuggers.gdb_frames import SIGNAL_FRAME, read_call, read_frame, without_pager
from faultlens.formats.listing import ends_input, has_gaps, reaches_root
from faultlens.formats.maps.gdb import LIBRARIES, parse_mappings
from faultlens.formats.native.frame_text import ADDRESSED_FRAME, HEX, PADDED_FRAME, looks_like_symbol
from faultlens.formats.native.signals import PAUSES, is_fault_code, signal_in, signalled
from faultlens.model import Frame, MemoryMap, Stack, Variable
from faultlens.patterns import Pattern

_SIGNAL = Pattern(r'(?:Program|Thread ([\d.]+)(?: "(.*)")?) (?:received|terminated with) signal ')
_THREAD = Pattern(r'Thread ([\d.]+) \((?:Thread|LWP|process)[^"]*(?:"(.*)")?.*\):$')
_THREAD_ID = Pattern(r"\(LWP (\d+)\)")
_SELECTED = Pattern(r"\[(?:Current thread is|Switching to thread) ([\d.]+) ")
_THREAD_ROW = Pattern(
    r'(\* +)?([\d.]+)\s+(?:Thread \S+(?: \(LWP \d+\))?|LWP \d+|process \d+)(?: "([^"]*)")?(?: \(Exiting\))?\s+(.*)'
)
_PROMPT = Pattern(r"(?:\((?:cuda-|roc)?gdb\)|pwndbg>|gef>|gdb-peda\$)\s*(.*)")
_LEAVING = Pattern(r"(?:r|run|c|cont|continue|q|quit|exit|start)\b")
REGISTER = Pattern(rf"([a-z][a-z0-9_]{{0,11}})\s+({HEX})\s+\S")
_POINTER = Pattern(rf"\$\d+ = \(void \*\) ({HEX})")
_NUMBER = Pattern(r"\$\d+ = (-?\d{1,3})$")
_SI_CODE = Pattern(r"\bsi_code = (-?\d{1,3})\b")
_SI_ADDR = Pattern(rf"\bsi_addr = ({HEX})")
_SENDER = Pattern(r"_*(?:GI_+)?(?:raise|gsignal|(?:pthread_|tg|t)?kill\w*)")
_SOURCE = Pattern(r"(\d{1,9})(?:\s+(.*))?$")
_STATUS_LINES = ("warning: ", "[New ", "[Thread ", "[Switching ", "[Current ", "=> 0x", "(*): ", "Id ", "Using host ")
_CUT_SHORT = ("(More stack frames follow", "Backtrace stopped")
_OTHER_BLOCKS = ("Traceback (most", 'File "', "Core was generated", "GNU gdb")
_DEVICE_FAULT = "CUDA Exception: "
_LAUNCH = "<<<("  # the grid and block after a kernel's name
_STRAY_LINES = 6
_COMMAND_OUTPUT_LINES = 80
_BANNER_REACH = 40


@dataclass
class _Trace:
    top: int
    last: int
    thread: str | None
    frames: list[Frame] = field(default_factory=list)
    truncated: bool = False
    top_only: bool = False  # the one frame that gdb shows when it stops or lists threads


@dataclass
class Session:
    cursor: Cursor
    traces: list[_Trace] = field(default_factory=list)
    open: _Trace | None = None
    names: dict[str, str] = field(default_factory=dict)
    selected: str | None = None
    banner: int | None = None
    signal: str | None = None
    signalled_thread: str | None = None
    fault_address: int | None = None
    si_code: int | None = None
    device_fault: bool = False
    registers: dict[str | None, dict[str, str]] = field(default_factory=dict)
    command: str = ""
    leaving: bool = False  # the command resumes the program or ends the session
    maps: list[MemoryMap] = field(default_factory=list)
    libraries: list[MemoryMap] = field(default_factory=list)
    echoes: "array[int]" = field(default_factory=lambda: array("I"))

    def read(self, start: int = 0) -> int:
        """Returns the offset of the last line that was gdb's, or -1."""
        last, offset = -1, start
        while printed := self.cursor.text(offset):
            text = without_pager(printed)
            if self._ends_at(text):
                break
            end = self._take(text, offset) if text else offset
            if end is not None:
                last = offset = end
            elif last < 0 or offset - last > (_COMMAND_OUTPUT_LINES if self.command else _STRAY_LINES):
                break
            offset += 1
        return last

    def _ends_at(self, text: str) -> bool:
        if self.leaving or text.startswith(_OTHER_BLOCKS):
            return True
        return " signal " in text and bool(self.traces and _SIGNAL.search(text))

    def _take(self, text: str, offset: int) -> int | None:
        """The offset of the last line of the item at `offset`; None if it is not gdb's."""
        if found := read_frame(self.cursor, offset, text):
            return self._add_frame(offset, *found)
        if " signal " in text and self._take_banner(text, offset):
            return offset
        for take in (self._take_thread, self._take_value, self._take_table, self._take_stop, self._take_status):
            if (end := take(text, offset)) is not None:
                return end
        return None

    def _add_frame(self, offset: int, frame: Frame, last: int) -> int:
        trace = self.open
        if not trace or (trace.frames and (frame.number or 0) <= (trace.frames[-1].number or 0)):
            trace = self.open = _Trace(offset, last, self.selected)
            self.traces.append(trace)
        elif trace.frames and frame.address is None and trace.frames[-1].symbol != SIGNAL_FRAME != frame.symbol:
            # A caller with no address of its own shares that of the call inlined into it.
            trace.frames[-1] = replace(trace.frames[-1], inlined=True)
        if frame.locals:
            self.echoes.extend(range(offset + 1, last + 1))
        trace.frames.append(frame)
        trace.last = last
        return last

    def _take_banner(self, text: str, offset: int) -> bool:
        match = _SIGNAL.search(text)
        if not match:
            return False
        self.banner, self.signal = offset, signal_in(text)
        self.device_fault = "signal CUDA_" in text
        self._select(match[1], match[2])
        self.signalled_thread = match[1]
        return True

    def _select(self, thread: str | None, name: str | None = None) -> None:
        self.selected = thread
        if thread and name:
            self.names[thread] = name

    def _take_thread(self, text: str, offset: int) -> int | None:
        if match := _THREAD.match(text):
            if match[2]:
                self.names[match[1]] = match[2]
            self.open = _Trace(offset, offset, match[1])
            self.traces.append(self.open)
            return offset
        if match := _SELECTED.match(text):
            if "Current" in text and not self.command:
                self._name_first_thread(match[1])
            self._select(match[1])
            return offset
        if match := _THREAD_ROW.fullmatch(text):
            current, thread, name, call = match.groups()
            if current and not self.selected:
                self._name_first_thread(thread)
            if name:
                self.names[thread] = name
            return self._add_top_frame(offset, call, thread) or offset
        return None

    def _name_first_thread(self, thread: str) -> None:
        self.selected = thread
        self.signalled_thread = self.signalled_thread or thread
        for trace in self.traces:
            trace.thread = trace.thread or thread

    def _add_top_frame(self, offset: int, call: str, thread: str | None) -> int | None:
        found = read_call(self.cursor, offset, call)
        if not found:
            return None
        self.open = None
        self.traces.append(_Trace(offset, found[1], thread, [found[0]], truncated=True, top_only=True))
        return found[1]

    def _take_stop(self, text: str, offset: int) -> int | None:
        """A live program's stop shows its frame without a number."""
        if (
            self.banner is None
            or self.traces
            or not (text.startswith("0x") or looks_like_symbol(text.partition(" (")[0]))
        ):
            return None
        return self._add_top_frame(offset, text, self.selected) if " (" in text or text.startswith("0x") else None

    def _take_value(self, text: str, offset: int) -> int | None:
        if match := REGISTER.match(text):
            self.registers.setdefault(self.selected, {}).setdefault(match[1], match[2])
            return offset
        if match := _POINTER.match(text):
            if not self.command or "si_addr" in self.command:
                self.fault_address = int(match[1], 16)
            return offset
        return self._take_signal_information(text, offset)

    def _take_signal_information(self, text: str, offset: int) -> int | None:
        """`p $_siginfo`, on one line or many, or its code alone. Batch mode does not show the command."""
        code, address = (_SI_CODE.search(text), _SI_ADDR.search(text)) if "si_" in text else (None, None)
        if not code and text.startswith("$"):
            asked = "si_code" in self.command if self.command else _POINTER.match(self.cursor.text(offset + 1))
            code = _NUMBER.match(text) if asked else None
        if code:
            self.si_code = int(code[1])
        if address:
            self.fault_address = int(address[1], 16)
        if not (code or address):
            return None
        self.echoes.append(offset)
        return offset

    def _take_table(self, text: str, offset: int) -> int | None:
        if not text.startswith(("0x", "Mapped ", "Start ", "From ")):
            return None
        if parsed := parse_mappings(self.cursor, offset):
            self.maps += parsed.maps
        elif parsed := LIBRARIES.parse_at(self.cursor, offset):
            self.libraries += parsed.maps
        return parsed.last if parsed else None

    def _take_status(self, text: str, offset: int) -> int | None:
        if match := _PROMPT.match(text):
            self.command = match[1] or self.command
            self.leaving = _LEAVING.match(self.command) is not None
            # A second `bt` may list the outer end of the same stack; any other command ends it.
            if not self.command.startswith(("bt -", "backtrace -", "where -")):
                self.open = None
        elif text.startswith(_CUT_SHORT) and self.traces:
            self.traces[-1].truncated = True
        elif text.startswith("$") and " = " in text:
            self.echoes.append(offset)
        elif text.startswith("[Inferior ") and text.endswith(" detached]"):
            self.leaving = True  # what follows was taken at another moment
        elif match := _SOURCE.match(text):
            return self._take_source(int(match[1]), match[2], offset)
        elif not text.startswith(_STATUS_LINES):
            return None
        return offset

    def _take_source(self, number: int, code: str | None, offset: int) -> int | None:
        frames = self.traces[-1].frames if self.traces else []
        if frames and frames[-1].source_line == number:
            if code and "No such file" not in code and not code.startswith("in "):
                frames[-1] = replace(frames[-1], code=code)
        elif not self.command.startswith("l"):
            return None
        self.echoes.append(offset)
        return offset

    def look_back_for_banner(self) -> None:
        """Another tool's output may have split the session."""
        for offset in range(-1, -_BANNER_REACH, -1):
            text = self.cursor.text(offset)
            if not text or text.startswith(("#", "GNU gdb")):
                return
            self.device_fault |= text.startswith(_DEVICE_FAULT)
            if " signal " in text and (match := _SIGNAL.search(text)):
                self.signal, self.signalled_thread = signal_in(text), match[1]
                return

    def parsed(self, last: int) -> Parsed | None:
        if not self.traces:
            return None
        traces = _distinct(self.traces)
        crashed = self._crashed(traces)
        stacks = tuple(self._stack(trace, trace is crashed) for trace in traces)
        # `info sharedlibrary` says less than `info proc mappings`, so it is only the fallback.
        return Parsed(last, stacks, tuple(self.maps or self.libraries), echoes=self.echoes)

    def _crashed(self, traces: list[_Trace]) -> _Trace | None:
        if self.signal in PAUSES:
            return None
        if self.device_fault:
            # `thread apply all` lists the host's threads, one of them under the number that the kernel stopped with.
            return next(
                (trace for trace in traces if any(_LAUNCH in (f.symbol or "") for f in trace.frames)), traces[0]
            )
        if not self.signal and self.banner is None:
            return next((trace for trace in traces if any(f.symbol == SIGNAL_FRAME for f in trace.frames)), None)
        # gdb numbers a core's signalled thread 1.
        own = [trace for trace in traces if trace.thread == self.signalled_thread]
        own = own or [trace for trace in traces if trace.thread in (None, "1")]
        return max(own, key=lambda trace: len(trace.frames), default=None)

    def _stack(self, trace: _Trace, crashed: bool) -> Stack:
        registers = self.registers.get(trace.thread) or (self.registers.get(None) if crashed else None) or {}
        cut_off = ends_input(self.cursor, trace.last) and not reaches_root(trace.frames)
        stack = Stack(
            self.cursor.number(trace.top),
            self.cursor.number(trace.last),
            "gdb",
            tuple(trace.frames),
            thread=trace.thread,
            thread_name=self.names.get(trace.thread or ""),
            truncated=trace.truncated or cut_off or has_gaps(trace.frames),
            registers=tuple(Variable(*register) for register in registers.items()),
        )
        return signalled(stack, self.signal, self._true_address(trace)) if crashed else stack

    def _true_address(self, crashed: _Trace) -> int | None:
        """A handler such as faulthandler raises the signal again, and si_addr then holds the process's pid and uid."""
        if self.si_code is not None:
            return self.fault_address if is_fault_code(self.si_code) else None
        if crashed.frames and _SENDER.fullmatch(crashed.frames[0].symbol or ""):
            return None
        if self.fault_address is None:
            return None
        headings = (self.cursor.text(trace.top) for trace in self.traces)
        thread_ids = {int(found[1]) for text in headings if (found := _THREAD_ID.search(text))}
        return None if self.fault_address & 0xFFFF_FFFF in thread_ids else self.fault_address


def _distinct(traces: list[_Trace]) -> list[_Trace]:
    """Drops what gdb shows twice: the frame at the stop, `frame 3`, and `bt` before `thread apply all bt`."""
    keys = [(trace.thread, _calls(trace)) for trace in traces]
    named = {calls for trace, (thread, calls) in zip(traces, keys, strict=True) if thread and not trace.top_only}
    whole: dict[tuple[str | None, tuple[object, ...]], _Trace] = {}
    for trace, key in zip(traces, keys, strict=True):
        repeats_named = trace.thread is None and key[1] in named
        if not repeats_named and (key not in whole or whole[key].top_only or any(f.locals for f in trace.frames)):
            whole[key] = trace
    places: dict[tuple[object, ...], tuple[_Trace, int]] = {}
    lone_numbers = {trace.frames[0].number or 0 for trace in whole.values() if len(trace.frames) == 1}
    for trace in whole.values() if lone_numbers else ():
        for index, frame in enumerate(trace.frames if len(trace.frames) > 1 else ()):
            for thread in (trace.thread, None) if frame.number in lone_numbers else ():
                places.setdefault((thread, frame.number, frame.symbol), (trace, index))
    kept = []
    for trace in whole.values():
        lone = trace.frames[0] if len(trace.frames) == 1 else None
        place = places.get((trace.thread, lone.number or 0, lone.symbol)) if lone else None
        if not place:
            kept.append(trace)
        elif lone and lone.code:
            place[0].frames[place[1]] = replace(place[0].frames[place[1]], code=lone.code)
    return kept


def _calls(trace: _Trace) -> tuple[object, ...]:
    return *map(attrgetter("symbol"), trace.frames), *map(attrgetter("address"), trace.frames)


def parse(cursor: Cursor) -> Parsed | None:
    session = Session(cursor)
    last = session.read()
    if session.traces and session.banner is None:
        session.look_back_for_banner()
    return session.parsed(last)


FORMAT = Format(
    "gdb",
    (
        r"(?:received|terminated with) signal (?:SIG|CUDA_|[0-9]{1,2}, )",
        r"Thread [0-9.]{1,9} \((?:Thread|LWP|process) ",
        r"Target Id {1,80}Frame",
        PADDED_FRAME,
        ADDRESSED_FRAME,
        r"\) at [^ ]{1,120}\.(?:c|cc|cpp|cu|h):[0-9]",
        r"#[0-9]  [a-z_(]",
        r"#[0-9]\t0x0000",  # as Xcode copies a stack
    ),
    parse,
)
