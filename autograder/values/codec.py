"""Python values as MessagePack, exactly and with their types, in both directions.

Nothing is unpickled. Courses store their drawn inputs in this form, so a code keeps its meaning.
"""

import struct
from collections.abc import Callable
from functools import lru_cache
from typing import Any

import numpy as np
from msgspec import Raw, ValidationError
from msgspec.msgpack import Decoder, Encoder, Ext

from autograder.values import standard, tables
from autograder.values.limits import MAX_BYTES, MAX_DEPTH, MAX_ITEMS, Uncarried
from autograder.values.stand_ins import Callback, File, Handle

# Gives what crosses in place of an object that is not data, or raises `Uncarried`.
Replace = Callable[[Any], Any]
# Gives the object for which a stand-in has arrived.
Resolve = Callable[[Handle | Callback], Any]

_DTYPES: dict[int, np.dtype[Any]] = {1: np.dtype("<f8"), 2: np.dtype("<i8"), 3: np.dtype("?")}
_FILE, _PAIRS, _TUPLE, _SET, _FROZENSET, _NAMED, _FLOAT64, _FLOAT64S = range(4, 12)
_HANDLE, _CALLBACK = 12, 13
_ARRAY_CODES = {dtype: code for code, dtype in _DTYPES.items()}
_CONTAINER_CODES: dict[type, int] = {tuple: _TUPLE, set: _SET, frozenset: _FROZENSET}
_NESTED = {_PAIRS, _TUPLE, _SET, _FROZENSET, _NAMED}
_AS_THEY_ARE = {float, bool, type(None), bytes}
_SHAPES = [struct.Struct(f"<{count}I") for count in range(65)]
_DOUBLE = struct.Struct("<d")

pack = Encoder().encode


def refuse(value: object) -> Any:
    """The `Replace` of a place where only data may cross."""
    raise Uncarried(f"an object of type {type(value).__name__}")


class Writer:
    """Turns one value into what MessagePack can hold. Without `labels`, pandas is not data."""

    __slots__ = ("_bytes", "_items", "_labels", "_replace")

    def __init__(self, replace: Replace = refuse, labels: bool = True) -> None:
        self._replace, self._labels = replace, labels
        self._items = self._bytes = 0

    def tagged(self, value: Any, depth: int = 0) -> Any:
        """Raises `Uncarried` if the value is over a limit."""
        kind = type(value)
        if kind is np.ndarray:
            self._spend(value.nbytes, value)
            if (code := _ARRAY_CODES.get(value.dtype)) is not None:
                return Ext(code, _header(value.shape) + value.tobytes())
        elif kind is np.float64:
            return Ext(_FLOAT64, _DOUBLE.pack(value))
        elif kind is str or kind is bytes:
            self._spend(len(value), value)
            if kind is bytes or _is_utf8(value):
                return value
        elif kind in _AS_THEY_ARE or (kind is int and -(2**63) <= value < 2**63):
            return value
        if depth >= MAX_DEPTH:
            raise Uncarried(f"a value that holds itself, or is nested over {MAX_DEPTH} deep")
        if kind is list or kind is dict or kind in _CONTAINER_CODES:
            return self._container(value, depth + 1)
        return self._other(value, depth + 1)

    def _spend(self, size: int, value: Any) -> None:
        self._bytes += size
        if self._bytes > MAX_BYTES:
            what = f"an array of shape {value.shape}" if hasattr(value, "shape") else "text"
            raise Uncarried(f"{what}, in a value of over {MAX_BYTES >> 20} MB")

    def _container(self, value: Any, depth: int) -> Any:
        kind = type(value)
        self._items += len(value)
        if self._items > MAX_ITEMS:
            raise Uncarried(f"a {kind.__name__}, in a value of over {MAX_ITEMS:,} items")
        if kind is dict:
            if all(type(key) is str and key.isascii() for key in value):
                return {key: self.tagged(entry, depth) for key, entry in value.items()}
            pairs = [[self.tagged(item, depth) for item in pair] for pair in value.items()]
            return Ext(_PAIRS, pack(pairs))
        if kind is list and len(value) > 3:
            kinds = set(map(type, value))
            if kinds == {float}:
                return value
            if kinds == {np.float64}:
                return Ext(_FLOAT64S, np.array(value).tobytes())
        items = [self.tagged(item, depth) for item in value]
        if kind is list:
            return items
        # Sorted, so that equal sets give equal bytes in every process.
        return Ext(
            _CONTAINER_CODES[kind], pack(items if kind is tuple else sorted(items, key=pack))
        )

    def _other(self, value: Any, depth: int) -> Any:
        kind = type(value)
        if kind is File:
            return Ext(_FILE, f"{value.name}/{value.text}".encode())
        if kind is Handle:
            return Ext(_HANDLE, pack((value.key, value.type_name)))
        if kind is Callback:
            return Ext(_CALLBACK, pack(value.number))
        if tables.is_pandas(value):
            parts = tables.taken_apart(value) if self._labels else None
        else:
            parts = standard.taken_apart(value)
        if parts is None:
            return self.tagged(self._replace(value), depth)
        if parts[0] == "array":
            self._bytes -= value.nbytes  # They are counted again, as bytes.
        return Ext(_NAMED, pack([self.tagged(part, depth) for part in parts]))


