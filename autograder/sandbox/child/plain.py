"""Turns whatever a function returned into plain data, whichever container it came in."""

from collections.abc import Mapping, Sequence, Set
from decimal import Decimal
from numbers import Real
from typing import Any

import numpy as np

from autograder.sandbox.values import MAX_DIMENSIONS, Opaque

MAX_NUMBERS = 250_000
_MAX_ITEMS = 20_000
_MAX_DEPTH = 8
_MAX_TEXT = 2_000
_FLOATS = {float, np.float64}


def plain(value: Any, depth: int = 0) -> Any:
    kind = type(value)
    if kind in _FLOATS:
        return float(value)
    if value is None or kind is bool:
        return value
    # The usual results come first, since the tests for abstract classes are slow.
    if kind is np.ndarray and depth < _MAX_DEPTH:
        return _array(value, depth)
    if kind in (tuple, list) and depth < _MAX_DEPTH and len(value) <= _MAX_ITEMS:
        return _sequence(value, depth)
    if isinstance(value, str):
        return value[:_MAX_TEXT].encode(errors="replace").decode()
    if isinstance(value, int | np.integer) and -(2**63) <= value < 2**63:
        return int(value)
    if isinstance(value, np.bool_):
        return bool(value)
    if isinstance(value, Real | Decimal):
        return float(value)
    if depth < _MAX_DEPTH and not isinstance(value, type):
        if hasattr(value, "__array__"):
            return _array(np.asarray(value), depth)
        if isinstance(value, Sequence | Set | Mapping) and len(value) <= _MAX_ITEMS:
            return _container(value, depth)
    return Opaque(kind.__name__)


def _array(array: np.ndarray, depth: int) -> Any:
    if array.size > MAX_NUMBERS or array.ndim > MAX_DIMENSIONS:
        return Opaque(f"array of shape {array.shape}")
    if array.dtype.kind in "fiub":
        return array if array.size else np.zeros([min(n, 4) for n in array.shape[:2]])
    if array.dtype.kind == "c" and not array.imag.any():
        return array.real
    return plain(array.tolist(), depth + 1)


def _container(value: Any, depth: int) -> Any:
    if isinstance(value, Mapping):
        return {_key(key): plain(entry, depth + 1) for key, entry in value.items()}
    return _sequence(sorted(value, key=str) if isinstance(value, Set) else value, depth)


def _sequence(value: Sequence[Any], depth: int) -> Any:
    if len(value) > 8 and set(map(type, value)) <= _FLOATS:
        return np.array(value, float)
    return [plain(entry, depth + 1) for entry in value]


def _key(key: Any) -> Any:
    if isinstance(key, tuple):
        return tuple(map(_key, key))
    simple = plain(key)
    return simple if isinstance(simple, str | int | float | None) else plain(str(key))
