"""General knowledge of logs that belongs to no signature: words, run markers, environment and category advice."""

from functools import cache

import msgspec

from faultlens.knowledge import datafiles
from faultlens.knowledge.schema import Guide, Translated
from faultlens.model import Category, Origin, Retry
from faultlens_data import ROOT


class CategoryWords(msgspec.Struct, frozen=True, forbid_unknown_fields=True):
    category: Category
    pattern: str
    samples: tuple[str, ...]


class Vocabulary(msgspec.Struct, frozen=True, forbid_unknown_fields=True):
    """Each field is described in vocabulary.toml."""

    error: str
    not_error: str
    recovery: str
    warning: str
    exception: str
    fatal: str
    vague: str
    control_flow: str
    ignored: str
    uncaught: str
    bug: str
    setting: str
    json_member: str
    json_error: str
    data: str
    prompt: str
    source_code: str
    prose: str
    guess: str
    collective: str
    timeout: str
    lock_wait: str
    words: tuple[CategoryWords, ...]


class CaptureVocabulary(msgspec.Struct, frozen=True, forbid_unknown_fields=True):
    start: str
    stall: str
    success: str
    files: dict[str, str]


class RunVocabulary(msgspec.Struct, frozen=True, forbid_unknown_fields=True):
    """Each field is described in runs.toml."""

    progress: str
    counter: str
    bar: str
    loading: str
    continuation: str
    success: str
    closing: str
    shutdown: str
    launch: str
    banner: str
    restart: str
    inspection: str
    rank: str
    parallel: str
    pid: str
    kernel: str
    rotated: str
    standard_stream: str
    dump_rank: str
    plog: str
    paths: tuple[str, ...]
    capture: CaptureVocabulary


class HangAdvice(msgspec.Struct, frozen=True, forbid_unknown_fields=True):
    origin: Origin
    retry: Retry
    en: tuple[str, ...]
    zh: tuple[str, ...]


class HangVocabulary(msgspec.Struct, frozen=True, forbid_unknown_fields=True):
    """Each field is described in hangs.toml."""

    collective: str
    may_wait: str
    point_to_point: str
    rooted: str
    peer_argument: str
    main_thread: str
    helper_process: str
    closing_signal: str
    alarm: str
    process: str
    label: str
    idle: str
    join: str
    takes_lock: str
    needs_all: frozenset[str]
    equal_inputs: frozenset[str]
    operations: dict[str, str]
    cause: dict[str, HangAdvice]


class EnvironmentRule(msgspec.Struct, frozen=True, forbid_unknown_fields=True):
    name: str
    patterns: tuple[str, ...]
    samples: tuple[str, ...]
    value: str | None = None  # for patterns that capture none


class _Environment(msgspec.Struct):
    item: tuple[EnvironmentRule, ...]


class CategoryAdvice(Translated, frozen=True, kw_only=True):
    origin: Origin
    retry: Retry


class CollectionStep(msgspec.Struct, frozen=True, forbid_unknown_fields=True):
    """How to get evidence from one stack, offered when the log holds none."""

    when: str
    en: str
    zh: str
    unless_captured: bool = False  # `faultlens run` has done it already


class Omission(msgspec.Struct, frozen=True, forbid_unknown_fields=True):
    """Steps that do not suit some logs."""

    step: str
    when: str
    unless: str | None = None


class Completion(msgspec.Struct, frozen=True, forbid_unknown_fields=True):
    """A part of a command that gives way to this log's own value."""

    part: str
    text: str


class Advice(msgspec.Struct, frozen=True):
    category: dict[Category, CategoryAdvice]
    collect: tuple[CollectionStep, ...]
    let: dict[str, str]
    omit: tuple[Omission, ...]
    complete: tuple[Completion, ...]
    leading_guides: tuple[str, ...]  # for every incident, before its own advice
    fallback_guides: tuple[str, ...]  # for one that no signature describes


class ConflictRule(msgspec.Struct, frozen=True, forbid_unknown_fields=True):
    names: tuple[str, ...]
    when: str
    en: str
    zh: str
    let: dict[str, str] = {}


@cache
def vocabulary() -> Vocabulary:
    return datafiles.load("vocabulary.toml", Vocabulary)


@cache
def run_vocabulary() -> RunVocabulary:
    return datafiles.load("runs.toml", RunVocabulary)


def hang_vocabulary() -> HangVocabulary:
    return datafiles.load("hangs.toml", HangVocabulary)


def environment_rules() -> tuple[EnvironmentRule, ...]:
    return datafiles.load("environment.toml", _Environment).item


def advice() -> Advice:
    return datafiles.load("advice.toml", Advice)


def conflict_rules() -> tuple[ConflictRule, ...]:
    return datafiles.load("conflicts.toml", dict[str, tuple[ConflictRule, ...]])["conflict"]


@cache
def guide_names() -> tuple[str, ...]:
    """As FILE.NAME, for the table NAME in guides/FILE.toml."""
    return tuple(
        f"{path.stem}.{name}" for path in sorted((ROOT / "guides").glob("*.toml")) for name in _guides(path.stem)
    )


def guide(name: str) -> Guide:
    file, _, key = name.partition(".")
    return _guides(file)[key]


def _guides(file: str) -> dict[str, Guide]:
    return datafiles.load(f"guides/{file}.toml", dict[str, Guide])