def encode(value: Any, replace: Replace = refuse) -> bytes:
    """The value as bytes."""
    return pack(Writer(replace).tagged(value))


def _is_utf8(text: str) -> bool:
    try:
        return text.isascii() or bool(text.encode())
    except UnicodeEncodeError:
        return False


@lru_cache(1024)
def _header(shape: tuple[int, ...]) -> bytes:
    standard.require_listable(shape)
    return struct.pack(f"<B{len(shape)}I", len(shape), *shape)


_handle = Decoder(tuple[int | str, str]).decode
_number = Decoder(int).decode


def _leaf(code: int, data: bytes | memoryview, resolve: Resolve | None) -> Any:
    if code in _DTYPES:
        shape = _SHAPES[data[0]].unpack_from(data, 1)
        if 0 in shape:
            standard.require_listable(shape)
        return np.ndarray(shape, _DTYPES[code], data, 1 + 4 * data[0]).copy()
    if code == _FLOAT64:
        return np.float64(*_DOUBLE.unpack(data))
    if code == _FLOAT64S:
        return list(np.frombuffer(data))
    if code == _FILE:
        name, _, text = str(data, "utf-8").partition("/")
        return File(name, text)
    if code not in (_HANDLE, _CALLBACK):
        raise ValueError("an unknown kind of value")
    stand_in = Handle(*_handle(data)) if code == _HANDLE else Callback(_number(data))
    return resolve(stand_in) if resolve else stand_in


def _nested(code: int, items: Any) -> Any:
    if type(items) is not list:
        raise ValueError("a container without items")
    if code == _TUPLE:
        return tuple(items)
    if code == _NAMED:
        name, *parts = items
        is_table = name.startswith(tables.PREFIX)
        return tables.built(name, parts) if is_table else standard.BUILDERS[name](*parts)
    if code == _PAIRS:
        standard.distinct(key for key, _ in items)
        return dict(items)
    standard.distinct(items)
    return set(items) if code == _SET else frozenset(items)


def trusted_decoder(kind: Any = Any, resolve: Resolve | None = None) -> Callable[[Any], Any]:
    """A quick decoder, for bytes that the grader wrote. Every array is a fresh, writable copy."""

    def restored(code: int, data: memoryview) -> Any:
        return _nested(code, inner(data)) if code in _NESTED else _leaf(code, data, resolve)

    inner = Decoder(ext_hook=restored).decode
    return Decoder(kind, ext_hook=restored).decode


decode_trusted = trusted_decoder()

# Decoded a level at a time: left to itself, the decoder would hash whatever a map has for keys.
_one_level = Decoder(bool | int | float | str | list[Raw] | dict[str, Raw] | Ext | None).decode
_flat_list = Decoder(list[bool | int | float | str | None]).decode
_binary = Decoder(bytes).decode
_BINARY_TAGS = (0xC4, 0xC5, 0xC6)
_LONG_LIST = 8


class Reader:
    """Reads one value that may be forged. Whatever walks it later ends in good time."""

    __slots__ = ("_bytes", "_items", "_resolve")

    def __init__(self, resolve: Resolve | None = None) -> None:
        self._resolve = resolve
        self._items = self._bytes = 0

    def read(self, raw: Raw | bytes, depth: int = 0) -> Any:
        """Raises some `Exception` if the bytes are not a value within the limits."""
        if memoryview(raw)[0] in _BINARY_TAGS:
            return _binary(raw)
        value = _one_level(raw)
        kind = type(value)
        if kind is Ext:
            if value.code not in _NESTED:
                return _leaf(value.code, value.data, self._resolve)
            # Each level is a copy of those below it.
            self._spend(depth, size=len(value.data))
            return self._counted(_nested(value.code, self.read(value.data, depth + 1)), depth)
        if kind is list:
            self._spend(depth, items=len(value))
            if len(value) > _LONG_LIST:
                try:
                    return _flat_list(raw)
                except ValidationError:
                    pass
            return [self.read(item, depth + 1) for item in value]
        if kind is dict:
            self._spend(depth, items=len(value))
            return {key: self.read(entry, depth + 1) for key, entry in value.items()}
        return value

    def _counted(self, value: Any, depth: int) -> Any:
        if type(value) is range:
            self._spend(depth, items=len(value))
        return value

    def _spend(self, depth: int, items: int = 0, size: int = 0) -> None:
        # The bounds are wider than the writer's, which does not count the parts that it adds.
        self._items, self._bytes = self._items + items, self._bytes + size
        if depth > 3 * MAX_DEPTH or self._items > 4 * MAX_ITEMS or self._bytes > 16 * MAX_BYTES:
            raise ValueError("the value holds too many items, or is nested too deeply")
