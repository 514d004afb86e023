"""Solutions that do no work, made by altering what the reference returned.

Passing a check that one of them passes too is no evidence of anything.
"""

from collections.abc import Callable, Hashable
from typing import Any

import numpy as np

from autograder.values import tables
from autograder.values.stand_ins import Handle

# From what was asked for, its arguments and the right result, to another result.
Alter = Callable[[Hashable, list[Any], Any], Any]

NOTHING = "returning None"


def trivial_solutions(guessable: bool) -> dict[str, Alter]:
    """Each by what it does. A variable is rightly a constant."""
    if guessable:
        return {NOTHING: lambda label, args, value: None}
    first: dict[Hashable, Any] = {}
    return {
        NOTHING: lambda label, args, value: None,
        "returning zeros": lambda label, args, value: mapped(value, _zero),
        "always returning the same": lambda label, args, value: first.setdefault(label, value),
        "handing an argument back": lambda label, args, value: _echoed(args, value),
    }


def nudged(value: Any, by: float = 1e-14) -> Any:
    """`value` with its floats moved by up to this share of their size, each by another amount."""

    def moved(leaf: Any) -> Any:
        if isinstance(leaf, np.ndarray) and leaf.dtype.kind == "f":
            shares = np.cos(np.arange(leaf.size) ** 2.0).reshape(leaf.shape)
            return (np.asarray(leaf) * (1 + by * shares)).astype(leaf.dtype)
        return leaf * (1 + by) if isinstance(leaf, float) else leaf

    return mapped(value, moved)


def mapped(value: Any, change: Callable[[Any], Any]) -> Any:
    """`value` with `change` applied to each thing in its lists, tuples and dictionaries."""
    if type(value) in (list, tuple):
        return type(value)(mapped(item, change) for item in value)
    if type(value) is dict:
        return {key: mapped(entry, change) for key, entry in value.items()}
    return change(value)


def _zero(leaf: Any) -> Any:
    if isinstance(leaf, np.ndarray):
        return np.zeros_like(leaf)
    if tables.is_labelled(leaf):
        return leaf.map(_zero)
    return (
        type(leaf)()
        if isinstance(leaf, int | float | complex | str | set | np.number | np.bool_)
        else leaf
    )


def _echoed(args: list[Any], value: Any) -> Any:
    """Each result is the last argument that looks like it, or else zeros."""
    for arg in reversed(args):
        if not isinstance(arg, Handle) and _form(arg) == _form(value):
            return arg
    if type(value) is tuple:
        return tuple(_echoed(args, item) for item in value)
    return mapped(value, _zero)


def _form(value: Any) -> object:
    return float if isinstance(value, float) else (type(value), getattr(value, "shape", None))
