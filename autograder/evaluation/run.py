"""One submission while it is being judged: its children, and what each part has come to."""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from autograder.checks.declare import Tier
from autograder.evaluation.replay import Verdict
from autograder.loading.plan import Plan
from autograder.loading.survey import Definition
from autograder.results.model import Answer, PartResult, QuizCopy
from autograder.sandbox.launch import Sandbox
from autograder.sandbox.session import Session, Stop
from autograder.sandbox.wire import Choice
from autograder.sources import Source
from autograder.spec.compiled import Helper, PublicSpec
from autograder.spec.manifest import QUIZ

# The names for which the reference's code stands in.
Supplied = frozenset[str]
AS_HANDED_IN: Supplied = frozenset()


class Way(NamedTuple):
    """A way of running a part's checks."""

    choice: Choice = Choice()
    supplied: Supplied = AS_HANDED_IN


@dataclass
class Attempt:
    """One run of a part's checks."""

    way: Way
    verdicts: list[Verdict] = field(default_factory=list)
    stops: dict[Tier, Stop] = field(default_factory=dict)

    @property
    def supplied(self) -> Supplied:
        """The helpers that it was given."""
        return self.way.supplied

    def failed(self, tier: Tier) -> list[Verdict]:
        """A check that says what is wrong comes before one that only broke."""
        failed = [v for v in self.verdicts if v.failed and v.check.terms.tier == tier]
        return sorted(failed, key=lambda verdict: bool(verdict.fault))

    def passes(self, tier: Tier) -> bool:
        """Whether every check of that tier held."""
        return tier not in self.stops and not self.failed(tier)

    @property
    def flawless(self) -> bool:
        """Whether it earns all its points."""
        return self.passes("core") and self.passes("edge")


def plan_for(spec: PublicSpec, sources: Sequence[Source], helpers: dict[str, str]) -> Plan:
    """How a submission to this assignment is loaded."""
    manifest = spec.manifest
    forbid = {name: part.forbid for name, part in manifest.declared().items() if part.forbid}
    importable = tuple(spec.libraries.modules)
    once = (QUIZ, *manifest.variables)
    return Plan(
        tuple(sources),
        manifest.spellings(),
        spec.name,
        forbid,
        importable,
        helpers,
        once,
        guarded=True,
    )


class SubmissionRun:
    """Raises `Stop` if the submission cannot even be parsed within the limits."""

    def __init__(
        self,
        spec: PublicSpec,
        sandbox: Sandbox,
        sources: Sequence[Source],
        helpers: Mapping[str, Helper],
    ) -> None:
        self._spec, self._sandbox, self._helpers = spec, sandbox, helpers
        self.sources = sources
        self._sessions: dict[Supplied, Session] = {}
        self.survey = self.session().survey
        self.attempts: dict[tuple[str, Way], Attempt] = {}
        # For each part that has been settled, the attempt that counts.
        self.best: dict[str, Attempt | None] = {}
        self.flawless: dict[str, bool] = {}
        # Those of the parts that are finished as soon as they start.
        self.results: dict[str, PartResult] = {}
        # The failures that nothing has explained, each with the attempt that it is from.
        self.unexplained: dict[str, tuple[Attempt, Tier, Verdict | None]] = {}
        self.answers: dict[str, Answer] = {}
        self.quiz: QuizCopy | None = None

    def session(self, supplied: Supplied = AS_HANDED_IN) -> Session:
        """Each set of helpers has a child of its own, so that no other child holds their code."""
        for key, other in self._sessions.items():
            if key != supplied:
                other.close()
        if supplied not in self._sessions:
            spec, code = self._spec, {name: self._helpers[name].code for name in sorted(supplied)}
            plan = plan_for(spec, self.sources, code)
            session = Session(self._sandbox, plan, spec.manifest.cpu_seconds, spec.libraries)
            self._sessions[supplied] = session
        return self._sessions[supplied]

    def position(self, name: str) -> int:
        """Which reading of `name` counts. Until that is settled, it is the likeliest."""
        best = self.best.get(name)
        return dict(best.way.choice.readings).get(name, 0) if best else 0

    def definition(self, name: str) -> Definition | None:
        """The reading of `name` that counts."""
        found = self.survey.readings.get(name)
        return found[self.position(name)] if found else None

    def uses(self, name: str) -> tuple[str, ...]:
        """The graded names that the student's `name` refers to."""
        return definition.uses if (definition := self.definition(name)) else ()

    def stopped(self, names: Iterable[str]) -> list[str]:
        """Those of them that had to be stopped, and would hold up whatever uses them."""
        return [name for name in names if (best := self.best.get(name)) and "core" in best.stops]

    def in_main_file(self, name: str) -> list[int]:
        """The readings of a guessable name in one file: the one with the best other work."""
        passed: Counter[str] = Counter()
        failed: Counter[str] = Counter()
        for (other, way), attempt in self.attempts.items():
            if found := self.survey.readings.get(other):
                file = found[dict(way.choice.readings).get(other, 0)].place.file
                if attempt is self.best.get(other):
                    passed[file] += attempt.passes("core")
                elif (counted := self.definition(other)) and counted.place.file != file:
                    failed[file] += 1
        files = [found.place.file for found in self.survey.readings.get(name, ())]
        # A file whose work was bettered in another is the older copy.
        main = max(files, key=lambda file: (not failed[file], passed[file]), default="")
        return [position for position, file in enumerate(files) if file == main]

    def close(self) -> None:
        """Ends every child."""
        for session in self._sessions.values():
            session.close()
