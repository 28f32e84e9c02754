"""Ties each anchor to the signatures, formats and environment rules that it stands for."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from functools import cached_property, lru_cache

import msgspec

from faultlens.cache import cached
from faultlens.formats.base import Format
from faultlens.formats.registry import FORMATS
from faultlens.knowledge.cues import cues
from faultlens.knowledge.loading import Knowledge
from faultlens.knowledge.schema import Anchor, Signature
from faultlens.knowledge.vocabulary import EnvironmentRule, environment_rules
from faultlens.scanning.scanner import Needle, Scanner


@dataclass
class Candidates:
    """What might match a line."""

    patterns: list[tuple[Signature, int]] = field(default_factory=list)
    formats: list[Format] = field(default_factory=list)
    environment: list[tuple[EnvironmentRule, str]] = field(default_factory=list)


class Catalog:
    def __init__(self, knowledge: Knowledge) -> None:
        targets: dict[Needle, Candidates] = {}

        def under(anchors: Iterable[Anchor]) -> Iterable[Candidates]:
            return (
                targets.setdefault(Needle(a.text.encode(), True, a.caseless and a.text != a.text.upper()), Candidates())
                for a in anchors
            )

        for entry in knowledge.entries:
            for index, anchors in enumerate(entry.anchors):
                for target in under(anchors):
                    target.patterns.append((entry.signature, index))
        rules = [(rule, pattern) for rule in environment_rules() for pattern in rule.patterns]
        for item, anchors in zip(rules, _anchors([pattern for _, pattern in rules]), strict=True):
            for target in under(anchors):
                target.environment.append(item)
        for block_format in FORMATS:
            for anchor in block_format.anchors:
                targets.setdefault(Needle(anchor.encode(), False, True), Candidates()).formats.append(block_format)
        self._targets = list(targets.values())
        self.scanner = Scanner(list(targets))
        self.countable = frozenset(
            number
            for number, target in enumerate(self._targets)
            if not target.formats and not any(signature.is_failure for signature, _ in target.patterns)
        )
        self.candidates_of = lru_cache(maxsize=4096)(self._merge)

    @cached_property
    def scanner_with_cues(self) -> Scanner:
        return Scanner(self.scanner.needles, list(cues().values()))

    def candidates(self, text: str) -> Candidates:
        return self.candidates_of(frozenset(number for number, _ in self.scanner.scan(text.encode())))

    def block_anchors(self, data: bytes) -> Iterator[int]:
        """Where the formats' anchors end in a text of many lines."""
        return (end for number, end in self.scanner.scan(data) if self._targets[number].formats)

    def _merge(self, numbers: frozenset[int]) -> Candidates:
        targets = [self._targets[number] for number in sorted(numbers)]
        patterns = {(signature.id, index): (signature, index) for t in targets for signature, index in t.patterns}
        formats = {id(block_format) for target in targets for block_format in target.formats}
        return Candidates(
            [patterns[key] for key in sorted(patterns)],
            [block_format for block_format in FORMATS if id(block_format) in formats],
            list(dict.fromkeys(item for target in targets for item in target.environment)),
        )


@lru_cache(maxsize=2)
def catalog_for(knowledge: Knowledge) -> Catalog:
    return Catalog(knowledge)


def _anchors(patterns: list[str]) -> list[tuple[Anchor, ...]]:
    def build() -> bytes:
        from faultlens.knowledge.anchors import anchors_of

        return msgspec.msgpack.encode([anchors_of(pattern) for pattern in patterns])

    return msgspec.msgpack.decode(
        cached("environment", map(str.encode, patterns), build), type=list[tuple[Anchor, ...]]
    )
