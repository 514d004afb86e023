"""The `returns` kinds: ways to be lenient about the containers that results come in."""

from collections import deque
from collections.abc import Iterator, Mapping, Set, ValuesView
from typing import Any

import numpy as np

from autograder.checks.compare import Several, equals
from autograder.checks.describe import kind_of
from autograder.checks.failure import CheckFailed
from autograder.checks.numeric import numbers
from autograder.language import N_, phrase
from autograder.sandbox.wire import Form
from autograder.spec.manifest import ReturnKind
from autograder.values.display import Listed

Returns = dict[str, ReturnKind]

_SHAPES = {"number": N_("a single number"), "matrix": N_("a matrix"), "text": N_("a string")}
_LARGEST_EXACT_FLOAT = 2**53


def form_of(returns: Returns) -> Form:
    """How the child is to send the result."""
    kinds = set(returns.values())
    return (
        "exact"
        if not kinds
        else "plot"
        if "plot" in kinds
        else "data"
        if "data" in kinds
        else "numbers"
    )


def as_data(value: Any) -> Any:
    """The value with every sequence and set as a list, and NumPy's scalars as Python's."""
    if isinstance(value, np.generic):
        return value.item()
    if isinstance(value, np.ndarray):
        return np.asarray(value) if value.dtype.kind in "fiubc" else as_data(value.tolist())
    if isinstance(value, Mapping):
        return {key: as_data(entry) for key, entry in value.items()}
    if isinstance(value, Set):
        return Listed(map(as_data, sorted(value, key=str)), set)
    if isinstance(value, tuple):
        return Listed(map(as_data, value), tuple)
    if isinstance(value, list | deque | range | ValuesView):
        return [as_data(item) for item in value]
    return value


def split(returns: Returns, value: Any) -> list[Any]:
    """The separate results in `value`. There may be too few or too many."""
    if len(returns) <= 1:
        return [value]
    if not isinstance(value, list | tuple):
        several = numbers(value) if set(returns.values()) == {"number"} else None
        return [value] if several is None or several.ndim != 1 else several.tolist()
    one_vector = next(iter(returns.values())) in ("vector", "curve", "matrix") and all(
        isinstance(item, float | int | np.number) for item in value
    )
    return [value] if one_vector else list(value)


class Returned(Several):
    """Several results, by name or unpacked. Each is judged only when it is used."""

    def __init__(self, returns: Returns, value: Any) -> None:
        self._returns = returns
        self._names = list(returns)
        self._values = split(returns, value)

    def _result(self, name: str) -> Any:
        index, wanted, found = self._names.index(name), len(self._names), len(self._values)
        if index >= found or (found > wanted and index == wanted - 1):
            problem = phrase(
                "It should return {wanted} results ({names}), but returned {found}.",
                wanted=wanted,
                names=", ".join(self._names),
                found=found,
            )
            raise CheckFailed(problem, tuple(self._values) if found != 1 else self._values[0])
        return self._values[index]

    def raw(self, name: str) -> Any:
        """One result as data, whatever its shape."""
        return as_data(self._result(name))

    def __getattr__(self, name: str) -> Any:
        if name not in self._returns:
            raise AttributeError(f"the results are {', '.join(self._names)}, and not {name}")
        return _in_form(self._result(name), name, self._returns[name])

    def __len__(self) -> int:
        return len(self._names)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Returned | tuple | list) and equals(list(self), list(other))

    def __repr__(self) -> str:
        return repr(tuple(self._values))

    def __getitem__(self, index: Any) -> Any:
        return self.__getattr__(self._names[index])

    def __iter__(self) -> Iterator[Any]:
        return map(self.__getattr__, self._names)


def _in_form(value: Any, name: str, kind: ReturnKind) -> Any:
    if kind == "data":
        return as_data(value)
    if kind == "text" and isinstance(text := as_data(value), str):
        return text
    if kind == "number" and isinstance(value, float):
        return float(value)
    if (
        kind == "number"
        and isinstance(value, int | np.integer)
        and abs(int(value)) > _LARGEST_EXACT_FLOAT
    ):
        return int(value)
    array = numbers(as_data(value) if isinstance(value, Set | deque | ValuesView) else value)
    if array is not None:
        if kind == "number" and array.ndim == 0:
            return array.item()
        if kind in ("vector", "curve") and (array.ndim <= 1 or not array.size):
            return array.reshape(-1)
        if kind == "matrix" and array.ndim <= 2:
            # A single row stays a row, whatever holds it.
            sent = np.asarray(value, object).shape
            as_sent = len(sent) == 2 and sent[0] * sent[1] == array.size
            return array.reshape(sent) if as_sent else np.atleast_2d(array.T).T
    shape = phrase(_SHAPES[kind]) if kind in _SHAPES else phrase("a vector")
    problem = phrase(
        "{what} should be {shape}, but is {kind}.", what=name, shape=shape, kind=kind_of(value)
    )
    raise CheckFailed(problem, value)
