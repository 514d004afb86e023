"""What every kind of part has in common."""

from abc import ABC, abstractmethod
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass

from autograder.checks.declare import Check
from autograder.evaluation.explain import Explainer
from autograder.evaluation.replay import Replay
from autograder.evaluation.run import SubmissionRun
from autograder.language import phrase
from autograder.results.model import Failure, PartResult
from autograder.spec.compiled import PublicSpec, Secrets


@dataclass(frozen=True)
class Context:
    """What parts are judged with. At home there are no secrets."""

    spec: PublicSpec
    secrets: Secrets | None
    checks: Sequence[Check]
    replay: Replay
    explainer: Explainer


class Part(ABC):
    """One part of an assignment. It keeps nothing of a submission: that is all in the run."""

    # Whether its answer could be found by trying, so that its verdict is kept from students.
    guessable = False

    def __init__(self, name: str, context: Context, others: Mapping[str, "Part"]) -> None:
        self.name, self.context, self.others = name, context, others
        self.points = context.spec.points[name]

    def start(self, run: SubmissionRun) -> None:  # noqa: B027
        """Runs the work as it was handed in. Every part starts before any is explained."""

    @abstractmethod
    def result(self, run: SubmissionRun) -> PartResult:
        """Its score, and what there is to say."""

    def blocked(self, causes: Iterable[str]) -> PartResult:
        """The result of a part that waits for others."""
        problem = phrase("This needs {names} to work first.", names=", ".join(causes))
        return PartResult("blocked", 0.0, self.points, failure=Failure(problem))
