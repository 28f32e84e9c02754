"""Picks the clue that started a failure: by what it says and what it explains, not by position or loudness."""

from collections.abc import Sequence
from dataclasses import dataclass
from fnmatch import fnmatchcase

from faultlens.diagnosis.clues import SHAPELESS, STOP_SIGNALS, Clue, Tier
from faultlens.diagnosis.words import Strength, hides_its_reason
from faultlens.model import Category
from faultlens.reading.prefixes import seconds


@dataclass
class Verdict:
    winner: Clue
    tiers: dict[Clue, Tier]
    explained: Clue | None = None  # the clue that would have won but for a causal link


def rank_clues(clues: Sequence[Clue], warnings: Sequence[Clue], distant: Sequence[Clue]) -> Verdict | None:
    """`clues` are in the order of their files and lines."""
    tiers = _tiers(clues)
    top = max(tiers.values(), default=Tier.CONTEXT)
    if top is Tier.CONTEXT:
        return None
    verdict = Verdict(_first([clue for clue in clues if tiers[clue] is top]), tiers)
    passed = {verdict.winner}
    causes = [clue for clue in clues if clue.signature and clue.signature.explains and tiers[clue] > Tier.AFTERMATH]
    while True:
        winner = verdict.winner
        # Where the winner hides its reason, a link to anything else that happened will do.
        targets = [winner] if winner.tier > Tier.LEAD else _distinct([winner, *clues])
        able = [clue for clue in causes if _explains(clue, winner, near=clue.tier > winner.tier)]
        # A known message with a category of its own is a better lead than "any crash may follow".
        has_lead = winner.tier is Tier.LEAD and winner.signature is not None
        for group, near in ((warnings, not has_lead), (distant, False)):
            able += [w for w in _distinct(group) if any(_precedes(w, t) and _explains(w, t, near) for t in targets)]
        able = [clue for clue in able if clue not in passed and clue.signature is not winner.signature]
        if not able:
            return verdict
        best = max(clue.tier for clue in able)
        verdict.explained, verdict.winner = winner, _first([clue for clue in able if clue.tier is best])
        passed.add(verdict.winner)


def _tiers(clues: Sequence[Clue]) -> dict[Clue, Tier]:
    """Demote what came after a process was already lost."""
    tiers: dict[Clue, Tier] = {}
    lost: dict[tuple[int, int | None], Clue] = {}
    failed_files: set[int] = set()
    victims = {clue.rank for clue in clues if clue.tier is Tier.PEER} - {None}
    has_peer = any(clue.tier is Tier.PEER for clue in clues)
    own_failures = {
        clue.findings.file
        for clue in clues
        if clue.tier >= Tier.DEATH and clue.category is not Category.TERMINATED and not clue.weak
    }
    pids = {clue.line.prefix.pid for clue in clues if clue.is_death} - {None}
    for clue in clues:
        file, tier = clue.findings.file, clue.tier
        earlier = lost.get((file, clue.rank))
        if clue.category is Category.TERMINATED and tier > Tier.ABORT:
            # Launchers and schedulers stop the rest of a job once one process has failed.
            if file in failed_files or own_failures - {file}:
                tier = Tier.AFTERMATH
        elif earlier and _follows_from(clue, earlier):
            tier = min(tier, Tier.AFTERMATH)
        elif has_peer and tier is Tier.LEAD and clue.category is Category.COMMUNICATION:
            tier = Tier.AFTERMATH
        elif clue.is_death and clue.rank in victims and not (earlier and earlier.is_death):
            tier = min(tier, Tier.ABORT)
        elif clue.weak and (
            (has_peer and tier is Tier.UNEXPLAINED) or (pids and clue.line.prefix.pid not in {*pids, None})
        ):
            tier = Tier.AFTERMATH
        tiers[clue] = tier
        if tier in (Tier.PEER, Tier.DEATH) or (tier is Tier.ABORT and clue.signal == "SIGABRT" and clue.match):
            lost.setdefault((file, clue.rank), clue)
        if tier >= Tier.PEER and not clue.weak and clue.category is not Category.TERMINATED:
            failed_files.add(file)
    return tiers


def _follows_from(clue: Clue, earlier: Clue) -> bool:
    if clue.position == earlier.position or clue.tier is Tier.PEER or clue.tier >= Tier.LIKELY:
        return False
    if earlier.tier is Tier.PEER:
        chained = bool(clue.stack and clue.stack.raised and clue.stack.raised.link)
        return clue.rank is not None or chained or clue.tier < Tier.HANDLED
    return clue.tier in (Tier.UNEXPLAINED, Tier.LEAD)


def _first(clues: Sequence[Clue]) -> Clue:
    """The earliest in its file; between files the clocks decide, as the last resort that they are."""
    earliest: dict[int, Clue] = {}
    for clue in sorted(clues, key=_order_in_file):
        earliest.setdefault(clue.findings.file, clue)
    times = {clue: seconds(clue.line.prefix.time) if clue.line.prefix.time else None for clue in earliest.values()}
    timed = all(time is not None for time in times.values())
    return min(earliest.values(), key=lambda clue: (times[clue] or 0 if timed else 0, clue.findings.file))


def _order_in_file(clue: Clue) -> tuple[object, ...]:
    conditions = clue.signature.conditions if clue.signature else 0
    if clue.tier in (Tier.DEATH, Tier.ABORT, Tier.AFTERMATH):
        return clue.weak, clue.match is None, clue.signal == "SIGTERM", clue.position, -conditions
    if clue.tier in (Tier.UNEXPLAINED, Tier.LEAD):
        # A wrapper that is known to hide its reason says less than any line that might hold it.
        is_wrapper = clue.category is Category.UNKNOWN
        hides = not clue.signature and hides_its_reason(clue.line.body.strip())
        return -max(clue.strength, Strength.FAINT), is_wrapper, hides, clue.position, -conditions
    if clue.tier is Tier.LOCATED:
        return clue.confidence != "high", bool(clue.signature and clue.signature.generic), -conditions, clue.position
    return clue.position, -conditions, clue.category in SHAPELESS, -len(clue.match.text) if clue.match else 0


def _distinct(clues: Sequence[Clue]) -> list[Clue]:
    found: dict[object, Clue] = {}
    for clue in clues:
        found.setdefault((clue.signature.id if clue.signature else None, clue.category, clue.signal), clue)
    return list(found.values())


def _precedes(warning: Clue, target: Clue) -> bool:
    return target.tier > Tier.CONTEXT and (
        warning.findings is not target.findings or warning.position <= target.position
    )


def _explains(cause: Clue, effect: Clue, near: bool) -> bool:
    """`near` admits the loose link to any crash."""
    effect_id = effect.signature.id if effect.signature else ""
    crashed = (effect.is_death and effect.signal not in STOP_SIGNALS) or effect.tier is Tier.LOCATED
    for link in cause.signature.explains if cause.signature else ():
        if link == "crash":
            # SIGILL and SIGFPE name their own cause.
            if (
                near
                and effect.tier <= Tier.LEAD
                and effect.signal not in ("SIGILL", "SIGFPE")
                and (crashed or (effect.signature and effect.signature.like_crash))
            ):
                return True
        elif link == effect.category or fnmatchcase(effect_id, link):
            return True
    return False
