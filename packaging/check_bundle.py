"""Runs a bundle as a user would get it: unpacked elsewhere, with no PATH, HOME or locale, and an empty cache.

It needs Xvfb and xdotool, and ImageMagick for a screenshot. A Windows zip is run with Wine.
"""

import argparse
import json
import pickle
import re
import shlex
import shutil
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path

from bundle_contents import PACKAGES, glibc_needed, is_binary
from bundle_licences import BINARY_INDEX
from packaging.version import Version

from faultlens.cli.arguments import COMMANDS, FORMATS
from faultlens.scanning.groups import rank_tag
from faultlens.scanning.helpers import BUNDLE_FLAG

OLDEST_GLIBC = Version("2.31")

_PATIENCE_SECONDS = 180
_SETTLING_SECONDS = 3
_SHIPPED_ON_LINUX = (
    "_internal/libxcb-cursor.so.0",
    "_internal/PySide6/Qt/translations/qtbase_zh_CN.qm",
    "_internal/PySide6/Qt/plugins/platforminputcontexts/libibusplatforminputcontextplugin.so",
)


class Bundle:
    crash = ("/bin/sh", "-c", "kill -SEGV $$"), 139, "SIGSEGV"  # a command, its status, and a word of its diagnosis

    def __init__(self, archive: Path, scratch: Path, wrapper: list[str]) -> None:
        place = scratch / "another folder 日志"
        shutil.unpack_archive(archive, place)
        (self.folder,) = place.iterdir()
        self.scratch, self.wrapper = scratch, wrapper
        self.samples = self.folder / "_internal/faultlens_data/samples"

    def program(self, display: str) -> list[object]:
        """The words for `env`."""
        return ["-i", *self.variables(display), self.folder / "faultlens"]

    def variables(self, display: str) -> list[str]:
        # Without the first two, it would find the real home through the password file.
        variables = [f"FAULTLENS_CONFIG={self.scratch / 'config'}", f"FAULTLENS_CACHE={self.scratch / 'cache'}"]
        return variables + [f"DISPLAY={display}"] * bool(display)

    def command(self, *arguments: object, display: str = "") -> list[str]:
        return [*self.wrapper, "env", *map(str, (*self.program(display), *arguments))]

    def run(self, *arguments: object) -> subprocess.CompletedProcess[str]:
        return subprocess.run(self.command(*arguments), cwd="/", input="", capture_output=True, encoding="utf-8")

    def output(self, *arguments: object) -> str:
        done = self.run(*arguments)
        expect(not done.returncode and not done.stderr, f"{arguments} exited {done.returncode}: {done.stderr}")
        return done.stdout


class WineBundle(Bundle):
    """The wrapper clears the environment, and sets Wine's variables."""

    crash = ("cmd", "/c", "echo ValueError: bad batch& exit 3"), 3, "ValueError"

    def __init__(self, archive: Path, scratch: Path, wrapper: list[str]) -> None:
        super().__init__(archive, scratch, wrapper)
        # NumPy needs more than Wine's own copy has, and Wine looks for another only beside the program.
        shutil.copy(self.folder / "_internal/ucrtbase.dll", self.folder)

    def program(self, display: str) -> list[object]:
        return [
            *self.variables(display),
            "wine",
            self.folder / ("faultlens-window.exe" if display else "faultlens.exe"),
        ]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("archive", type=Path)
    parser.add_argument(
        "--wrapper", type=shlex.split, default=[], help="a command that runs the bundle in another root"
    )
    parser.add_argument("--screenshot", type=Path, help="save a picture of the window here")
    parser.add_argument("--glibc", type=Version, default=OLDEST_GLIBC, help="no binary may need a newer one")
    arguments = parser.parse_args()
    kind = WineBundle if arguments.archive.suffix == ".zip" else Bundle
    with tempfile.TemporaryDirectory() as scratch:
        bundle = kind(arguments.archive, Path(scratch), arguments.wrapper)
        check_glibc(bundle.folder, arguments.glibc)
        check_licences(bundle.folder)
        if kind is Bundle:
            check_linking(bundle)
        check_commands(bundle)
        if command_line := bundle.folder.name.startswith("faultlens-cli-"):
            expect(not any(bundle.folder.rglob("*Qt*")), "the command-line bundle holds Qt")
        else:
            for name in _SHIPPED_ON_LINUX if kind is Bundle else ():
                expect((bundle.folder / name).is_file(), f"{name} is missing")
            with virtual_display() as display:
                check_helper(bundle, display)
                check_window(bundle, display, arguments.screenshot)
        built = [path.name for path in (bundle.scratch / "cache").glob("*.bin")]
        expect(not built, f"the prebuilt cache lacks {built}")
    print(f"{arguments.archive.name}: the commands {'' if command_line else 'and the window '}work.")


