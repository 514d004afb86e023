"""Arguments and results as MessagePack. A result may be forged, so reading one is bounded."""

import math
import re
import struct
from collections import Counter
from collections.abc import Hashable
from functools import lru_cache
from typing import Any

import numpy as np
from msgspec import Raw
from msgspec.msgpack import Decoder, Encoder, Ext

MAX_ITEMS = 200_000
MAX_DEPTH = 16
MAX_DIMENSIONS = 6

_OPAQUE, _FILE, _PAIRS = 0, 4, 5
_DTYPES: dict[int, np.dtype[Any]] = {1: np.dtype("<f8"), 2: np.dtype("<i8"), 3: np.dtype("?")}
_CODES = {"f": 1, "i": 2, "u": 2, "b": 3}
_SHAPES = [struct.Struct(f"<{count}I") for count in range(MAX_DIMENSIONS + 1)]
_CONTAINERS: dict[int, Any] = {6: tuple, 7: set, 8: frozenset}
_CONTAINER_CODES = {kind: code for code, kind in _CONTAINERS.items()}
_TAGGED = {list, dict, *_CONTAINER_CODES}
# hash(-1) == hash(-2), so honest coordinates collide a little.
_KEYS_TO_A_HASH = 64


class Opaque:
    """Stands for a returned object that is not data. A dataclass would be sent as a mapping."""

    def __init__(self, description: str) -> None:
        self.description = description

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Opaque) and other.description == self.description

    def __repr__(self) -> str:
        return f"<{self.description}>"


class File:
    """An argument that arrives as the name of a file in the current folder, with this text."""

    def __init__(self, name: str, text: str) -> None:
        if not re.fullmatch(r"\w[\w.-]*", name):
            raise ValueError(f"a File needs a plain name, such as 'data.txt', and not {name!r}")
        self.name, self.text = name, text

    def __repr__(self) -> str:
        return f"File({self.name!r}, {self.text!r})"


def tagged(value: Any) -> Any:
    """Marks the containers that MessagePack would turn into others."""
    kind = type(value)
    if kind is list:
        return value if _TAGGED.isdisjoint(map(type, value)) else list(map(tagged, value))
    if kind is dict:
        if all(type(key) is str for key in value):
            return {key: tagged(entry) for key, entry in value.items()}
        return Ext(_PAIRS, pack([tagged(list(pair)) for pair in value.items()]))
    if kind in _CONTAINER_CODES:
        items = [tagged(item) for item in value]
        return Ext(
            _CONTAINER_CODES[kind], pack(items if kind is tuple else sorted(items, key=pack))
        )
    return value


def _encode_extra(value: object) -> Any:
    if isinstance(value, np.ndarray):
        code = _CODES[value.dtype.kind]
        return Ext(code, _header(value.shape) + value.astype(_DTYPES[code], copy=False).tobytes())
    if isinstance(value, np.generic):
        return value.item()
    if isinstance(value, Opaque):
        return Ext(_OPAQUE, value.description.encode(errors="replace"))
    if isinstance(value, File):
        return Ext(_FILE, f"{value.name}/{value.text}".encode())
    raise NotImplementedError(f"a {type(value).__name__} is not plain data")


@lru_cache(1024)
def _header(shape: tuple[int, ...]) -> bytes:
    return struct.pack(f"<B{len(shape)}I", len(shape), *shape)


def _leaf(code: int, data: bytes | memoryview) -> Any:
    if code in _DTYPES:
        start = 1 + 4 * data[0]
        shape = _SHAPES[data[0]].unpack_from(data, 1)
        # An empty array of a vast shape costs no bytes, but listing it would.
        if 0 in shape and math.prod(n or 1 for n in shape) > len(data):
            raise ValueError("impossible shape")
        return np.ndarray(shape, _DTYPES[code], data, start).copy()
    if code == _OPAQUE:
        return Opaque(str(data[:200], "utf-8", "replace"))
    if code == _FILE:
        name, _, text = str(data, "utf-8").partition("/")
        return File(name, text)
    raise ValueError("an unknown kind of value")


def restored(code: int, data: memoryview) -> Any:
    """Undoes `tagged`, on bytes that the grader wrote."""
    if code == _PAIRS or code in _CONTAINERS:
        return _CONTAINERS.get(code, dict)(_unpack(data))
    return _leaf(code, data)


pack = Encoder(enc_hook=_encode_extra).encode
_unpack = Decoder(ext_hook=restored).decode
# Decoded a level at a time: left to itself, the decoder would hash whatever a map has for keys.
_one_level = Decoder(bool | int | float | str | list[Raw] | dict[str, Raw] | Ext | None).decode


class ResultReader:
    """Reads one result. Whatever walks it later can neither recurse too deep nor take too long."""

    def __init__(self) -> None:
        self._items = 0

    def read(self, raw: Raw | bytes, depth: int = 0) -> Any:
        value = _one_level(raw)
        kind = type(value)
        if kind is not Ext and kind is not list and kind is not dict:
            return value
        if kind is Ext and value.code != _PAIRS and value.code not in _CONTAINERS:
            return _leaf(value.code, value.data)
        self._items += 1 if kind is Ext else len(value)
        if depth >= MAX_DEPTH or self._items > MAX_ITEMS:
            raise ValueError("the result holds too many items, or is nested too deeply")
        if kind is list:
            return [self.read(item, depth + 1) for item in value]
        if kind is dict:
            return {key: self.read(entry, depth + 1) for key, entry in value.items()}
        items = self.read(value.data, depth + 1)
        if type(items) is not list:
            raise ValueError("a container without items")
        # A result's tuples are only ever keys, and it has no sets.
        return _table(items) if value.code == _PAIRS else tuple(items)


def _table(pairs: list[tuple[Hashable, Any]]) -> dict[Hashable, Any]:
    # Keys that are made to share a hash would take quadratic time to store.
    if max(Counter(hash(key) for key, _ in pairs).values(), default=0) > _KEYS_TO_A_HASH:
        raise ValueError("too many keys share a hash")
    return dict(pairs)
