"""Finds, in one process, the class of an exception that was raised in another."""

import sys

# Their exceptions take a text and do nothing else. The names may be forged, so no others count.
_LIBRARIES = {"builtins", "numpy", "pandas", "scipy", "sklearn", "statistics", "decimal", "queue"}


def kinds_of(error: BaseException) -> tuple[str, ...]:
    """The dotted names of its class and of that one's bases."""
    return tuple(f"{base.__module__}.{base.__name__}" for base in type(error).__mro__[:-1])


def exception_class(kinds: tuple[str, ...]) -> type[Exception]:
    """The first of `kinds` that this process has loaded, and that can be made from a text."""
    for dotted in kinds:
        module, _, name = dotted.rpartition(".")
        if module.partition(".")[0] in _LIBRARIES and module in sys.modules:
            found = vars(sys.modules[module]).get(name)
            if isinstance(found, type) and issubclass(found, Exception) and _takes_a_text(found):
                return found
    return Exception


def _takes_a_text(kind: type[Exception]) -> bool:
    try:
        return isinstance(kind("text"), kind)
    except TypeError:
        return False
