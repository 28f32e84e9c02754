"""Fills a folder with all that Faultlens would cache on first use. A bundle ships it as `cache.PREBUILT`."""

import os
import shutil
import sys
from pathlib import Path

from faultlens.events.catalog import catalog_for
from faultlens.i18n import LANGUAGES, catalogue
from faultlens.knowledge import datafiles
from faultlens.knowledge.loading import load_knowledge
from faultlens_data import ROOT

_NOT_READ_AS_TABLES = ("signatures", "examples", "translations")


def prebuild(folder: Path) -> None:
    """Run it in a new process, since what a process has loaded already is not cached again."""
    shutil.rmtree(folder, ignore_errors=True)
    # The builder's own signatures must stay out.
    os.environ.update(FAULTLENS_CACHE=str(folder), FAULTLENS_CONFIG=str(folder / "no settings"))
    knowledge = load_knowledge()
    if knowledge.problems:
        sys.exit("\n".join(map(str, knowledge.problems)))
    catalog_for(knowledge).scanner_with_cues  # noqa: B018 - it is built on first use
    for code in LANGUAGES:
        catalogue(code)
    for path in ROOT.rglob("*.toml"):
        if (name := path.relative_to(ROOT)).parts[0] not in _NOT_READ_AS_TABLES:
            datafiles.load(name.as_posix(), dict)


if __name__ == "__main__":
    prebuild(Path(sys.argv[1]))
