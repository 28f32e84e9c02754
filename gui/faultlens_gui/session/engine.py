"""Loads the engine off the UI thread, so that the window can start without it."""

import threading
from collections.abc import Sequence
from importlib import import_module

from faultlens.control import Control

# In parts, between which the window gets its turn.
_PARTS = (
    "knowledge.loading",
    "formats.native",
    "formats.registry",
    "diagnosis.catalog",
    "symbols.symbolizer",
    "diagnosis.clues",
    "pipeline",
)

_loading = threading.Lock()


def load_engine(signature_folders: Sequence[str], control: Control) -> None:
    """The engine keeps its signatures. One thread at a time, as compiling them anew takes seconds."""
    with _loading:
        for part in _PARTS:
            control.check()
            import_module(f"faultlens.{part}")
        from faultlens.diagnosis.catalog import catalog_for
        from faultlens.knowledge.loading import load_knowledge
        from faultlens.reading.prefixes import split_prefix

        knowledge = load_knowledge(signature_folders)
        control.check()
        catalog_for(knowledge)
        control.check()
        split_prefix("")  # compiles the grammar