def check_glibc(folder: Path, oldest: Version) -> None:
    newer = [f"{path.name} ({needed})" for path, needed in glibc_needed(folder).items() if needed > oldest]
    expect(not newer, f"these need a newer glibc than {oldest}: {', '.join(newer)}")


def check_linking(bundle: Bundle) -> None:
    """Also of the libraries that no other check loads."""
    libraries = bundle.folder / "_internal"
    (python,) = libraries.glob("libpython3.*")  # extension modules expect it to be loaded
    command = [*bundle.wrapper, "env", f"LD_LIBRARY_PATH={libraries}", f"LD_PRELOAD={python.name}", "ldd", "-r"]
    # Debian 11's Wayland library is too old for Qt's plugin, and Qt then uses X11.
    files = [path for path in libraries.rglob("*") if "wayland" not in str(path.relative_to(libraries)).lower()]
    done = subprocess.run([*command, *filter(is_binary, files)], capture_output=True, text=True)
    missing = re.findall(r"(?m)^.*(?:not found|undefined symbol).*", done.stdout + done.stderr)
    expect(not done.returncode and not missing, "\n".join(missing) or done.stderr)


def check_licences(folder: Path) -> None:
    licences, libraries = folder / "licences", folder / "_internal"
    index = dict(line.split(": ") for line in (licences / BINARY_INDEX).read_text(encoding="utf-8").splitlines())
    for path in filter(is_binary, libraries.rglob("*")):
        parts = index.get(path.relative_to(libraries).as_posix(), "").split()
        expect(bool(parts) and all(any((licences / part).glob("*")) for part in parts), f"{path.name} has no licence")
    expect(any(licences.glob("pyinstaller-*/*")), "the program itself, which is PyInstaller's, has no licence")


def check_commands(bundle: Bundle) -> None:
    log = bundle.samples / "cuda-out-of-memory.log"
    reports = {name: bundle.output("analyze", log, "--format", name) for name in FORMATS}
    incident = json.loads(reports["json"])["incidents"][0]
    expect(incident["category"] == "device-oom", f"the sample is diagnosed as {incident['category']}")
    for name, report in reports.items():
        expect("out of memory" in report, f"the {name} report lacks the evidence")
    expect("内存" in (chinese := bundle.output("analyze", log, "--lang", "zh")) or "显存" in chinese, "no Chinese")
    runs: dict[str, tuple[list[object], str]] = {
        "analyze": ([bundle.samples / "gdb-core-export.log"], "SIG"),
        "compare": ([bundle.samples / "healthy-run.log", log], "memory"),
        "demangle": (["_ZN3foo3barEv"], "foo::bar()"),
        "signatures": (["list"], incident["signature"]),
    }
    check_run(bundle)
    check_helper(bundle)
    for name in sorted(set(COMMANDS) - {"run"}):
        arguments, wanted = runs[name]
        expect(wanted in bundle.output(name, *arguments), f"`{name}` did not print {wanted!r}")


