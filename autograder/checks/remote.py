"""An object that stays in the student's process, used from a check as if it were at hand."""

from collections.abc import Callable
from typing import TYPE_CHECKING, Any

import numpy as np

from autograder.values.stand_ins import Handle

if TYPE_CHECKING:
    from autograder.checks.caller import Caller

_CONVERSIONS = ("len", "iter", "next", "reversed", "hash", "repr", "str", "bool", "int", "float")
_CONVERSIONS += ("complex", "index", "round", "neg", "pos", "abs", "invert", "enter", "getitem")  # type: ignore[assignment]
_ARITHMETIC = (
    "add",
    "sub",
    "mul",
    "matmul",
    "truediv",
    "floordiv",
    "mod",
    "pow",
    "xor",
    "and",
    "or",
)
_OTHER_OPERATORS = ("lt", "le", "gt", "ge", "contains", "setitem", "delitem")


class Remote:
    """Every attribute is the student's, so ours are reached through the class: `Remote.data(x)`."""

    __slots__ = ("__caller", "__handle", "__name")
    __caller: "Caller"
    __handle: Handle
    __name: str
    # So that `array * remote` asks the object, and does not take it apart.
    __array_priority__ = 1000

    def __init__(self, caller: "Caller", handle: Handle, name: str = "") -> None:
        """`name` is that of the attribute that it was read from."""
        for field, value in (("caller", caller), ("handle", handle), ("name", name)):
            object.__setattr__(self, f"_Remote__{field}", value)

    def __getattribute__(self, name: str) -> Any:
        if name.startswith("_Remote__") or name in _OWN:
            return object.__getattribute__(self, name)
        if name.startswith(("__array", "__pandas", "__deepcopy")):
            raise AttributeError(name)
        return self.__caller.ask(self.__handle.key, "getattr", [name]).value

    @staticmethod
    def handle(remote: "Remote") -> Handle:
        """What stands for it in a request."""
        return remote.__handle

    @staticmethod
    def caller(remote: "Remote") -> "Caller":
        """Whose object it is."""
        return remote.__caller

    @staticmethod
    def data(remote: "Remote") -> Any:
        """A copy of the numbers or items that it holds, if it is such a thing, and else itself."""
        return remote.__caller.ask(remote.__handle.key, "data", form="data").value

    @staticmethod
    def operate(remote: "Remote", action: str, *args: Any) -> Any:
        """Asks for an operation that hands data to the object."""
        remote.__caller.require(action if action != "reflected" else args[0], remote, args)
        return remote.__caller.ask(remote.__handle.key, action, args).value

    def __call__(self, /, *args: Any, **kwargs: Any) -> Any:
        if isinstance(self.__handle.key, int):
            self.__caller.require(f".{self.__name}", self, [*args, *kwargs.values()])
        return self.__caller.call(self.__handle.key, args, kwargs).value

    def __setattr__(self, name: str, value: Any) -> None:
        Remote.operate(self, "setattr", name, value)

    def __delattr__(self, name: str) -> None:
        self.__caller.ask(self.__handle.key, "delattr", [name])

    def __eq__(self, other: object) -> Any:
        """An object never gets to say that it equals the right answer."""
        if isinstance(other, Remote):
            alike = other.__caller is self.__caller
            if alike:
                return self.__caller.ask(self.__handle.key, "eq", [other]).value
            other = Remote.data(other)
        data = Remote.data(self)
        return not isinstance(data, Remote) and not isinstance(other, Remote) and data == other

    def __instancecheck__(self, other: object) -> bool:
        own = isinstance(other, Remote) and other.__caller is self.__caller
        return own and self.__caller.ask(Remote.handle(other).key, "isinstance", [self]).value  # type: ignore[arg-type]

    def __array__(self, dtype: Any = None, copy: Any = None) -> np.ndarray:
        data = Remote.data(self)
        return np.asarray(self.__handle if isinstance(data, Remote) else data, dtype)

    def __exit__(self, *error: object) -> None:
        self.__caller.ask(self.__handle.key, "exit")


def _conversion(action: str) -> Callable[..., Any]:
    return lambda self, *args: Remote.caller(self).ask(Remote.handle(self).key, action, args).value


def _operator(*action: str) -> Callable[..., Any]:
    return lambda self, *args: Remote.operate(self, *action, *args)


for _name in _CONVERSIONS:
    setattr(Remote, f"__{_name}__", _conversion(_name))
for _name in _OTHER_OPERATORS:
    setattr(Remote, f"__{_name}__", _operator(_name))
for _name in _ARITHMETIC:
    setattr(Remote, f"__{_name}__", _operator(f"__{_name}__"))
    setattr(Remote, f"__r{_name}__", _operator("reflected", f"__{_name}__"))
_OWN = {name for name in dir(Remote) if name.startswith("__")} - {"__doc__"}
