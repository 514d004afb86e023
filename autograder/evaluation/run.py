"""One submission while it is being judged: its children, and what each part has come to."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

from autograder.checks.declare import Tier
from autograder.evaluation.replay import Verdict
from autograder.loading.plan import Plan
from autograder.results.model import Answer, PartResult, QuizCopy
from autograder.sandbox.launch import Sandbox
from autograder.sandbox.session import Session, Stop
from autograder.sources import Source
from autograder.spec.compiled import Helper, PublicSpec

# The names for which the reference's code stands in.
Supplied = frozenset[str]
AS_HANDED_IN: Supplied = frozenset()


@dataclass
class Attempt:
    """One run of a part's checks."""

    supplied: Supplied
    verdicts: list[Verdict] = field(default_factory=list)
    stops: dict[Tier, Stop] = field(default_factory=dict)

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
    return Plan(tuple(sources), manifest.spellings(), spec.name, forbid, importable, helpers)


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
        self.attempts: dict[tuple[str, Supplied], Attempt] = {}
        self.flawless: dict[str, bool] = {}
        # Those of the parts that are finished as soon as they start.
        self.results: dict[str, PartResult] = {}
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

    def uses(self, name: str) -> tuple[str, ...]:
        """The graded names that the student's `name` refers to."""
        return self.survey.definitions[name].uses if name in self.survey.definitions else ()

    def stopped_under(self, name: str) -> list[str]:
        """Those of them that had to be stopped, and would hold this one up as well."""
        attempts = {other: self.attempts.get((other, AS_HANDED_IN)) for other in self.uses(name)}
        return [other for other, attempt in attempts.items() if attempt and "core" in attempt.stops]

    def close(self) -> None:
        """Ends every child."""
        for session in self._sessions.values():
            session.close()
