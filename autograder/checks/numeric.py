"""Finds the numbers in a value, whatever their container, and compares them one by one."""

from dataclasses import dataclass
from decimal import Decimal
from fractions import Fraction
from typing import Any

import numpy as np

from autograder.values import tables

# Honest methods differ in the tenth digit; the subtlest known mistakes, in the fourth.
RELATIVE_TOLERANCE = 1e-6
# Where the right answer is zero, rounding leaves this much of the inputs' scale.
ROUNDING = 1e-11

SCALARS = (float, int, complex, np.number, np.bool_, Fraction, Decimal)
_FLOATS = {float, np.float64}


@dataclass(frozen=True, slots=True)
class Tolerance:
    """A number may be off by `relative` of the right one's size, and by `absolute` more."""

    relative: float = RELATIVE_TOLERANCE
    absolute: float = ROUNDING

    def off(self, got: np.ndarray, want: np.ndarray) -> np.ndarray:
        """Which elements differ. NaN and each infinity match only themselves."""
        with np.errstate(all="ignore"):
            near = abs(got - want) <= self.relative * abs(want) + self.absolute
        if np.isfinite(want).all():
            return np.asarray(~near)
        same = (got == want) | (np.isnan(got) & np.isnan(want))
        return np.asarray(~np.where(np.isfinite(want), near, same))


def numbers(value: Any) -> np.ndarray | None:
    """`value` as an array with no axis of length one, if numbers are what it holds.

    They are floats, or complex if any has an imaginary part.
    """
    if isinstance(value, np.ndarray):
        if value.dtype.kind == "O":
            return numbers(value.tolist())
        if value.dtype.kind not in "fiubc":
            return None
        if type(value) is not np.ndarray and hasattr(value, "mask"):
            value = np.ma.filled(value * 1.0, np.nan)
        return _inexact(value)
    if isinstance(value, SCALARS):
        try:
            return _inexact(
                np.asarray(value if isinstance(value, complex | np.generic) else float(value))
            )
        except (OverflowError, ValueError):
            return None
    if tables.is_labelled(value):
        return numbers(value.to_numpy())
    if not isinstance(value, list | tuple | range):
        return None
    if set(map(type, value)) <= _FLOATS:
        return np.array(value, float).squeeze()
    items = [numbers(item) for item in value]
    if any(item is None or item.shape != getattr(items[0], "shape", None) for item in items):
        return None
    return np.array(items).squeeze()


def _inexact(array: np.ndarray) -> np.ndarray:
    if array.dtype.kind == "c":
        array = np.asarray(array)
        return (array.astype(complex) if array.imag.any() else array.real.astype(float)).squeeze()
    return np.asarray(array, float).squeeze()
