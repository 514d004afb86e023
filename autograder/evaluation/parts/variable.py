"""A top-level value that the student works out. It could be guessed, so it gets one try."""

from collections.abc import Iterator

from msgspec.structs import replace

from autograder.diagnosis import failures
from autograder.evaluation.parts.defined import DefinedPart
from autograder.evaluation.run import Attempt, SubmissionRun, Way
from autograder.language import phrase
from autograder.loading.survey import Raised
from autograder.results.model import PartResult
from autograder.sandbox import wire
from autograder.sandbox.session import Stop


class VariablePart(DefinedPart):
    """At home it is only seen to be there."""

    guessable = True

    def _attempts(self, run: SubmissionRun) -> Iterator[Attempt]:
        """Another reading is tried only if one gives no value at all."""
        positions = run.in_main_file(self.name)
        ways: list[Way] = []
        for position in positions:
            ways = self.ways(run, position)
            if position == positions[-1] or (ways and not self._obstacle(run, ways[0])):
                break
        return (self.attempt(run, way) for way in ways)

    def _obstacle(self, run: SubmissionRun, way: Way) -> Stop | Raised | None:
        """What keeps the value from being worked out, if anything does."""
        session = run.session(way.supplied)
        session.renew(self.name)
        session.choose(self.name, way.choice)
        try:
            [reply] = session.run(self.name, [wire.request(self.name, "get")], fresh=True)
            return wire.outcome(reply).raised
        except Stop as stop:
            return stop
        except wire.WireError:
            return session.reject(self.name)

    def judged(self, run: SubmissionRun, attempt: Attempt) -> PartResult:
        if self.context.secrets:
            return super().judged(run, attempt)
        if not attempt.flawless:
            part = super().judged(run, attempt)
        elif isinstance(obstacle := self._obstacle(run, attempt.way), Stop):
            seconds = self.context.spec.manifest.cpu_seconds
            part = failures.part(
                failures.stop_status(obstacle), failures.of_stop(obstacle, seconds)
            )
        elif obstacle:
            part = failures.part("error", failures.of_exception(obstacle))
        else:
            note = phrase("Whether {name} is right is seen only in grading.", name=self.name)
            part = self.with_checks(PartResult("passed", 0.0, 0.0, notes=(note,)), attempt)
        return replace(part, score=0.0, max_score=0.0)
