"""Which rank, host and attempt wrote a file, from its path and its lines' prefixes."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import PurePath

from faultlens.diagnosis.findings import Findings
from faultlens.diagnosis.nearby import captured
from faultlens.knowledge.vocabulary import vocabulary
from faultlens.patterns import compiled

_PATH_PARTS = 5
_NUMBER = re.compile(r"[0-9]{1,18}")


@dataclass(frozen=True)
class FileOrigin:
    rank: int | None = None
    host: str | None = None
    device: str | None = None
    attempt: int | None = None


def origins_of(files: Sequence[Findings]) -> list[FileOrigin]:
    origins = [_origin_of(findings, alone=len(files) == 1) for findings in files]
    unranked = {index: findings.lines.log.name for index, findings in enumerate(files) if origins[index].rank is None}
    # Files that are numbered by host hold several ranks each.
    if len({origins[index].host for index in unranked}) < len(unranked):
        for index, rank in _numbered(unranked):
            origins[index] = replace(origins[index], rank=rank)
    return origins


def _numbered(names: dict[int, str]) -> Iterator[tuple[int, int]]:
    """Names alike but for a number that runs from 0 without a gap are those of ranks."""
    families: dict[str, dict[int, list[int]]] = {}
    for index, name in names.items():
        families.setdefault(_NUMBER.sub("#", name), {})[index] = [int(number) for number in _NUMBER.findall(name)]
    for family in families.values():
        columns = zip(*family.values(), strict=False)
        ranks = [column for column in columns if len(column) > 1 and sorted(column) == list(range(len(column)))]
        yield from zip(family, ranks[-1], strict=True) if ranks else ()


def _origin_of(findings: Findings, alone: bool) -> FileOrigin:
    """A file that stands `alone` may be a whole job's output, whatever rank its lines name."""
    log = findings.lines.log
    path = "/" + "/".join(PurePath(log.name).parts[-_PATH_PARTS:])
    found: dict[str, str] = {}
    for pattern in vocabulary().paths:
        for match in list(compiled(pattern).finditer(path))[-1:]:
            found = captured(match) | found
    rank = int(found["rank"]) if "rank" in found else None
    host = found.get("host")
    if not alone:
        prefixes = [line.prefix for line in (*findings.edges(), *(match.line for match in findings.matches))]
        ranks = {prefix.rank for prefix in prefixes} - {None}
        hosts = {prefix.host for prefix in prefixes} - {None}
        # Paths often give only the rank within one host.
        rank = ranks.pop() if len(ranks) == 1 else None if ranks else rank
        host = host or (hosts.pop() if len(hosts) == 1 else None)
    return FileOrigin(rank, host, found.get("device"), int(found["attempt"]) if "attempt" in found else None)
