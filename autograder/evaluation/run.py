"""One submission's run through the checks: what was passed, stopped or blocked."""

import re
from collections.abc import Collection
from dataclasses import dataclass, field

from autograder.checks.declare import Tier
from autograder.checks.wording import root_cause
from autograder.evaluation.replay import Replay, Verdict
from autograder.results.model import Place
from autograder.sandbox.session import Session, Stop
from autograder.sandbox.wire import Survey
from autograder.spec.manifest import Manifest


class CheckFault(Exception):
    """A check raised on work in which no other check finds anything wrong."""


@dataclass
class Attempt:
    verdicts: list[Verdict] = field(default_factory=list)
    stops: dict[Tier, Stop] = field(default_factory=dict)
    blocked_by: tuple[str, ...] = ()
    undefined: bool = False

    def failed(self, tier: Tier) -> list[Verdict]:
        """A check that says what is wrong comes before one that only broke."""
        failed = [v for v in self.verdicts if v.miss and v.check.terms.tier == tier]
        return sorted(failed, key=lambda verdict: bool(verdict.fault))

    @property
    def sound(self) -> bool:
        """Whether it works, edges aside."""
        return not (
            self.undefined or self.blocked_by or "core" in self.stops or self.failed("core")
        )


def functions_used(manifest: Manifest, survey: Survey) -> dict[str, frozenset[str]]:
    """For each graded function, the other graded functions that it refers to."""
    spellings = manifest.spellings()
    return {
        name: frozenset(
            other
            for other in manifest.functions
            if other != name and set(spellings[other]) & set(definition.mentions)
        )
        for name, definition in survey.definitions.items()
        if name in manifest.functions
    }


class SubmissionRun:
    def __init__(self, manifest: Manifest, replay: Replay, session: Session) -> None:
        self.session = session
        self.attempts: dict[str, Attempt] = {}
        self._manifest = manifest
        self._replay = replay
        self._spellings = manifest.spellings()
        self._definitions = session.survey.definitions
        self.uses = functions_used(manifest, session.survey)

    def run(self, wanted: Collection[str]) -> None:
        joints = {n: joint.joins for n, joint in self._manifest.parts.items() if n in wanted}
        needed = set(wanted).union(*joints.values())
        needed = needed.union(*(self.uses.get(name, ()) for name in needed))
        functions = [name for name in self._manifest.functions if name in needed]
        # Helpers come first, so that an endless loop is met only once.
        functions.sort(key=lambda name: len(self.uses.get(name, ())))
        for name in functions:
            undefined = name not in self._definitions
            self.attempts[name] = Attempt(undefined=undefined, blocked_by=self.stopped_under(name))
            self._run(name, "core")
        for name, joined in joints.items():
            broken = tuple(other for other in joined if not self.attempts[other].sound)
            self.attempts[name] = Attempt(blocked_by=broken)
            self._run_joint(name, joined)
        for name in self.attempts:
            self._run(name, "edge")
        for name in functions:
            self._block_on_helper(name)

    def run_notes(self) -> None:
        for name, attempt in self.attempts.items():
            if attempt.sound:
                self._run(name, "note")

    def stopped_under(self, name: str) -> tuple[str, ...]:
        """The stopped functions that `name` would call."""
        mentions = self._definitions[name].mentions if name in self._definitions else ()
        return tuple(
            other
            for other, attempt in self.attempts.items()
            if other != name
            and "core" in attempt.stops
            and other in self._definitions
            and self._definitions[other].place.function in mentions
        )

    def _run(self, name: str, tier: Tier) -> None:
        attempt = self.attempts[name]
        if attempt.undefined or attempt.blocked_by or attempt.stops:
            return
        if tier == "edge" and name in self.session.stops:
            # Its time ran out in another part's checks, which is that part's loss.
            del self.session.stops[name]
            self.session.renew_budgets()
        try:
            attempt.verdicts += self._replay.run(self.session, name, tier, self.uses)
        except Stop as stop:
            attempt.stops[tier] = stop
        failed = attempt.failed(tier)
        if tier != "note" and failed and failed[0].fault and (tier == "core" or attempt.sound):
            raise CheckFault(failed[0].fault)

    def _run_joint(self, name: str, joined: Collection[str]) -> None:
        """A function keeps its points on top of a wrong helper, which may still spoil the whole."""
        used = {other for function in joined for other in self.uses.get(function, ())}
        wrong = tuple(n for n, attempt in self.attempts.items() if n in used and not attempt.sound)
        try:
            self._run(name, "core")
        except CheckFault:
            if not wrong:
                raise
        attempt = self.attempts[name]
        if not attempt.sound and not attempt.blocked_by:
            attempt.blocked_by = wrong

    def _block_on_helper(self, name: str) -> None:
        """One cause is reported once, so what failed inside a faulty helper is blocked by it."""
        attempt = self.attempts[name]
        if attempt.sound or attempt.blocked_by or not self.uses.get(name):
            return
        frames: list[Place] = [*attempt.stops["core"].traceback] if "core" in attempt.stops else []
        for verdict in attempt.failed("core"):
            if verdict.miss and (raised := verdict.miss.raised):
                frames += [*raised.traceback, *root_cause(raised).traceback]
        words = {word for frame in frames for word in re.findall(r"\w+", frame.code)}
        words |= {frame.function for frame in frames}
        for other in sorted(self.uses[name] & self.attempts.keys()):
            helper = self.attempts[other]
            on_the_way = bool(words & set(self._spellings[other]))
            on_the_way |= other in self._manifest.functions[name].builds_on
            spoils = any(v.miss and v.miss.mistake == "changes-arguments" for v in helper.verdicts)
            if not helper.blocked_by and ((on_the_way and not helper.sound) or spoils):
                attempt.blocked_by += (other,)
