"""The objects that stay in the child, and the functions that stay with the grader."""

from collections.abc import Callable, Mapping, Sequence, Set
from numbers import Real
from typing import Any, cast

import numpy as np

from autograder.values import tables
from autograder.values.limits import MAX_ITEMS
from autograder.values.stand_ins import Callback, Handle

_BASES: tuple[type, ...] = (int, float, complex, str, bytes, tuple, list, dict, set, frozenset)

CallBack = Callable[[int, tuple[Any, ...], dict[str, Any]], Any]


class ChecksFunction:
    """A function that a check has passed in. Calling it asks the grader."""

    def __init__(self, number: int, call_back: CallBack) -> None:
        self.number, self._call_back = number, call_back
        self.__name__ = self.__qualname__ = "function"

    def __call__(self, *args: Any, **kwargs: Any) -> Any:
        return self._call_back(self.number, args, kwargs)

    def __deepcopy__(self, memo: object) -> "ChecksFunction":
        return self


class Objects:
    """Those of one example, by number. One object always has one number."""

    def __init__(self) -> None:
        self.held: list[Any] = []
        self.functions: dict[int, ChecksFunction] = {}
        self._numbers: dict[int, int] = {}

    def stand_in(self, value: Any) -> Handle | Callback:
        """What crosses in its place."""
        if type(value) is ChecksFunction:
            return Callback(value.number)
        if id(value) not in self._numbers:
            self._numbers[id(value)] = len(self.held)
            self.held.append(value)
        return Handle(self._numbers[id(value)], type(value).__name__)

    def data_or_stand_in(self, value: Any) -> Any:
        """The data that an object holds, if it is a container or a number, and else its handle."""
        if isinstance(value, type):
            return self.stand_in(value)
        if tables.is_pandas(value) or isinstance(value, np.ndarray) or hasattr(value, "__array__"):
            return np.asarray(value)
        for base in _BASES:
            if isinstance(value, base):
                return str.__str__(cast(str, value)) if base is str else base(value)
        if isinstance(value, Real):
            return float(value)
        for abstract, base in ((Mapping, dict), (Set, set), (Sequence, list)):
            if isinstance(value, abstract) and len(value) <= MAX_ITEMS:
                return base(value)
        return self.stand_in(value)
