"""What a check calls to fail with a message that teaches."""

from collections.abc import Callable
from contextvars import ContextVar
from typing import Any

import numpy as np

from autograder.checks import compare
from autograder.checks.compare import OneOf, agrees, equals, opened
from autograder.checks.describe import difference, kind_of, type_name
from autograder.checks.failure import CheckFailed, StudentError
from autograder.checks.numeric import RELATIVE_TOLERANCE, Tolerance, numbers
from autograder.checks.proxies import unjudged_call
from autograder.language import joined, phrase

# While a check is recorded: the mistakes that it rules out, whose names are then verified.
ruled_out: ContextVar[set[str] | None] = ContextVar("ruled_out", default=None)


def expect(
    got: Any,
    want: Any,
    what: str = "",
    *,
    scale: float = 1.0,
    rtol: float = RELATIVE_TOLERANCE,
    atol: float | None = None,
) -> None:
    """Fails the check unless `got` agrees with `want`. `what` names the value in the message."""
    if agrees(got, want, scale=scale, rtol=rtol, atol=atol):
        return
    got, want = opened(got), opened(want)
    answers = want.answers if isinstance(want, OneOf) else (want,)
    theirs = numbers(got)
    alike = [a for a in answers if getattr(numbers(a), "shape", 0) == getattr(theirs, "shape", 1)]
    want = (alike or answers)[0]
    ours, name = numbers(want), _named(what)
    problem, fuller = phrase("{what} is not right.", what=name), ""
    if ours is not None and theirs is None:
        problem = phrase("{what} should hold numbers, but is {kind}.", what=name, kind=kind_of(got))
    elif ours is not None and theirs is not None and ours.shape != theirs.shape:
        fuller = _should_be(name, kind_of(want), kind_of(got))
    elif (
        ours is not None
        and theirs is not None
        and np.isfinite(ours).all()
        and not np.isfinite(theirs).all()
    ):
        problem = phrase("{what} holds NaN or infinity.", what=name)
    else:
        allowed = compare.tolerance(scale, rtol, atol)
        fuller = joined(" ", problem, difference(got, want, allowed))
    raise CheckFailed(problem, got, want, fuller)


def expect_equal(got: Any, want: Any, what: str = "") -> None:
    """As `expect`, for strings, counts, containers and tables."""
    if equals(got, want):
        return
    got, name = opened(got), _named(what)
    want = want.answers[0] if isinstance(want, OneOf) else opened(want)
    problem = phrase("{what} is not right.", what=name)
    fuller = joined(" ", problem, difference(got, want, Tolerance()))
    sequences = all(isinstance(value, list | tuple | set) for value in (got, want))
    if sequences and not compare.same_container(got, want):
        fuller = _should_be(name, type_name(want), type_name(got))
    raise CheckFailed(problem, got, want, fuller)


def _named(what: str) -> str:
    return phrase(what) if what else phrase("The result")


def _should_be(what: str, shape: str, kind: str) -> str:
    return phrase("{what} should be {shape}, but is {kind}.", what=what, shape=shape, kind=kind)


def rule_out(mistake: str, found: object) -> None:
    """Fails the check, with the hint of mistakes/`mistake`.py, if that was `found`."""
    if (names := ruled_out.get()) is not None:
        names.add(mistake)
    if found:
        raise CheckFailed(phrase("{what} is not right.", what=_named("")), mistake=mistake)


def expect_unchanged(function: Callable[..., Any], /, *args: Any, **kwargs: Any) -> None:
    """Fails the check if the call alters an argument."""
    for key in unjudged_call(function, args, kwargs).changed or ():
        problem = phrase(
            "After the call, argument {position} no longer holds what was passed in.",
            position=key + 1 if isinstance(key, int) else str(key)[:40],
        )
        raise CheckFailed(problem, mistake="changes-arguments")


def expect_raises(
    kind: type[BaseException], function: Callable[..., Any], /, *args: Any, **kwargs: Any
) -> None:
    """Fails the check unless the call raises `kind`, or a subclass of it."""
    try:
        returned = unjudged_call(function, args, kwargs).value
    except StudentError as error:
        if kind.__name__ in (name.rpartition(".")[2] for name in error.raised.kinds):
            return
        raise
    raise CheckFailed(should_raise(kind.__name__), returned)


def should_raise(name: str) -> str:
    """What is said of a call that raised nothing."""
    return phrase("It should raise {error} here.", error=name)
