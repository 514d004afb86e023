"""A function, class or variable that the student defines. One cause is charged once."""

from collections.abc import Iterator
from functools import partial

from msgspec.structs import replace

from autograder.diagnosis import failures
from autograder.diagnosis.diagnose import Diagnosis
from autograder.diagnosis.general_mistakes import named
from autograder.evaluation.parts.checked import CheckedPart
from autograder.evaluation.run import Attempt, SubmissionRun, Way
from autograder.language import joined, phrase
from autograder.loading.survey import Definition
from autograder.results.model import Failure, PartResult
from autograder.results.wording import where
from autograder.sandbox.wire import Choice

# Each costs the whole time limit.
_MAX_STOPS = 3


class DefinedPart(CheckedPart):
    """Its best definition counts. If that calls a wrong helper, a right one is tried too."""

    def start(self, run: SubmissionRun) -> None:
        if not self.faulty_helpers(run):
            self.best(run)

    def _relies_on(self, definition: Definition | None) -> list[str]:
        """What its code refers to, and what its checks call beside it."""
        names = (*(definition.uses if definition else ()), *self.called)
        return [name for name in dict.fromkeys(names) if name != self.name]

    def _helpers(self, run: SubmissionRun, definition: Definition | None) -> list["DefinedPart"]:
        """Of two parts that use each other, neither is the other's helper."""
        parts = map(self.others.get, self._relies_on(definition))
        return [
            part
            for part in parts
            if isinstance(part, DefinedPart)
            and self.name not in part._relies_on(run.definition(part.name))
        ]

    def faulty_helpers(self, run: SubmissionRun, definition: Definition | None = None) -> list[str]:
        """The other parts that it uses, and that are not right as they were handed in."""
        helpers = self._helpers(run, definition or run.definition(self.name))
        return [helper.name for helper in helpers if not helper.is_flawless(run)]

    def is_flawless(self, run: SubmissionRun) -> bool:
        """Whether others can rely on it as it was handed in."""
        if self.name not in run.flawless:
            # Said at first, so that a circle of parts that rely on each other ends.
            run.flawless[self.name] = True
            best = None if self.faulty_helpers(run) else self.best(run)
            run.flawless[self.name] = bool(best and best.flawless and not best.supplied)
        return run.flawless[self.name]

    def may_work(self, run: SubmissionRun) -> bool:
        """False once that is sure, without a right helper having been tried."""
        if self.name in run.best:
            return self.works(run)
        return self.name in run.survey.readings and not run.stopped(run.uses(self.name))

    def works(self, run: SubmissionRun) -> bool:
        """Whether it is right, edges aside."""
        best = self.best(run)
        return best is not None and best.passes("core")

    def best(self, run: SubmissionRun) -> Attempt | None:
        """The attempt that counts. None if nothing could be tried."""
        if self.name not in run.best:
            run.best[self.name] = None
            attempts = []
            for attempt in self._attempts(run):
                attempts.append(attempt)
                if attempt.flawless or sum(bool(each.stops) for each in attempts) >= _MAX_STOPS:
                    break
            if len(attempts) > 1:
                attempts = [max(attempts, key=partial(self._merit, bool(self._awaited(run))))]
            run.best[self.name] = attempts[0] if attempts else None
        return run.best[self.name]

    def _merit(self, has_faulty_helper: bool, attempt: Attempt) -> tuple[float, bool, bool, bool]:
        """Of equal ones, that without a faulty helper shows the part's own slip.

        Not so if it alone raises: the code then calls the helper in a way of its own.
        """
        raises = any(v.failed and v.failed.raised for v in attempt.failed("core")[:1])
        mended = bool(attempt.supplied)
        return (
            self.score(attempt),
            not attempt.stops,
            not (raises and mended),
            mended == has_faulty_helper,
        )

    def _attempts(self, run: SubmissionRun) -> Iterator[Attempt]:
        readings = run.survey.readings.get(self.name, ())
        # The definitions that no other reading could mend.
        hopeless = {found.place for found in readings if found.forbidden}
        if all(found.place in hopeless for found in readings):
            hopeless = {found.place for found in readings if found.place != readings[0].place}
        for position, definition in enumerate(readings):
            reads_data = self.context.explainer.reads_data(definition)
            if definition.place in hopeless or (definition.in_order and reads_data):
                continue
            for way in self.ways(run, position):
                yield (attempt := self.attempt(run, way))
                # Where it was stopped with no top-level statement under way, the loop is its own.
                stop = attempt.stops.get("core")
                if stop and stop.traceback and all(place.function for place in stop.traceback):
                    hopeless.add(definition.place)

    def ways(self, run: SubmissionRun, position: int) -> list[Way]:
        """The ways to try one reading, the likeliest to pass first."""
        definition = run.survey.readings[self.name][position]
        if not definition.attempted:
            return [Way()]
        faulty = self.faulty_helpers(run, definition)
        right = [part.name for part in self._helpers(run, definition) if part.name not in faulty]
        positions = {name: run.position(name) for name in right} | {self.name: position}
        own = Choice(tuple((name, found) for name, found in positions.items() if found))
        # The code may call another copy of a helper than the one that is right.
        shared = Choice(own.readings, tuple(n for n in right if len(run.survey.readings[n]) > 1))
        handed_in = [] if run.stopped(faulty) else list(map(Way, dict.fromkeys([own, shared])))
        brought = set(definition.uses) & set(self.context.spec.manifest.brought)
        mended = [Way(shared, supplied)] if (supplied := self.supply([*faulty, *brought])) else []
        return mended + handed_in if faulty else handed_in + mended

    def result(self, run: SubmissionRun) -> PartResult:
        best = self.best(run)
        definition = run.definition(self.name)
        # At home, passing says nothing of a value that could be guessed.
        proven = best and best.passes("core") and (self.context.secrets or not self.guessable)
        if not definition or not (definition.attempted or proven):
            part = self.with_checks(self._unattempted(run))
            return replace(part, definition=definition.place if definition else None)
        if definition.forbidden:
            name, place = definition.forbidden
            failure = Failure(phrase("It uses {name}.", name=name), traceback=(place,))
            part = failures.part("failed", failure, Diagnosis(named("forbidden", name=name)))
            part = self.with_checks(replace(part, max_score=self.points))
        elif best is None or (not best.flawless and self._waits(run)):
            part = self.with_checks(self._waiting(run, best))
        else:
            part = self.judged(run, best)
        place = definition.place
        several = any(found.place != place for found in run.survey.readings[self.name])
        if several or place.function != self.name:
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

    def _waiting(self, run: SubmissionRun, attempt: Attempt | None) -> PartResult:
        names = self._awaited(run)
        if self.context.secrets:
            return self.blocked(names)
        problem = phrase(
            "It uses {names}, so put that right first. Grading will try it with a right {names} "
            "too, so that one slip costs points only once.",
            names=", ".join(names),
        )
        failure = Failure(problem)
        # It may have a slip of its own too, so the student gets to see how it fails.
        for verdict in attempt.failed("core")[:1] if attempt and not self.guessable else ():
            own = self.context.explainer.described(run, verdict, with_answer=True)
            failure = replace(own, problem=joined("\n", own.problem, problem))
        return replace(self.blocked(names), failure=failure)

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
