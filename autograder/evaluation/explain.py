"""Chooses the failure to show for a part, and shows no more of it than a student may see."""

from collections.abc import Sequence
from contextlib import suppress
from functools import partial

from msgspec.structs import replace

from autograder.checks.caller import Step
from autograder.checks.declare import Check, Tier
from autograder.checks.running import replay_example
from autograder.diagnosis import calls, failures, wrong_plots
from autograder.diagnosis.diagnose import Diagnosis, Diagnostician
from autograder.diagnosis.general_mistakes import Named
from autograder.evaluation.replay import Replay, Verdict
from autograder.evaluation.run import Attempt, SubmissionRun, Way
from autograder.language import Phrase, joined, phrase
from autograder.loading.survey import Definition
from autograder.results.model import Failure, PartResult, PartStatus
from autograder.sandbox.session import Session, Stop
from autograder.spec.compiled import PublicSpec


class Explainer:
    """`reveal` shows the answers to hidden inputs; `appeal` also prefers them to practice ones."""

    def __init__(
        self, spec: PublicSpec, checks: Sequence[Check], grading: Replay, reveal: bool, appeal: bool
    ) -> None:
        self._spec, self._reveal, self._appeal = spec, reveal, appeal
        self._grading = grading
        self._on_practice = grading.recording is spec.practice
        self._practice = grading if self._on_practice else Replay(spec.manifest, spec.practice)
        self._diagnostician = Diagnostician(spec, checks)

    def explain(
        self, run: SubmissionRun, name: str, attempt: Attempt, tier: Tier, guessable: bool
    ) -> PartResult:
        """The result of a part that failed in `tier`, but for its points."""
        if stop := attempt.stops.get(tier):
            failure = failures.of_stop(stop, self._spec.manifest.cpu_seconds)
            if attempt.supplied:
                return failures.part(failures.stop_status(stop), Failure(failure.problem))
            call = self.pasteable(run, [Step(request, b"") for request in stop.requests])
            return failures.part(failures.stop_status(stop), replace(failure, call=call))
        session = run.session(attempt.supplied)
        session.renew(name)
        session.choose(name, attempt.way.choice)
        verdict, practised = self._counterexample(session, name, attempt.failed(tier))
        assert verdict.failed and verdict.example
        check, raised = verdict.check, verdict.failed.raised
        diagnosis = self._diagnostician.diagnose(session, check, verdict.failed, verdict.steps)
        public = not (check.hidden or guessable or self._spec.practice[check.name].secret)
        with_answer = self._reveal or (public and (practised or verdict.example.pinned))
        if attempt.supplied:
            failure = self._with_right_helpers(run, name, attempt, verdict, with_answer)
            # A hint with values in it could quote the helper, which that child holds.
            safe = diagnosis.named and not isinstance(diagnosis.named.hint, Phrase)
            diagnosis = Diagnosis(diagnosis.named if safe else None, diagnosis.behaviour)
        else:
            failure = self.described(run, verdict, with_answer)
            if with_answer and not raised:
                failure = self._with_pictures(failure, verdict, practised)
        status: PartStatus = "error" if raised and tier == "core" else "failed"
        return failures.part(status, failure, diagnosis)

    def described(self, run: SubmissionRun, verdict: Verdict, with_answer: bool) -> Failure:
        """A failed check, with the call that led to it."""
        assert verdict.failed
        failure, raised = failures.of_check(verdict.failed, with_answer), verdict.failed.raised
        # What could not be defined was never called.
        if raised and raised.cause and not raised.traceback:
            return failure
        call = self.pasteable(run, verdict.steps, verdict)
        return replace(failure, check=verdict.check.title, call=call)

    def _with_pictures(self, failure: Failure, verdict: Verdict, practised: bool) -> Failure:
        """Adds both plots and how they differ, if a plot is what failed."""
        assert verdict.example
        recorded = (self._practice if practised else self._grading).recording[verdict.check.name]
        rerun = partial(
            replay_example, self._spec.manifest, verdict.check, recorded, verdict.example
        )
        fact, pictures = wrong_plots.explain(verdict.example, verdict.steps, rerun)
        return replace(failure, problem=joined("\n", failure.problem, fact), pictures=pictures)

    def pasteable(
        self, run: SubmissionRun, steps: Sequence[Step], verdict: Verdict | None = None
    ) -> str:
        """The last request as code, in the student's own names."""
        names = {
            n: found.place.function for n in run.survey.readings if (found := run.definition(n))
        }
        functions = verdict.functions if verdict else ()
        return calls.pasteable(steps, functions, names, self._spec.parameters)

    def reads_data(self, definition: Definition) -> bool:
        """Whether it takes from the top level what it should take from its arguments."""
        return self._diagnostician.reads_data(definition)

    def misnamed(self, run: SubmissionRun, name: str) -> Named | None:
        """Whether another of the student's functions does this one's work."""
        if not run.survey.others or any(attempt.stops for attempt in run.attempts.values()):
            return None
        return self._diagnostician.misnamed(run.session(), name)

    def _counterexample(
        self, session: Session, name: str, failed: list[Verdict]
    ) -> tuple[Verdict, bool]:
        """The failure to show, and whether its input is a practice one."""
        public = [verdict for verdict in failed if not verdict.check.hidden and not verdict.fault]
        if self._on_practice or self._appeal:
            return (public or failed)[0], self._on_practice
        with suppress(Stop):
            for verdict in public:
                if verdict.example and verdict.example.pinned:
                    return verdict, True
                [at_home] = self._practice.run(session, name, (verdict.check,))
                if at_home.failed and not at_home.fault:
                    return at_home, True
        return (public or failed)[0], False

    def _with_right_helpers(
        self, run: SubmissionRun, name: str, attempt: Attempt, verdict: Verdict, with_answer: bool
    ) -> Failure:
        """That child holds the reference's code, so nothing that came out of it is shown."""
        assert verdict.failed and verdict.example
        raised, own = verdict.failed.raised, run.attempts.get((name, Way(attempt.way.choice)))
        if raised:
            # The work as it was handed in may raise just the same, and that can be shown whole.
            for other in own.verdicts if own else ():
                theirs = other.failed and other.failed.raised
                if theirs and (theirs.type, theirs.text) == (raised.type, raised.text):
                    return self.described(run, other, with_answer=False)
        problem = phrase("It raises an error.") if raised else verdict.failed.problem
        if not _is_constant(problem):
            problem = phrase("This does not hold.")
        last = verdict.steps[-1:]
        # A request that was built from a result may carry something out too.
        if not all(step.request in verdict.example.script for step in last):
            return Failure(problem, verdict.check.title)
        call = self.pasteable(run, [Step(step.request, b"") for step in last], verdict)
        answers = [
            a.outcome for a in verdict.example.answers if last and a.request == last[0].request
        ]
        expected = failures.recorded_value(answers[0]) if answers and with_answer else ""
        return Failure(problem, verdict.check.title, call, expected)


def _is_constant(text: object) -> bool:
    """Whether it is made of our own and the author's words alone."""
    return isinstance(text, Phrase) and all(map(_is_constant, text.values.values()))
