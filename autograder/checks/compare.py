"""The one comparator: type, then shape, then values."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from autograder.language import _
from autograder.sandbox.values import Opaque
from autograder.sandbox.wire import Raised

# Honest methods differ in the tenth digit; the subtlest known mistakes, in the fourth.
RELATIVE_TOLERANCE = 1e-6
# Where the right answer is zero, rounding leaves this much of the inputs' scale.
ROUNDING = 1e-11

_NUMERIC = (float, int, np.ndarray, np.number)


class _Unsaid:
    pass


UNSAID = _Unsaid()


@dataclass(eq=False)
class CheckFailed(AssertionError):
    """A check that did not hold. `problem` never gives the expected values away."""

    problem: str
    got: Any = UNSAID
    expected: Any = UNSAID
    raised: Raised | None = None
    mistake: str | None = None
    # The encoded call that led to it; filled in by whoever ran the check.
    call: bytes = field(default=b"", repr=False)

    def __str__(self) -> str:
        return self.problem


class Several(Sequence[Any]):
    """The several results of one call, which are compared as a list of them is."""


def _unpacked(value: Any) -> Any:
    return list(value) if isinstance(value, Several) else value


class OneOf:
    """Several answers that are equally right. The first is shown as the expected one."""

    def __init__(self, *answers: Any) -> None:
        self.answers = tuple(map(_unpacked, answers))


def numbers(value: Any) -> np.ndarray | None:
    """`value` as floats with no axis of length one, if numbers are what it holds."""
    if isinstance(value, _NUMERIC):
        return np.asarray(value, float).squeeze()
    if not isinstance(value, list | tuple):
        return None
    if set(map(type, value)) == {float}:
        return np.array(value).squeeze()
    items = [numbers(item) for item in value]
    if any(item is None or item.shape != getattr(items[0], "shape", None) for item in items):
        return None
    return np.array(items, float).squeeze()


def agrees(got: Any, want: Any, *, scale: float = 1.0, rtol: float = RELATIVE_TOLERANCE) -> bool:
    """Whether they are equal but for rounding and containers. NaN agrees only with NaN."""
    if isinstance(want, OneOf):
        return any(agrees(got, answer, scale=scale, rtol=rtol) for answer in want.answers)
    if type(got) is float and type(want) is float and math.isfinite(want):
        return abs(got - want) <= rtol * abs(want) + ROUNDING * scale
    ours, theirs = numbers(want), numbers(got)
    if ours is not None and theirs is not None:
        return _close(theirs, ours, scale, rtol)
    got, want = _unpacked(got), _unpacked(want)
    if isinstance(want, list | tuple) and isinstance(got, list | tuple):
        pairs = zip(got, want, strict=False)
        return len(got) == len(want) and all(agrees(g, w, scale=scale, rtol=rtol) for g, w in pairs)
    if isinstance(want, dict) and isinstance(got, dict):
        return got.keys() == want.keys() and all(
            agrees(got[key], want[key], scale=scale, rtol=rtol) for key in want
        )
    return ours is None and type(got) is type(want) and bool(got == want)


def _close(got: np.ndarray, want: np.ndarray, scale: float, rtol: float) -> bool:
    if got.shape != want.shape or not want.size:
        return got.size == want.size == 0
    size = abs(want).max()
    if not math.isfinite(size):
        finite = np.isfinite(want)
        return np.array_equal(finite, np.isfinite(got)) and _close(
            got[finite], want[finite], scale, rtol
        )
    return bool(abs(got - want).max() <= rtol * size + ROUNDING * scale)


def expect(
    got: Any, want: Any, what: str = "", *, scale: float = 1.0, rtol: float = RELATIVE_TOLERANCE
) -> None:
    """Fails the check unless `got` agrees with `want`. `what` names the value in the message."""
    if agrees(got, want, scale=scale, rtol=rtol):
        return
    got, want = _unpacked(got), _unpacked(want)
    answers = want.answers if isinstance(want, OneOf) else (want,)
    theirs = numbers(got)
    alike = [a for a in answers if getattr(numbers(a), "shape", 0) == getattr(theirs, "shape", 1)]
    want = (alike or answers)[0]
    ours = numbers(want)
    if ours is not None and theirs is None:
        problem = _("{what} should hold numbers, but is {kind}.")
    elif ours is not None and theirs is not None and ours.shape != theirs.shape:
        problem = _("{what} should be {shape}, but is {kind}.")
    elif theirs is not None and not np.isfinite(theirs).all():
        problem = _("{what} holds NaN or infinity.")
    else:
        problem = _("{what} is not right.")
    what = _(what) if what else _("The result")
    raise CheckFailed(problem.format(what=what, shape=kind_of(want), kind=kind_of(got)), got, want)


def equals(got: Any, want: Any) -> bool:
    """Stricter than `agrees`: nesting counts, whole numbers are exact, and True is not 1."""
    if isinstance(want, OneOf):
        return any(equals(got, answer) for answer in want.answers)
    got, want = (v.tolist() if isinstance(v, np.ndarray | np.generic) else v for v in (got, want))
    if isinstance(want, set | frozenset):
        want = sorted(want, key=str)
    if isinstance(want, list | tuple):
        alike = isinstance(got, list | tuple) and len(got) == len(want)
        return alike and all(map(equals, got, want))
    if isinstance(want, dict) and isinstance(got, dict):
        return got.keys() == want.keys() and all(equals(got[key], want[key]) for key in want)
    if type(want) in (int, float) and type(got) in (int, float):
        return got == want if type(want) is int else agrees(got, want)
    return type(got) is type(want) and bool(got == want)


def expect_equal(got: Any, want: Any, what: str = "") -> None:
    """As `expect`, for strings, counts, lists and dictionaries."""
    got, want = _unpacked(got), _unpacked(want)
    if not equals(got, want):
        problem = _("{what} is not right.").format(what=_(what) if what else _("The result"))
        raise CheckFailed(problem, got, want.answers[0] if isinstance(want, OneOf) else want)


def rule_out(mistake: str, found: bool) -> None:
    """Fails the check, with the hint of mistakes/`mistake`.py, if that was `found`."""
    if found:
        raise CheckFailed(_("{what} is not right.").format(what=_("The result")), mistake=mistake)


def kind_of(value: Any) -> str:
    array = numbers(value)
    if array is None or (isinstance(value, list) and not value):
        if isinstance(value, list):
            return _("a list of {count} items").format(count=len(value))
        name = value.description if isinstance(value, Opaque) else type(value).__name__
        return "None" if value is None else _("a value of type {name}").format(name=name)
    if array.ndim == 0:
        return _("a single number")
    if array.ndim == 1:
        return _("a vector of {count} numbers").format(count=len(array))
    return _("an array of shape {shape}").format(shape=array.shape)
