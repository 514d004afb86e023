"""pytest in a course: after the recorded examples, Hypothesis looks for more, and shrinks them."""

from contextlib import closing
from functools import cached_property
from pathlib import Path
from typing import Any

from hypothesis.errors import Flaky, UnsatisfiedAssumption
from msgspec.structs import replace

from autograder.checks.caller import Caller
from autograder.checks.declare import Check
from autograder.checks.running import run_example
from autograder.course import course, drawing
from autograder.course.prepare import practice_judge
from autograder.course.samples import Composer
from autograder.diagnosis import failures
from autograder.evaluation.judge import Judge
from autograder.evaluation.replay import Verdict
from autograder.evaluation.run import SubmissionRun
from autograder.handout import own_work
from autograder.handout.pytest_runner import PytestRunner, fail
from autograder.results.model import PartResult
from autograder.results.wording import message
from autograder.sandbox import wire
from autograder.sandbox.launch import Sandbox
from autograder.sandbox.session import Session, Stop
from autograder.sandbox.wire import Ask
from autograder.values import codec

# Each round draws anew as many examples as grading replays.
_ROUNDS = 5


class SearchingRunner(PytestRunner):
    """For the checks in an assignment's public `folder`, and its hidden ones."""

    def open(self, folder: Path) -> tuple[Judge, Path]:
        self._assignment = course.find(folder.parent.parent).assignment(folder.name)
        return practice_judge(self._assignment, reveal=True), self._assignment.stub

    @cached_property
    def _run(self) -> SubmissionRun:
        run = self.judge.open(own_work.read_own(self.path).sources)
        return self.cleanup.enter_context(closing(run))

    @cached_property
    def _reference(self) -> Session:
        sandbox = self.cleanup.enter_context(Sandbox(self.judge.sandbox.policy))
        return self.cleanup.enter_context(Composer(self._assignment).session(sandbox))

    def search(self, check: Check, case: int, part: PartResult) -> None:
        # Where the engine had several readings to choose from, the first may be known to fail.
        several = any(len(found) > 1 for found in self._run.survey.readings.values())
        if not check.drawn or part.helpers or several:
            return
        recorded, found = self.judge.spec.practice[check.name], []

        def try_out(drawn: dict[str, Any]) -> None:
            student = Caller(_asking(self._run.session()), recorded.in_place, recorded.operations)
            reference = Caller(_asking(self._reference), recorded.in_place)
            values = codec.decode_trusted(codec.encode(drawn))
            ending = run_example(self.judge.spec.manifest, check, values, case, student, reference)
            if isinstance(ending.error, UnsatisfiedAssumption):
                raise ending.error
            if ending.fault and part.status == "passed":
                fail(f"A check is at fault: {ending.fault}")
            if ending.failed and not ending.fault:
                found.append(
                    Verdict(check, False, ending.failed, "", None, student.steps, student.functions)
                )
                raise AssertionError

        try:
            for _round in range(_ROUNDS):
                drawing.with_each_example(check, case, try_out)
            return
        except (AssertionError, Flaky):
            # Hypothesis runs its smallest failing example last.
            failure = self.judge.explainer.described(self._run, found[-1], with_answer=True)
        except Stop as stop:
            failure = failures.of_stop(stop, self.judge.spec.manifest.cpu_seconds)
        fail(message(replace(part, failure=failure)))


def _asking(session: Session) -> Ask:
    """Each example has a fresh run of the program, or shrinking could not rely on what it sees."""
    session.renew("search")
    session.run("search", [wire.NEXT_EXAMPLE], fresh=True)
    return lambda request: session.run("search", [request])[0]
