"""What the class loop needs of an assignment, whether it is ours or a course's plain notebooks."""

from collections.abc import Callable, Mapping
from typing import Any, Protocol, TypeVar

from autograder.sandbox.launch import Sandbox

Out = TypeVar("Out", covariant=True)


class Errand(Protocol[Out]):
    """What a worker is given for one student."""

    def run(self, judge: Any) -> Out:
        """Carries it out, with what `Setup.judge` made."""

    def size(self) -> int:
        """How many bytes of files it carries."""


class Job(Protocol[Out]):
    """One student, as the loop's own process knows them."""

    @property
    def student(self) -> str: ...

    def present_fingerprint(self) -> str:
        """A stored result with this fingerprint need not be worked out again."""

    def errand(self, remote: bool) -> Errand[Out]:
        """Called just before it is sent. A `remote` worker cannot read this machine's files."""


class PackedSetup(Protocol):
    """A setup on its way to another machine."""

    def verified_judge(self) -> Any:
        """Makes a judge there, whose sandbox is proved to confine."""


# Runs an errand on each machine that is to grade, and gives the outcomes by the machine's name.
Everywhere = Callable[[Errand[Any]], Mapping[str, Any]]


class Setup(Protocol):
    """All that is common to a class."""

    def judge(self, sandbox: Sandbox) -> Any:
        """Makes what one process grades with. It has a `sandbox`, which the caller closes."""

    def packed(self) -> PackedSetup: ...

    def prove(self, everywhere: Everywhere) -> None:
        """Raises if right work would not earn its points on these machines."""
