"""What to do next where no signature says, and what the memory figures show."""

from collections.abc import Mapping

from faultlens.i18n import _, language
from faultlens.knowledge.sizes import format_size
from faultlens.knowledge.vocabulary import advice
from faultlens.patterns import compiled

_MOST_STEPS = 4
_OTHERS_SHARE = 0.25


def collection_steps(context: str) -> list[str]:
    """How to get evidence from the stacks that `context` mentions."""
    steps = [
        step.zh if language() == "zh" else step.en for step in advice().collect if compiled(step.when).search(context)
    ]
    return steps[:_MOST_STEPS]


def memory_verdict(memory: Mapping[str, int]) -> str | None:
    """Whether the figures show fragmentation, another process, or a real shortage."""
    if "requested" not in memory:
        return None
    requested, total = memory["requested"], memory.get("total")
    if total and requested > total:
        return _("The request alone is larger than the whole device.")
    idle = memory["reserved"] - memory["allocated"] if {"reserved", "allocated"} <= memory.keys() else None
    if idle is not None and idle >= requested and idle >= 0.05 * memory["reserved"]:
        return _(
            "Fragmentation: {idle} is reserved but unused, in pieces too small for the request.", idle=format_size(idle)
        )
    others = memory.get("other_processes", 0)
    if total and others >= max(requested, total * _OTHERS_SHARE):
        return _("Other processes hold {others} of the device.", others=format_size(others))
    if idle is not None and memory.get("free", requested) < requested:
        return _("A real shortage: the memory is in use, and little is lost to fragmentation.")
    return None
