"""The comparator. `agrees` looks at the numbers, and `equals` at their containers too."""

import math
from collections import deque
from collections.abc import Callable, Mapping, Sequence, Set
from contextvars import ContextVar
from typing import Any

import numpy as np

from autograder.checks.numeric import RELATIVE_TOLERANCE, ROUNDING, SCALARS, Tolerance, numbers
from autograder.checks.remote import Remote
from autograder.values import codec, tables
from autograder.values.stand_ins import Handle

__all__ = ["OneOf", "agrees", "equals", "numbers"]

# Set while a part is checked whose `returns` says that lists, tuples and sets are all one.
any_container: ContextVar[bool] = ContextVar("any_container", default=False)

_USUAL = Tolerance()
_LISTS = (list, tuple, deque, range, np.ndarray)
_INTEGERS = (int, np.integer)
_TRUTHS = (bool, np.bool_)
_LARGEST_COUNT = 2**53


class Several(Sequence[Any]):
    """The several results of one call, which are compared as a list of them is."""


class OneOf:
    """Several answers that are equally right. The first is shown as the expected one."""

    def __init__(self, *answers: Any) -> None:
        self.answers = tuple(map(opened, answers))


def opened(value: Any) -> Any:
    """The data behind several results, or behind an object of a class such as `Row(list)`."""
    if isinstance(value, Remote):
        return Remote.data(value)
    return list(value) if isinstance(value, Several) else value


def tolerance(scale: float, rtol: float, atol: float | None) -> Tolerance:
    """`atol`, if it is given, replaces the allowance for rounding."""
    return Tolerance(rtol, ROUNDING * scale if atol is None else atol)


def agrees(
    got: Any,
    want: Any,
    *,
    scale: float = 1.0,
    rtol: float = RELATIVE_TOLERANCE,
    atol: float | None = None,
) -> bool:
    """Whether they are equal but for rounding and containers. Each element is judged by itself."""
    return _agrees(got, want, tolerance(scale, rtol, atol))


def _agrees(got: Any, want: Any, allowed: Tolerance) -> bool:
    if type(got) is float and type(want) is float and math.isfinite(want):
        return abs(got - want) <= allowed.relative * abs(want) + allowed.absolute
    if isinstance(want, OneOf):
        return any(_agrees(got, answer, allowed) for answer in want.answers)
    got, want = opened(got), opened(want)
    if tables.is_labelled(want):
        return _same_table(got, want, lambda a, b: _agrees(a, b, allowed))
    # Nothing rounds a whole number, so only a tolerance that was asked for excuses one.
    if allowed.relative == RELATIVE_TOLERANCE and _whole(want) and _whole(got):
        theirs, ours = (np.array(v, object).squeeze() for v in (got, want))
        if theirs.shape != ours.shape:
            return theirs.size == ours.size == 0
        return bool(np.all(abs(theirs - ours) <= allowed.absolute))
    ours_, theirs_ = numbers(want), numbers(got)
    if ours_ is not None and theirs_ is not None:
        if theirs_.shape != ours_.shape:
            return theirs_.size == ours_.size == 0
        return not allowed.off(theirs_, ours_).any()
    if isinstance(want, _LISTS) and isinstance(got, _LISTS):
        return _same_items(got, want, lambda a, b: _agrees(a, b, allowed))
    return _same_otherwise(got, want, lambda a, b: _agrees(a, b, allowed))


def _whole(value: Any) -> bool:
    """Whether it is an integer, or an array or flat list of them."""
    if isinstance(value, np.ndarray):
        return value.dtype.kind in "iu"
    if isinstance(value, list | tuple):
        return all(isinstance(item, _INTEGERS) for item in value)
    return isinstance(value, _INTEGERS)


def equals(got: Any, want: Any) -> bool:
    """Stricter than `agrees`: nesting counts, a tuple is no list, and True is not 1.

    Whole numbers must be exact. An array may stand for a list.
    """
    if isinstance(want, OneOf):
        return any(equals(got, answer) for answer in want.answers)
    got, want = opened(got), opened(want)
    if tables.is_labelled(want):
        return _same_table(got, want, equals)
    if any_container.get():
        got = got.to_numpy() if tables.is_labelled(got) else got
        got, want = (sorted(v, key=str) if isinstance(v, Set) else v for v in (got, want))
    got, want = (v[()] if isinstance(v, np.ndarray) and not v.ndim else v for v in (got, want))
    if isinstance(want, _LISTS) and isinstance(got, _LISTS):
        return same_container(got, want) and _same_items(got, want, equals)
    if isinstance(want, SCALARS) and isinstance(got, SCALARS):
        return isinstance(got, _TRUTHS) == isinstance(want, _TRUTHS) and _same_number(got, want)
    return _same_otherwise(got, want, equals)


def same_container(got: Any, want: Any) -> bool:
    """Whether `equals` takes the one kind of sequence for the other."""
    if any_container.get() or isinstance(got, np.ndarray) or isinstance(want, np.ndarray):
        return True
    return all(isinstance(got, kind) == isinstance(want, kind) for kind in _LISTS)


def _same_number(got: Any, want: Any) -> bool:
    # As Python's own, which compares an integer with a float exactly.
    got, want = (v.item() if isinstance(v, np.generic) else v for v in (got, want))
    if not isinstance(want, float | complex):
        return bool(got == want)
    counts = (isinstance(v, int | float) and v % 1 == 0 for v in (got, want))
    if all(counts) and (abs(want) <= _LARGEST_COUNT or isinstance(got, int)):
        return bool(got == want)
    ours, theirs = numbers(want), numbers(got)
    return ours is not None and theirs is not None and not _USUAL.off(theirs, ours)


Same = Callable[[Any, Any], bool]


def _same_items(got: Any, want: Any, same: Same) -> bool:
    got, want = (np.asarray(v) if isinstance(v, np.matrix) else v for v in (got, want))
    if 0 in (getattr(got, "ndim", 1), getattr(want, "ndim", 1)):
        return same(*(v[()] if isinstance(v, np.ndarray) else None for v in (got, want)))
    return len(got) == len(want) and all(map(same, got, want))


def _same_table(got: Any, want: Any, same: Same) -> bool:
    """The labels count, and so does their order."""
    if type(got) is not type(want) or got.shape != want.shape:
        return False
    if not all(equals(list(a), list(b)) for a, b in zip(got.axes, want.axes, strict=True)):
        return False
    ours, theirs = ([v] if v.ndim == 1 else [c for _, c in v.items()] for v in (want, got))
    return all(
        (a.isna() == b.isna()).all() and same(a.dropna().tolist(), b.dropna().tolist())
        for a, b in zip(theirs, ours, strict=True)
    )


def _same_otherwise(got: Any, want: Any, same: Same) -> bool:
    if any(isinstance(value, Remote | Handle) for value in (got, want)):
        return False
    if isinstance(want, Mapping) and isinstance(got, Mapping):
        return got.keys() == want.keys() and all(same(got[key], want[key]) for key in want)
    for kind in (str, bytes, Set):
        if isinstance(want, kind) and isinstance(got, kind):
            return bool(got == want)
    if type(want).__name__.startswith("Approx"):
        return bool(want == got)
    if type(got) is not type(want):
        return False
    # Generators and pandas's indexes have no `==` that gives a plain answer.
    answer = got == want
    return answer is True or answer is np.True_ or _same_bytes(got, want)


def _same_bytes(got: Any, want: Any) -> bool:
    try:
        return codec.encode(got) == codec.encode(want)
    except ValueError:
        return False
