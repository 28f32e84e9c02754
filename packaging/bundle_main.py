"""The bundle's entry point. Programs that Faultlens starts must see the user's environment, not the bundle's."""

import os
import sys
from collections.abc import MutableMapping
from importlib.util import find_spec


def forget_bundle(environment: MutableMapping[str, str]) -> None:
    """Or gdb, llvm-symbolizer, the browser and the file manager would load the bundle's libraries and Qt plugins.

    This process keeps finding them: the loader has read its path already, and Qt has a built-in qt.conf.
    """
    if sys.platform == "linux":
        environment.pop("LD_LIBRARY_PATH", None)
        if "LD_LIBRARY_PATH_ORIG" in environment:
            environment["LD_LIBRARY_PATH"] = environment.pop("LD_LIBRARY_PATH_ORIG")
    for name in list(environment):
        if name.startswith("_PYI_") or name in ("QT_PLUGIN_PATH", "QML2_IMPORT_PATH"):
            del environment[name]


def forget_bundled_dlls(folder: str) -> None:
    """Or the command of `faultlens run` would load them. Python's modules still find them, but Qt's plugins may not."""
    import ctypes

    os.add_dll_directory(folder)
    ctypes.windll.kernel32.SetDllDirectoryW(None)
    os.environ["PATH"] = ";".join(each for each in os.environ["PATH"].split(";") if not each.startswith(folder))


if __name__ == "__main__":
    from faultlens.scanning import helpers

    if sys.argv[1:] == [helpers.BUNDLE_FLAG]:
        sys.exit(helpers.serve())
    helpers.command = [sys.executable, helpers.BUNDLE_FLAG]
    forget_bundle(os.environ)
    if sys.platform == "win32" and sys.argv[1:2] == ["run"]:
        forget_bundled_dlls(sys._MEIPASS)

    if find_spec("faultlens_gui"):
        from faultlens_gui.launcher import main
    else:
        from faultlens.cli import main

    sys.exit(main(sys.argv[1:]))
