"""The `student` and `reference` that a check uses."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from autograder.checks.caller import Caller
from autograder.checks.failure import CheckFailed, CheckFault
from autograder.checks.plots import panels
from autograder.checks.remote import Remote
from autograder.checks.returns import Returned, Returns, as_data, form_of
from autograder.language import phrase
from autograder.sandbox.wire import Outcome
from autograder.spec.manifest import Manifest
from autograder.values.stand_ins import Handle


class Solution:
    """Each declared function, class and variable is an attribute."""

    def __init__(self, manifest: Manifest, caller: Caller) -> None:
        self.__manifest, self.__caller = manifest, caller

    def __getattr__(self, name: str) -> Any:
        manifest, caller = self.__manifest, self.__caller
        if name in manifest.functions or name in manifest.brought:
            vars(self)[name] = function = GradedFunction(caller, name, manifest.returns(name))
            return function
        if name in manifest.classes:
            return caller.remote(Handle(name, "type"))
        if name in manifest.variables:
            return caller.ask(name, "get").value
        if name.startswith("_"):
            raise AttributeError(name)
        caller.fail(CheckFault(f"assignment.toml declares no {name}"))


@dataclass(frozen=True, eq=False)
class GradedFunction:
    """A declared function of one solution."""

    caller: Caller
    name: str
    returns: Returns

    @property
    def uses(self) -> frozenset[str]:
        """The other graded names that it refers to."""
        return frozenset(self.caller.uses.get(self.name, ()))

    def __call__(self, /, *args: Any, **kwargs: Any) -> Any:
        """What it returns: exactly, or in the declared form, or as a `Returned` of several."""
        if not self.returns:
            return self.caller.call(self.name, args, kwargs).value
        form = form_of(self.returns)
        outcome = self.caller.ask(self.name, "call", args, kwargs, form=form)
        try:
            if form == "plot":
                return panels(outcome.value)
            if outcome.value is None and set(self.returns.values()) != {"data"}:
                raise returned_none(outcome)
            returned = Returned(self.returns, outcome.value)
            return returned if len(self.returns) > 1 else returned[0]
        except CheckFailed as failed:
            self.caller.fail(failed)

    def raw(self, /, *args: Any, **kwargs: Any) -> Any:
        """What it returns, as data, whatever its shape."""
        return as_data(unjudged_call(self, args, kwargs).value)


def returned_none(outcome: Outcome) -> CheckFailed:
    """The failure of a function that hands nothing back."""
    mistake = "prints-instead-of-returning" if outcome.printed else "returns-nothing"
    return CheckFailed(phrase("It returned None."), mistake=mistake)


def unjudged_call(function: Any, args: Sequence[Any], kwargs: Mapping[str, Any]) -> Outcome:
    """Calls a solution's function, class or method, and says which arguments it changed."""
    if isinstance(function, GradedFunction):
        form = form_of(function.returns)
        return function.caller.ask(function.name, "call", args, kwargs, form=form, watch=True)
    if isinstance(function, Remote):
        key = Remote.handle(function).key
        return Remote.caller(function).ask(key, "call", args, kwargs, watch=True)
    raise TypeError("pass the student's function or method itself, as in student.fit")
