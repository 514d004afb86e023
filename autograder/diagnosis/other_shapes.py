"""The same numbers in the other shapes that learners write their code for."""

from collections.abc import Callable
from typing import Any

import numpy as np

from autograder.language import N_


def _columns(args: list[Any]) -> list[Any]:
    return [arg[:, None] if _is_array(arg, 1) else arg for arg in args]


def _matrix_columns(args: list[Any]) -> list[Any]:
    return [arg.view(np.matrix) if _is_array(arg, 2) else arg for arg in _columns(args)]


def _matrix_last_a_row(args: list[Any]) -> list[Any]:
    last = max((index for index, arg in enumerate(args) if _is_array(arg, 1)), default=None)
    return [arg.T if index == last else arg for index, arg in enumerate(_matrix_columns(args))]


def _is_array(arg: Any, dimensions: int) -> bool:
    return isinstance(arg, np.ndarray) and arg.ndim == dimensions


# By the words that describe each.
SHAPES: dict[str, Callable[[list[Any]], list[Any]]] = {
    N_("column vectors"): _columns,
    N_("np.matrix columns"): _matrix_columns,
    N_("np.matrix rows and columns"): _matrix_last_a_row,
}
