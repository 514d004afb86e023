"""A function, class or variable that the student defines. One cause is charged once."""

from collections.abc import Iterator

from msgspec.structs import replace

from autograder.diagnosis import failures
from autograder.diagnosis.diagnose import Diagnosis
from autograder.diagnosis.general_mistakes import named
from autograder.evaluation.parts.checked import CheckedPart
from autograder.evaluation.run import AS_HANDED_IN, Attempt, SubmissionRun, Supplied
from autograder.language import phrase
from autograder.results.model import Failure, PartResult
from autograder.results.wording import where
from autograder.sandbox import wire
from autograder.sandbox.session import Stop


class DefinedPart(CheckedPart):
    """If it calls a helper that is wrong, it is tried with a right one too."""

    def start(self, run: SubmissionRun) -> None:
        if self._tries(run)[:1] == [AS_HANDED_IN]:
            self.attempt(run, AS_HANDED_IN)

    def faulty_helpers(self, run: SubmissionRun) -> list[str]:
        """The other parts that it uses, and that are not right as they were handed in."""
        return [
            name
            for name in self._relies_on(run)
            if isinstance(helper := self.others.get(name), DefinedPart)
            # Of two that use each other, neither is the other's helper.
            and self.name not in helper._relies_on(run)
            and not helper.is_flawless(run)
        ]

    def _relies_on(self, run: SubmissionRun) -> list[str]:
        """What its code refers to, and what its checks call beside it."""
        recording = self.context.replay.recording
        called = (name for check in self.scored for name in recording[check.name].names)
        return [n for n in dict.fromkeys([*run.uses(self.name), *called]) if n != self.name]

    def is_flawless(self, run: SubmissionRun) -> bool:
        """Whether others can rely on it as it was handed in."""
        if self.name not in run.flawless:
            # Said at first, so that a circle of parts that rely on each other ends.
            run.flawless[self.name] = True
            sound = self.name in run.survey.definitions and not self.faulty_helpers(run)
            run.flawless[self.name] = sound and self.attempt(run, AS_HANDED_IN).flawless
        return run.flawless[self.name]

    def may_work(self, run: SubmissionRun) -> bool:
        """False once that is sure, without a right helper having been tried."""
        tries = self._tries(run)
        if tries == [AS_HANDED_IN]:
            return self.attempt(run, AS_HANDED_IN).passes("core")
        return AS_HANDED_IN in tries

    def works(self, run: SubmissionRun) -> bool:
        """Whether it is right, edges aside."""
        best = self._best(run)
        return best is not None and best.passes("core")

    def _tries(self, run: SubmissionRun) -> list[Supplied]:
        """The sets of helpers to try it with, the likeliest to pass first."""
        if self.name not in run.survey.definitions:
            return []
        if not run.survey.definitions[self.name].attempted:
            return [AS_HANDED_IN]
        faulty = self.faulty_helpers(run)
        brought = set(run.uses(self.name)) & set(self.context.spec.manifest.brought)
        own = [] if set(run.stopped_under(self.name)) & set(faulty) else [AS_HANDED_IN]
        mended = [supplied] if (supplied := self.supply([*faulty, *brought])) else []
        return mended + own if faulty else own + mended

    def _attempts(self, run: SubmissionRun) -> Iterator[Attempt]:
        for supplied in self._tries(run):
            yield (attempt := self.attempt(run, supplied))
            if attempt.flawless:
                return

    def _best(self, run: SubmissionRun) -> Attempt | None:
        """Of equal ones, that without a faulty helper, since it shows the part's own slip."""
        attempts = list(self._attempts(run))
        if len(attempts) < 2:
            return attempts[0] if attempts else None
        faulty = bool(self._awaited(run))
        return max(attempts, key=lambda a: (self.score(a), bool(a.supplied) == faulty))

    def result(self, run: SubmissionRun) -> PartResult:
        definition = run.survey.definitions.get(self.name)
        best = self._best(run)
        if not definition or (not definition.attempted and not (best and best.passes("core"))):
            part = self.with_checks(self._unattempted(run))
            return replace(part, definition=definition.place if definition else None)
        if definition.forbidden:
            name, place = definition.forbidden
            failure = Failure(phrase("It uses {name}.", name=name), traceback=(place,))
            part = failures.part("failed", failure, Diagnosis(named("forbidden", name=name)))
            part = self.with_checks(replace(part, max_score=self.points))
        elif best is None or (not best.flawless and self._waits(run)):
            part = self.with_checks(self._waiting(run))
        else:
            part = self.judged(run, best)
        place = definition.place
        if place.function != self.name:
            note = phrase(
                "Graded your {name}, at {where}.", name=place.function, where=where(place)
            )
            part = replace(part, notes=(note, *part.notes))
        return replace(part, definition=place)

    def _waits(self, run: SubmissionRun) -> bool:
        """At home there is no right helper to try, so nobody can tell whose the fault is."""
        return not self.context.secrets and bool(self._awaited(run))

    def _awaited(self, run: SubmissionRun) -> list[str]:
        """Its faulty helpers, and those that are still to be brought."""
        found, brought = run.survey.definitions, self.context.spec.manifest.brought
        blank = [n for n in brought if n not in found or not found[n].attempted]
        return self.faulty_helpers(run) + [name for name in blank if name in run.uses(self.name)]

    def _waiting(self, run: SubmissionRun) -> PartResult:
        names = self._awaited(run)
        if self.context.secrets:
            return self.blocked(names)
        problem = phrase(
            "It uses {names}, so put that right first. Grading will try it with a right {names} "
            "too, so that one slip costs points only once.",
            names=", ".join(names),
        )
        return replace(self.blocked(names), failure=Failure(problem))

    def _unattempted(self, run: SubmissionRun) -> PartResult:
        if self.name in run.survey.definitions:
            problem = phrase("{name} is still to be written.", name=self.name)
        elif self.name in self.context.spec.manifest.functions:
            problem = phrase(
                "No function called {name} was found at the top level of your work.", name=self.name
            )
        else:
            problem = phrase(
                "Nothing called {name} was found at the top level of your work.", name=self.name
            )
        diagnosis = Diagnosis(self.context.explainer.misnamed(run, self.name))
        return replace(
            failures.part("unattempted", Failure(problem), diagnosis), max_score=self.points
        )


class VariablePart(DefinedPart):
    """Its value could be guessed, so at home it is only seen to be there."""

    guessable = True

    def judged(self, run: SubmissionRun, attempt: Attempt) -> PartResult:
        if self.context.secrets:
            return super().judged(run, attempt)
        failed = super().judged(run, attempt) if not attempt.flawless else self._unreadable(run)
        note = phrase("Whether {name} is right is seen only in grading.", name=self.name)
        part = failed or self.with_checks(PartResult("passed", 0.0, 0.0, notes=(note,)), attempt)
        return replace(part, score=0.0, max_score=0.0)

    def _unreadable(self, run: SubmissionRun) -> PartResult | None:
        """The result, if working the value out fails."""
        session = run.session()
        try:
            [reply] = session.run(self.name, [wire.request(self.name, "get")], fresh=True)
            raised = wire.outcome(reply).raised
        except (Stop, wire.WireError) as error:
            stop = error if isinstance(error, Stop) else session.reject(self.name)
            return failures.part(
                failures.stop_status(stop), failures.of_stop(stop, session.seconds)
            )
        return failures.part("error", failures.of_exception(raised)) if raised else None
