"""Says what kind of value something is, and where two values first differ."""

from collections.abc import Mapping
from typing import Any

import numpy as np

from autograder.checks.compare import equals
from autograder.checks.numeric import Tolerance, numbers
from autograder.checks.remote import Remote
from autograder.language import phrase
from autograder.values import tables
from autograder.values.display import MAX_SHOWN, shown

_AROUND = 20


def type_name(value: Any) -> str:
    """Its type, in a few words."""
    if value is None:
        return "None"
    name = Remote.handle(value).type_name if isinstance(value, Remote) else type(value).__name__
    return phrase("a value of type {name}", name=name[:100])


def kind_of(value: Any) -> str:
    """Its shape if it holds numbers, and else its type."""
    array = numbers(value)
    if array is None or (isinstance(value, list) and not value):
        if isinstance(value, list):
            return phrase("a list of {count} items", count=len(value))
        return type_name(value)
    if array.ndim == 0:
        return phrase("a single number")
    if array.ndim == 1:
        return phrase("a vector of {count} numbers", count=len(array))
    return phrase("an array of shape {shape}", shape=str(array.shape))


def difference(got: Any, want: Any, allowed: Tolerance) -> str:
    """What differs, where that cannot be seen at a glance. Otherwise nothing."""
    if tables.is_labelled(want):
        return _in_tables(got, want)
    if isinstance(got, str) and isinstance(want, str):
        if max(len(got), len(want)) <= 2 * _AROUND:
            return ""
        index = next(
            (i for i, pair in enumerate(zip(got, want, strict=False)) if pair[0] != pair[1]),
            min(len(got), len(want)),
        )
        return _first_at([index], got[index : index + _AROUND], want[index : index + _AROUND])
    theirs, ours = numbers(got), numbers(want)
    if theirs is not None and ours is not None and theirs.shape == ours.shape:
        off = allowed.off(theirs, ours)
        if ours.size > MAX_SHOWN and off.any():
            at = np.unravel_index(off.argmax(), ours.shape)
            return _first_at([int(i) for i in at], theirs[at], ours[at])
    if isinstance(got, Mapping) and isinstance(want, Mapping) and len(want) > MAX_SHOWN:
        keys = [key for key in want if key in got]
    elif isinstance(got, list | tuple) and isinstance(want, list | tuple) and len(want) > MAX_SHOWN:
        keys = list(range(min(len(got), len(want))))
    else:
        return ""
    wrong = (key for key in keys if not equals(got[key], want[key]))
    return next((_first_at([key], got[key], want[key]) for key in wrong), "")


def _in_tables(got: Any, want: Any) -> str:
    if type(got) is not type(want):
        return phrase("It should be a pandas {name}.", name=type(want).__name__)
    if want.ndim == 2 and not equals(list(got.columns), list(want.columns)):
        return phrase("Its columns should be {labels}.", labels=shown(list(want.columns)))
    if not equals(list(got.index), list(want.index)):
        return phrase("Its index should be {labels}.", labels=shown(list(want.index)))
    return ""


def _first_at(index: list[Any], got: Any, want: Any) -> str:
    return phrase(
        "The first difference is at {index}: {got} in place of {expected}.",
        index=shown(index),
        got=shown(got),
        expected=shown(want),
    )
