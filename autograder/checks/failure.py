"""How a check ends when it does not hold."""

from dataclasses import dataclass
from functools import lru_cache
from typing import Any

from autograder.loading.errors import exception_class
from autograder.loading.survey import Raised


class _Unsaid:
    pass


UNSAID = _Unsaid()


@dataclass(eq=False)
class CheckFailed(AssertionError):
    """A check that did not hold."""

    # It gives nothing of the right answer away.
    problem: str
    got: Any = UNSAID
    expected: Any = UNSAID
    # It says more, and may give the answer away.
    fuller_problem: str = ""
    raised: Raised | None = None
    mistake: str | None = None
    # Whether `got` is known to be just what the student's code returned.
    got_is_own: bool = False

    def __str__(self) -> str:
        return str(self.fuller_problem or self.problem)


class CheckFault(Exception):
    """A check is itself at fault, which is never a student's loss."""


class StudentError(Exception):
    """Stands, in a check, for an exception of the student's. `pytest.raises` knows its kind."""

    raised: Raised

    def __str__(self) -> str:
        return self.raised.text


def student_error(raised: Raised) -> StudentError:
    """An exception of the nearest class that this process has."""
    error = _student_class(raised.kinds[:20])(raised.text)
    error.raised = raised
    return error


@lru_cache(64)
def _student_class(kinds: tuple[str, ...]) -> type[StudentError]:
    base = exception_class(kinds)
    return StudentError if base is Exception else type(base.__name__, (StudentError, base), {})
