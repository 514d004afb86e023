"""The standard library's and NumPy's data types, each as a name and a few simpler values.

The values may be forged, so no builder runs code that they name, and none works without bound.
"""

import datetime as dt
import math
import random
from collections import Counter, OrderedDict, defaultdict, deque, namedtuple
from collections.abc import Callable, Hashable, Iterable
from decimal import Decimal
from fractions import Fraction
from functools import lru_cache
from typing import Any

import numpy as np

from autograder.values.limits import MAX_INTEGER_BITS, MAX_ITEMS, Uncarried

Parts = tuple[Any, ...]

# hash(-1) == hash(-2), so honest coordinates collide a little.
_KEYS_TO_A_HASH = 256
_MAX_FRACTION_BITS = 1 << 14
_MAX_EXPONENT = 10_000
_MAX_FIELDS = 255
_CLASSES: dict[str, type] = {
    f"{kind.__module__}.{kind.__name__}": kind
    for kind in (
        *(bool, int, float, complex, str, bytes, list, tuple, dict, set, frozenset),
        *np.sctypeDict.values(),
    )
}
_CLASS_NAMES = {kind: name for name, kind in _CLASSES.items()}
_BIT_GENERATORS = ("PCG64", "PCG64DXSM", "MT19937", "Philox", "SFC64")
_NAMED_TUPLE_OWN = {"_make", "_replace", "_asdict", "__replace__", "__getnewargs__", "__new__"}
_NAMED_TUPLE_OWN |= {"__repr__", "__annotate_func__", "__class_getitem__"}


def distinct(keys: Iterable[Hashable]) -> None:
    """Refuses keys that are made to share a hash, which would take quadratic time to store."""
    if max(Counter(map(hash, keys)).values(), default=0) > _KEYS_TO_A_HASH:
        raise ValueError("too many keys share a hash")


def require_listable(shape: tuple[int, ...]) -> None:
    """An empty array of a vast shape costs no bytes, but listing it would."""
    if 0 in shape and math.prod(shape[: shape.index(0)]) > 10_000:
        raise Uncarried(f"an empty array of shape {shape}")


def taken_apart(value: Any) -> Parts | None:
    """The name of its builder and what that needs, or None if it is not one of these types."""
    kind = type(value)
    if kind in _TAKE_APART:
        return _TAKE_APART[kind](value)
    if isinstance(value, np.generic) and kind.__module__ == "numpy":
        return "scalar", np.asarray(value)
    if _is_plain_named_tuple(kind):
        return "namedtuple", kind.__name__, list(kind._fields), list(value)
    # By name, since numpy.random and numpy.ma are imported only when they are used.
    if kind.__module__.startswith(("numpy.random", "numpy.ma")) and kind.__name__ in _LAZY:
        return _LAZY[kind.__name__](value)
    return None


def _is_plain_named_tuple(kind: Any) -> bool:
    """One with methods of its own is an object."""
    if kind.__bases__ != (tuple,) or "_fields" not in vars(kind):
        return False
    own = (member for name, member in vars(kind).items() if name not in _NAMED_TUPLE_OWN)
    return not any(callable(m) or isinstance(m, property | classmethod) for m in own)