def check_run(bundle: Bundle) -> None:
    command, status, word = bundle.crash
    done = bundle.run("run", "--output", bundle.scratch / "run", "--", *command)
    expect(done.returncode == status and word in done.stderr, f"`run` exited {done.returncode}: {done.stderr}")


def check_helper(bundle: Bundle, display: str = "") -> None:
    """Were it broken, a large log would only be scanned more slowly, and no other check would notice."""
    request = pickle.dumps(rank_tag) + pickle.dumps(((0, b"[rank1]: text"),))
    done = subprocess.run(bundle.command(BUNDLE_FLAG, display=display), cwd="/", input=request, capture_output=True)
    expect(bool(done.stdout) and pickle.loads(done.stdout) == b"[rank1]", f"the scan's helper failed: {done.stderr!r}")


def check_window(bundle: Bundle, display: str, screenshot: Path | None) -> None:
    def on_display(*command: str) -> str:
        return subprocess.run(["env", f"DISPLAY={display}", *command], capture_output=True, text=True).stdout.strip()

    def wait_for(what: str, find: Callable[[], str]) -> str:
        deadline = time.monotonic() + _PATIENCE_SECONDS
        while window.poll() is None and time.monotonic() < deadline and "Traceback" not in errors.read_text():
            if found := find():
                return found
            time.sleep(0.2)
        sys.exit(f"Failed: no sign of {what}.\n{errors.read_text()}")

    def titled(title: str) -> str:
        return wait_for(title, lambda: on_display("xdotool", "search", "--onlyvisible", "--name", title)).split()[0]

    errors = bundle.scratch / "stderr"
    command = bundle.command(bundle.samples / "gdb-core-export.log", display=display)
    with errors.open("w") as stderr, stopping(subprocess.Popen(command, cwd="/", stderr=stderr)) as window:
        main_window = titled("gdb-core-export")
        on_display("xdotool", "windowfocus", "--sync", main_window)
        time.sleep(_SETTLING_SECONDS)
        # The saved session names an incident only once the analysis has finished.
        state = bundle.scratch / "config" / "state.json"
        wait_for("the diagnosis", lambda: "found" if state.exists() and '"incident": 0' in state.read_text() else "")
        on_display("xdotool", "key", "ctrl+4")
        time.sleep(_SETTLING_SECONDS)
        if screenshot:
            on_display("import", "-window", "root", str(screenshot))
        on_display("xdotool", "key", "ctrl+k")
        titled("^Signatures$")
        mapped = Path(f"/proc/{window.pid}/maps").read_text()
        for outside in (*PACKAGES, Path(sys.prefix, "lib/python"), Path(sys.base_prefix, "lib/libpython")):
            expect(f" {outside}" not in mapped, f"the window loaded a file from {outside}")
        on_display("xdotool", "key", "Escape", "sleep", "1", "windowfocus", "--sync", main_window, "key", "ctrl+q")
        window.wait(_PATIENCE_SECONDS)
    expect(window.returncode == 0, f"the window exited {window.returncode}: {errors.read_text()}")
    expect("Traceback" not in errors.read_text(), errors.read_text())


@contextmanager
def virtual_display() -> Iterator[str]:
    command = ["Xvfb", "-displayfd", "1", "-nolisten", "tcp", "-screen", "0", "1366x768x24"]
    with stopping(subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL)) as server:
        assert server.stdout
        yield f":{int(server.stdout.readline())}"


@contextmanager
def stopping(process: subprocess.Popen[bytes]) -> Iterator[subprocess.Popen[bytes]]:
    try:
        yield process
    finally:
        process.terminate()
        try:
            process.wait(_PATIENCE_SECONDS)
        finally:
            process.kill()


def expect(condition: bool, complaint: str) -> None:
    if not condition:
        sys.exit(f"Failed: {complaint}")


if __name__ == "__main__":
    main()
