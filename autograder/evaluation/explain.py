"""Chooses the failure to show for a part, and shows no more of it than a student may see."""

from collections.abc import Sequence
from contextlib import suppress
from functools import partial

from msgspec.structs import replace

from autograder.checks.caller import Step
from autograder.checks.compare import agrees
from autograder.checks.declare import Check, Tier
from autograder.checks.failure import UNSAID
from autograder.checks.running import Rerun, replay_example
from autograder.diagnosis import calls, failures, wrong_plots
from autograder.diagnosis.diagnose import Diagnosis, Diagnostician
from autograder.diagnosis.general_mistakes import Named
from autograder.diagnosis.inspection import UNSEEN, inspected
from autograder.diagnosis.probes import is_lone_call
from autograder.evaluation.replay import Replay, Verdict
from autograder.evaluation.run import Attempt, SubmissionRun
from autograder.language import Phrase, joined, phrase
from autograder.loading.survey import Definition
from autograder.results.model import Failure, PartResult, PartStatus
from autograder.sandbox.session import Session, Stop
from autograder.sandbox.wire import Inspection
from autograder.spec.compiled import PublicSpec

_MAX_LINES = 20
_TINY = 40
# The hints of these say what happens, and not where.
_WITHOUT_A_LINE = ("returns-nothing", "endless-recursion")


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
            return self._stopped(run, name, attempt, tier, stop, guessable)
        session = run.session(attempt.supplied)
        session.renew(name)
        session.choose(name, attempt.way.choice)
        verdict, practised = self._counterexample(session, name, attempt.failed(tier))
        assert verdict.failed and verdict.example
        check, raised = verdict.check, verdict.failed.raised
        public = not (check.hidden or guessable or self._spec.practice[check.name].secret)
        with_answer = self._reveal or (public and (practised or verdict.example.pinned))
        shown = self._as_handed_in(run, name, attempt, verdict) if attempt.supplied else verdict
        seen = self._inspected(run, name, attempt, shown) if shown and not guessable else UNSEEN
        session = run.session(attempt.supplied)
        session.renew(name)
        diagnosis = self._diagnostician.diagnose(
            session, check, verdict.failed, verdict.steps, seen
        )
        if attempt.supplied:
            # That child holds the helper, which a hint with values in it could quote.
            safe = diagnosis.named and _is_safe(diagnosis.named.hint)
            diagnosis = Diagnosis(diagnosis.named if safe else None, diagnosis.behaviour)
        if shown:
            failure = self.described(run, shown, with_answer, seen)
            if with_answer and not raised:
                failure = self._with_pictures(failure, shown)
        else:
            failure = self._with_right_helpers(run, verdict, with_answer)
        if not guessable and (not diagnosis.named or diagnosis.named.mistake in _WITHOUT_A_LINE):
            run.unexplained[name] = attempt, tier, verdict
        status: PartStatus = "error" if raised and tier == "core" else "failed"
        return failures.part(status, failure, diagnosis)

    def _stopped(
        self,
        run: SubmissionRun,
        name: str,
        attempt: Attempt,
        tier: Tier,
        stop: Stop,
        guessable: bool,
    ) -> PartResult:
        failure = failures.of_stop(stop, self._spec.manifest.cpu_seconds)
        if stop.reason in ("busy", "endless") and not guessable:
            run.unexplained[name] = attempt, tier, None
        if attempt.supplied:
            return failures.part(failures.stop_status(stop), Failure(failure.problem))
        call = self.pasteable(run, [Step(request, b"") for request in stop.requests])
        return failures.part(failures.stop_status(stop), replace(failure, call=call))

    def _inspected(
        self, run: SubmissionRun, name: str, attempt: Attempt, verdict: Verdict
    ) -> Inspection:
        """What the work, as it was handed in, does on the failing input."""
        if name not in run.survey.readings:
            return UNSEEN
        session = run.session()
        session.renew(name)
        session.choose(name, attempt.way.choice)
        return inspected(session, name, _up_to_the_failure(verdict), self._rerun(verdict))

    def _rerun(self, verdict: Verdict) -> Rerun:
        assert verdict.example
        recorded = self._spec.practice[verdict.check.name]
        return partial(
            replay_example, self._spec.manifest, verdict.check, recorded, verdict.example
        )

    def described(
        self,
        run: SubmissionRun,
        verdict: Verdict,
        with_answer: bool,
        seen: Inspection | None = None,
    ) -> Failure:
        """A failed check, with the call that led to it."""
        assert verdict.failed
        if raised := verdict.failed.raised:
            failure = failures.of_exception(raised, seen)
        else:
            failure = failures.of_check(verdict.failed, with_answer)
        # What could not be defined was never called.
        if raised and raised.cause and not raised.traceback:
            return failure
        call = self.pasteable(run, _up_to_the_failure(verdict), verdict)
        values = seen.lines[:_MAX_LINES] if seen else ()
        return replace(failure, check=verdict.check.title, call=call, values=values)

    def _with_pictures(self, failure: Failure, verdict: Verdict) -> Failure:
        """Adds both plots and how they differ, if a plot is what failed."""
        assert verdict.example
        fact, pictures = wrong_plots.explain(verdict.example, verdict.steps, self._rerun(verdict))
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
        if public[1:]:
            # The author's order holds, but for an input that is far larger than another.
            least = min(verdict.size for verdict in public)
            public.sort(key=lambda verdict: verdict.size > 2 * least + _TINY)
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

    def _as_handed_in(
        self, run: SubmissionRun, name: str, attempt: Attempt, verdict: Verdict
    ) -> Verdict | None:
        """The same failure without the right helpers, if there is one. It can be shown whole."""
        session = run.session()
        session.choose(name, attempt.way.choice)
        on_practice = verdict.example in self._spec.practice[verdict.check.name].examples
        with suppress(Stop):
            if not run.stopped(attempt.supplied):
                session.renew(name)
                replay = self._practice if on_practice else self._grading
                [own] = replay.run(session, name, (verdict.check,))
                return own if own.example == verdict.example and _alike(own, verdict) else None
        return None

    def _with_right_helpers(
        self, run: SubmissionRun, verdict: Verdict, with_answer: bool
    ) -> Failure:
        """That child holds the reference's code, so nothing that came out of it is shown."""
        assert verdict.failed and verdict.example
        raised = verdict.failed.raised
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


def _up_to_the_failure(verdict: Verdict) -> Sequence[Step]:
    """A check may make further calls before it judges the result of one."""
    failed, steps = verdict.failed, verdict.steps
    if failed and not failed.raised and not failed.got_is_own and not verdict.functions:
        part = verdict.check.terms.part
        own = [n for n, step in enumerate(steps) if is_lone_call(step.request, part)]
        return steps[: own[-1] + 1] if own else steps
    return steps


def _alike(first: Verdict, second: Verdict) -> bool:
    """Whether they fail in the same way."""
    one, other = first.failed, second.failed
    if not one or not other or one.problem != other.problem:
        return False
    return bool(one.raised) or (one.got is not UNSAID and agrees(one.got, other.got))


def _is_safe(hint: str) -> bool:
    return not isinstance(hint, Phrase) or _is_constant(hint)


def _is_constant(text: object) -> bool:
    """Whether it is made of our own and the author's words alone."""
    return isinstance(text, Phrase) and all(map(_is_constant, text.values.values()))
