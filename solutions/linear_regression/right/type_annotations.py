"""Fully annotated, with positional-only parameters and a name imported only for typing."""

from __future__ import annotations

from typing import TYPE_CHECKING, Final, NamedTuple

import numpy as np
from numpy.typing import NDArray

if TYPE_CHECKING:
    from collections.abc import Sequence

Array = NDArray[np.float64]
HALF: Final[float] = 0.5
EXAMPLES: Final[int] = 0


class Normalized(NamedTuple):
    values: Array
    mean: Array
    deviation: Array


def compute_cost(X: Array, y: Array, theta: Array, /) -> float:
    residual: Array = X @ theta - y
    return HALF * float(residual @ residual) / X.shape[EXAMPLES]


def gradient_descent(
    X: Array, y: Array, theta: Array, alpha: float, num_iters: int, /
) -> tuple[Array, Sequence[float]]:
    rate: float = alpha / X.shape[EXAMPLES]
    current: Array = np.array(theta, dtype=np.float64)
    costs: list[float] = []
    for _ in range(num_iters):
        np.subtract(current, rate * (X.T @ (X @ current - y)), out=current)
        costs.append(compute_cost(X, y, current))
    return current, costs


def feature_normalize(X: Array, /) -> Normalized:
    mean: Array = X.mean(axis=EXAMPLES)
    deviation: Array = X.std(axis=EXAMPLES)
    return Normalized((X - mean) / deviation, mean, deviation)


def normal_eqn(X: Array, y: Array, /) -> Array:
    inverse: Array = np.linalg.pinv(X)
    return inverse @ y
