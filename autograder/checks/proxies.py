"""The `student` and `reference` that a check calls."""

from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np

from autograder.checks.compare import CheckFailed, Several, equals, kind_of, numbers
from autograder.checks.plots import panels
from autograder.language import _
from autograder.sandbox import wire
from autograder.sandbox.wire import Call, Outcome
from autograder.spec.manifest import Manifest, ReturnKind

# From a function's name and an encoded call to the encoded outcome.
Ask = Callable[[str, bytes], bytes]


class Solution:
    """Each graded function is an attribute."""

    def __init__(self, manifest: Manifest, ask: Ask, uses: Mapping[str, frozenset[str]]) -> None:
        self.last_call = b""
        self._ask = ask
        for name, function in manifest.functions.items():
            setattr(self, name, Function(self, name, function.returns, uses.get(name, frozenset())))

    def outcome(self, name: str, args: tuple[Any, ...], watch: bool = False) -> Outcome:
        self.last_call = wire.encode(Call(name, list(args), watch=watch))
        outcome = wire.decode(self._ask(name, self.last_call), Outcome)
        if outcome.raised:
            raise CheckFailed(
                f"{outcome.raised.type}: {outcome.raised.text}", raised=outcome.raised
            )
        return outcome


@dataclass(frozen=True)
class Function:
    solution: Solution
    name: str
    returns: dict[str, ReturnKind]
    # The other graded functions that it calls.
    uses: frozenset[str]

    def __call__(self, *args: Any, **named: Any) -> Any:
        """Its one result in the declared form, or a `Returned` if it has several."""
        if named:
            raise TypeError(f"pass the arguments of {self.name} by position, not by name")
        outcome = self.solution.outcome(self.name, args)
        if "plot" in self.returns.values():
            return panels(outcome.value)
        if outcome.value is None and set(self.returns.values()) != {"data"}:
            mistake = "prints-instead-of-returning" if outcome.printed else "returns-nothing"
            raise CheckFailed(_("It returned None."), mistake=mistake)
        returned = Returned(self.returns, outcome.value)
        return returned if len(self.returns) > 1 else returned[0]

    def raw(self, *args: Any) -> Any:
        """Whatever it returns, unjudged."""
        return self.solution.outcome(self.name, args).value


def split(returns: dict[str, ReturnKind], value: Any) -> list[Any]:
    """The separate results in `value`. There may be too few or too many."""
    if len(returns) == 1 or not isinstance(value, list):
        return [value]
    one_vector = next(iter(returns.values())) in ("vector", "curve", "matrix") and all(
        isinstance(item, float | int) for item in value
    )
    return [value] if one_vector else value


class Returned(Several):
    """Several results, by name or unpacked. Each is judged only when it is used."""

    def __init__(self, returns: dict[str, ReturnKind], value: Any) -> None:
        self._returns = returns
        self._names = list(returns)
        self._values = split(returns, value)

    def raw(self, name: str) -> Any:
        index, wanted, found = self._names.index(name), len(self._names), len(self._values)
        if index >= found or (found > wanted and index == wanted - 1):
            problem = _("It should return {wanted} results ({names}), but returned {found}.")
            names = ", ".join(self._names)
            raise CheckFailed(problem.format(wanted=wanted, names=names, found=found), self._values)
        return self._values[index]

    def __getattr__(self, name: str) -> Any:
        if name not in self._returns:
            raise AttributeError(f"the results are {', '.join(self._names)}, and not {name}")
        return _in_form(self.raw(name), name, self._returns[name])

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
    if kind == "data" or (kind == "number" and type(value) is float):
        return value
    if kind == "text" and isinstance(value, str):
        return value
    array = numbers(value)
    if array is not None:
        if kind == "number" and array.ndim == 0:
            return float(array)
        if kind in ("vector", "curve") and (array.ndim <= 1 or not array.size):
            return array.reshape(-1)
        if kind == "matrix" and array.ndim <= 2:
            as_sent = isinstance(value, np.ndarray) and value.ndim == 2
            return value.astype(float) if as_sent else np.atleast_2d(array.T).T
    forms = {"number": _("a single number"), "matrix": _("a matrix"), "text": _("a string")}
    problem = _("{what} should be {shape}, but is {kind}.")
    shape = forms.get(kind, _("a vector"))
    raise CheckFailed(problem.format(what=name, shape=shape, kind=kind_of(value)), value)


def expect_unchanged(function: Function, *args: Any) -> None:
    """Fails the check if the call alters an argument."""
    if changed := function.solution.outcome(function.name, args, watch=True).changed:
        problem = _("After the call, argument {position} no longer holds what was passed in.")
        raise CheckFailed(problem.format(position=changed[0] + 1), mistake="changes-arguments")


def expect_raises(kind: type[BaseException], function: Function, *args: Any) -> None:
    """Fails the check unless the call raises `kind`, or a subclass of it."""
    try:
        returned = function.raw(*args)
    except CheckFailed as miss:
        if miss.raised and kind.__name__ in miss.raised.kinds:
            return
        raise
    raise CheckFailed(_("It should raise {error} here.").format(error=kind.__name__), returned)
