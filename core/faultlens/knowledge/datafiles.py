"""Loads a built-in TOML file as typed values."""

from collections.abc import Hashable
from functools import cache
from typing import Any, TypeVar, cast

import msgspec

from faultlens.cache import cached
from faultlens_data import ROOT

T = TypeVar("T")


def load(name: str, shape: type[T]) -> T:
    loaded: T = _load(name, cast("Hashable", shape))
    return loaded


@cache
def _load(name: str, shape: Any) -> Any:
    # Parsing all the tables as TOML would take longer than analyzing a small log.
    source = (ROOT / name).read_bytes()
    return msgspec.msgpack.decode(cached(name.replace("/", "_"), [source], lambda: _packed(source)), type=shape)


def _packed(source: bytes) -> bytes:
    import tomllib

    return msgspec.msgpack.encode(tomllib.loads(source.decode()))
