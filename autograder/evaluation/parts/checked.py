"""A part whose points come from checks."""

from collections.abc import Iterable, Mapping
from typing import get_args

from msgspec.structs import replace

from autograder.checks.declare import Tier
from autograder.checks.failure import CheckFault
from autograder.evaluation.parts.base import Context, Part
from autograder.evaluation.run import Attempt, SubmissionRun, Supplied, Way
from autograder.language import phrase
from autograder.results import scoring
from autograder.results.model import CheckResult, PartResult
from autograder.sandbox.session import Stop


class CheckedPart(Part):
    """Runs the checks, and scores an attempt."""

    def __init__(self, name: str, context: Context, others: Mapping[str, Part]) -> None:
        super().__init__(name, context, others)
        own = [check for check in context.checks if check.terms.part == name]
        self.scored = [check for check in own if check.terms.tier != "note"]
        recording = context.replay.recording
        # The graded names that its checks use.
        self.called = sorted(
            {name for check in self.scored for name in recording[check.name].names}
        )
        self._tiers = {t: tuple(c for c in own if c.terms.tier == t) for t in get_args(Tier)}

    def attempt(self, run: SubmissionRun, way: Way) -> Attempt:
        """Runs the checks, unless that has been done in this way."""
        if (self.name, way) in run.attempts:
            return run.attempts[self.name, way]
        attempt = run.attempts[self.name, way] = Attempt(way)
        session = run.session(way.supplied)
        session.renew(self.name)
        session.choose(self.name, way.choice)
        for tier, checks in self._tiers.items():
            if checks and not attempt.stops and (tier != "note" or attempt.passes("core")):
                try:
                    attempt.verdicts += self.context.replay.run(session, self.name, checks)
                except Stop as stop:
                    attempt.stops[tier] = stop
        return attempt

    def supply(self, names: Iterable[str]) -> Supplied:
        """Those of the helpers whose right code is at hand, and does not hold this part's."""
        helpers = self.context.secrets.helpers if self.context.secrets else {}
        return frozenset(n for n in names if n in helpers and self.name not in helpers[n].holds)

    def score(self, attempt: Attempt) -> float:
        """The points that the attempt earns."""
        passed = {v.check: v.evidence for v in attempt.verdicts if not v.failed}
        scores = [
            scoring.CheckScore(
                c.terms.points, c in passed, c.terms.tier == "edge", passed.get(c, False)
            )
            for c in self.scored
        ]
        return scoring.part_score(self.points, scores)

    def judged(self, run: SubmissionRun, attempt: Attempt) -> PartResult:
        """The result of an attempt that counts."""
        if attempt.flawless:
            part = PartResult("passed", self.points, self.points)
        else:
            tier: Tier = "edge" if attempt.passes("core") else "core"
            for verdict in attempt.failed(tier)[:1]:
                if verdict.fault:
                    raise CheckFault(verdict.fault)
            found = self.context.explainer.explain(run, self.name, attempt, tier, self.guessable)
            part = replace(found, score=self.score(attempt), max_score=self.points)
        notes = [verdict.check.title for verdict in attempt.failed("note")]
        if mended := sorted(attempt.supplied):
            names = ", ".join(mended)
            notes.insert(0, phrase("Graded with a right {names} in place of yours.", names=names))
        return self.with_checks(
            replace(part, notes=(*notes, *part.notes), helpers=tuple(mended)), attempt
        )

    def with_checks(self, part: PartResult, attempt: Attempt | None = None) -> PartResult:
        """Lists each check. Without an attempt, none was run."""
        ran = {verdict.check: not verdict.failed for verdict in attempt.verdicts} if attempt else {}
        checks = (CheckResult(c.name, c.title, c.terms.points, ran.get(c)) for c in self.scored)
        return replace(part, checks=tuple(checks))