def _integer(value: int) -> Parts:
    if value.bit_length() > MAX_INTEGER_BITS:
        raise Uncarried(f"an integer of {value.bit_length():,} bits")
    return "int", value.to_bytes(value.bit_length() // 8 + 1, signed=True)


def _array(array: np.ndarray) -> Parts:
    require_listable(array.shape)
    if array.dtype.kind in "OT":
        return "objects", list(array.shape), array.ravel().tolist(), array.dtype.kind
    if array.dtype.hasobject or not array.dtype.itemsize:
        raise Uncarried(f"an array of type {array.dtype}")
    return "array", list(array.shape), np.lib.format.dtype_to_descr(array.dtype), array.tobytes()


def _checked(build: Callable[..., Any], *parts: Any) -> Parts:
    """The parts, once it is sure that the other side would not refuse them."""
    build(*parts[1:])
    return parts


def _fraction(numerator: int, denominator: int) -> Fraction:
    if max(numerator.bit_length(), denominator.bit_length()) > _MAX_FRACTION_BITS:
        raise Uncarried("a Fraction with thousands of digits")
    return Fraction(numerator, denominator)


def _decimal(text: str) -> Decimal:
    if len(text) > _MAX_EXPONENT or abs((value := Decimal(text)).adjusted()) > _MAX_EXPONENT:
        raise Uncarried("a Decimal with thousands of digits")
    return value


def _range(start: int, stop: int, step: int) -> range:
    if (made := range(start, stop, step))[MAX_ITEMS:]:
        raise Uncarried(f"a range of over {MAX_ITEMS:,} numbers")
    return made


def _moment(value: dt.datetime | dt.time) -> Parts:
    parts = type(value).__name__, value.isoformat()
    zone = getattr(getattr(value, "tzinfo", None), "key", None)
    return (*parts, value.fold, zone) if zone or getattr(value, "fold", 0) else parts


def _clock(moment: dt.datetime | dt.time, fold: int = 0, zone: str | None = None) -> Any:
    """The text holds neither a zone's name nor which of a repeated hour is meant."""
    if zone is None:
        return moment.replace(fold=fold)
    from zoneinfo import ZoneInfo

    return moment.replace(fold=fold, tzinfo=ZoneInfo(zone))


_TAKE_APART: dict[type, Callable[[Any], Parts | None]] = {
    int: _integer,
    str: lambda text: ("str", text.encode(errors="surrogatepass")),
    complex: lambda number: ("complex", number.real, number.imag),
    bytearray: lambda data: ("bytearray", bytes(data)),
    range: lambda span: _checked(_range, "range", span.start, span.stop, span.step),
    slice: lambda cut: ("slice", cut.start, cut.stop, cut.step),
    type(...): lambda _: ("...",),
    type: lambda kind: ("class", _CLASS_NAMES[kind]) if kind in _CLASS_NAMES else None,
    Fraction: lambda ratio: _checked(_fraction, "Fraction", ratio.numerator, ratio.denominator),
    Decimal: lambda number: _checked(_decimal, "Decimal", str(number)),
    deque: lambda items: ("deque", list(items), items.maxlen),
    OrderedDict: lambda table: ("OrderedDict", dict(table)),
    Counter: lambda table: ("Counter", dict(table)),
    # One whose factory is the student's own function is an object.
    defaultdict: lambda table: (
        ("defaultdict", table.default_factory, dict(table))
        if table.default_factory in (None, *_CLASS_NAMES)
        else None
    ),
    type({}.keys()): lambda keys: ("keys", dict.fromkeys(keys)),
    type({}.values()): lambda values: ("values", list(values)),
    type({}.items()): lambda items: ("items", dict(items)),
    dt.date: _moment,
    dt.time: _moment,
    dt.datetime: _moment,
    dt.timedelta: lambda span: ("timedelta", span.days, span.seconds, span.microseconds),
    random.Random: lambda rng: ("Random", rng.getstate()),
    np.ndarray: _array,
    np.matrix: lambda matrix: ("matrix", np.asarray(matrix)),
}
_LAZY: dict[str, Callable[[Any], Parts]] = {
    "Generator": lambda rng: ("Generator", rng.bit_generator.state, _seed_of(rng.bit_generator)),
    "RandomState": lambda rng: ("RandomState", rng.get_state(legacy=False)),
    "MaskedArray": lambda array: ("masked", np.asarray(array.data), np.ma.getmaskarray(array)),
}


def _seed_of(bits: Any) -> dict[str, Any]:
    """What `spawn` draws on."""
    state: dict[str, Any] = getattr(bits.seed_seq, "state", {"entropy": 0})
    return {name: value for name, value in state.items() if name != "pool_size"}


def _exactly(kind: type, value: Any) -> Any:
    if type(value) is not kind:
        raise TypeError(f"not a {kind.__name__}")
    return value


def _big_integer(data: bytes) -> int:
    if len(_exactly(bytes, data)) > MAX_INTEGER_BITS // 8 + 1:
        raise ValueError("too large an integer")
    return int.from_bytes(data, signed=True)


def _typed_array(shape: list[int], description: Any, data: bytes) -> np.ndarray:
    dtype = np.lib.format.descr_to_dtype(description)
    array = np.frombuffer(_exactly(bytes, data), dtype).reshape(shape)
    require_listable(array.shape)
    return array.copy()


def _object_array(shape: list[int], items: list[Any], kind: str) -> np.ndarray:
    array = np.fromiter(_exactly(list, items), object, len(items)).reshape(shape)
    require_listable(array.shape)
    return array.astype("T") if kind == "T" else array


@lru_cache(64)
def _named_tuple(name: str, fields: tuple[str, ...]) -> Any:
    if len(fields) > _MAX_FIELDS:
        raise ValueError("too many fields")
    return namedtuple(name, fields, rename=True)


def _bit_generator(state: dict[str, Any], seed: Any = 0) -> Any:
    # NumPy takes these positions on trust, and would read beyond its buffers.
    positions = (state["state"].get("pos", 0), 624), (state.get("buffer_pos", 0), 4)
    known = state["bit_generator"] in _BIT_GENERATORS
    if not known or not all(0 <= position <= most for position, most in positions):
        raise ValueError("an impossible generator")
    return getattr(np.random, state["bit_generator"])(seed)


def _generator(state: dict[str, Any], seed: dict[str, Any]) -> Any:
    if len(repr(seed)) > 10_000 or "pool_size" in seed:
        raise ValueError("an impossible seed")
    bits = _bit_generator(state, np.random.SeedSequence(**seed))
    bits.state = state
    return np.random.Generator(bits)


def _random_state(state: dict[str, Any]) -> Any:
    rng = np.random.RandomState(_bit_generator(state))
    rng.set_state(state)
    return rng


def _random(state: tuple[Any, ...]) -> random.Random:
    rng = random.Random(0)
    rng.setstate(state)
    return rng


BUILDERS: dict[str, Callable[..., Any]] = {
    "int": _big_integer,
    "str": lambda data: data.decode(errors="surrogatepass"),
    "complex": lambda real, imag: complex(_exactly(float, real), _exactly(float, imag)),
    "bytearray": lambda data: bytearray(_exactly(bytes, data)),
    "range": _range,
    "slice": slice,
    "...": lambda: ...,
    "class": _CLASSES.__getitem__,
    "Fraction": _fraction,
    "Decimal": _decimal,
    "deque": lambda items, most: deque(_exactly(list, items), most),
    "OrderedDict": lambda table: OrderedDict(_exactly(dict, table)),
    "Counter": lambda table: Counter(_exactly(dict, table)),
    "defaultdict": lambda make, table: defaultdict(
        make and _exactly(type, make), _exactly(dict, table)
    ),
    "keys": lambda table: _exactly(dict, table).keys(),
    "values": lambda items: dict(enumerate(_exactly(list, items))).values(),
    "items": lambda table: _exactly(dict, table).items(),
    "namedtuple": lambda name, fields, items: _named_tuple(name, tuple(fields))(*items),
    "date": dt.date.fromisoformat,
    "time": lambda text, *more: _clock(dt.time.fromisoformat(text), *more),
    "datetime": lambda text, *more: _clock(dt.datetime.fromisoformat(text), *more),
    "timedelta": dt.timedelta,
    "Random": _random,
    "array": _typed_array,
    "objects": _object_array,
    "scalar": lambda array: _exactly(np.ndarray, array)[()],
    "matrix": lambda array: _exactly(np.ndarray, array).view(np.matrix),
    "masked": lambda data, mask: np.ma.array(_exactly(np.ndarray, data), mask=mask),
    "Generator": _generator,
    "RandomState": _random_state,
}
