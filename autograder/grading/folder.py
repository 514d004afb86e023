"""A results folder as the destination of a run."""

from collections.abc import Iterator, Sequence

from msgspec.structs import replace

from autograder.errors import UserError
from autograder.grading import members
from autograder.grading.loop import slim
from autograder.grading.page_task import GradedPage, JudgedWork, PageTask
from autograder.grading.student import KeptWork
from autograder.grading.workers import JudgeSetup
from autograder.intake.roster import Roster
from autograder.quiz.accepting import widened
from autograder.quiz.variants import is_right
from autograder.reports import classroom, grades_csv
from autograder.reports.summary import Summary, named
from autograder.results import marks, scoring
from autograder.results.model import Result
from autograder.results.store import Adjustments, Run, Store
from autograder.storage import digest


class ResultsFolder:
    """One run into the folder. With no `roster`, it grades the work that the folder holds."""

    batch_size = 1

    def __init__(
        self,
        store: Store,
        run: Run,
        setup: JudgeSetup,
        roster: Roster | None,
        adjustments: Adjustments,
        prune: bool = False,
    ) -> None:
        self._store, self._roster = store, roster or Roster([], list(run.skipped))
        self._members = members.gather(store, self._roster.submissions, prune)
        self._require_work_for(adjustments)
        self._adjustments = adjustments.renamed(self._members.renamed)
        self._points = setup.prepared.spec.automatic_points()
        self.setup, self._judging = setup, setup.fingerprint
        self._keys = widened(setup.prepared.secrets.keys, adjustments.accepted)
        # An accepted answer concerns only those who gave it, until pages show the key.
        self._basis = digest(self._judging, repr(adjustments.accepted) if setup.reveal else "")
        self._tasks = {name: self._task(name) for name in self._members.sources}
        # Whose results follow from those that the judge gave before.
        self._readjusted: set[str] = set()
        # Who has an override, and has handed in other work in this run.
        self._resubmitted: list[str] = []
        self._complete = store.complete_students()
        everyone = tuple(sorted([*self._members.sources, *self._members.fixed]))
        self._run = replace(run, students=everyone, skipped=tuple(self._roster.skipped))
        if roster:
            present = {each.student for each in roster.submissions}
            absent = tuple(name for name in everyone if name not in present)
            self._run = replace(self._run, absent=absent, holds_work=False)

    def _require_work_for(self, new: Adjustments) -> None:
        """Refuses a change to the adjustments that some student's grade could not follow."""
        old = self._store.adjustments()
        for name in [*self._members.fixed, *self._members.dropped]:
            if old.concerning(name) != new.concerning(name):
                raise UserError(
                    f"Nothing was changed, because {self._store.folder} does not hold the work "
                    f"of {name}. Run `grade` on their submission first."
                )

    def _task(self, student: str) -> PageTask:
        source, adjustments = self._members.sources[student], self._adjustments
        overrides = scoring.capped(adjustments.overrides.get(student, {}), self._points)
        entries = adjustments.marks.get(student, {})
        return PageTask(
            student=student,
            identity=source.identity,
            source=source,
            basis=digest(self._basis, repr((overrides, entries))),
            judging=self._judging,
            overrides=overrides,
            entries=entries,
            accepted=adjustments.accepted,
        )

    def tasks(self) -> list[PageTask]:
        return list(self._tasks.values())

    def stored(self, student: str) -> Result | None:
        """Where only the adjustments have changed, it gives the result that `begin` will store."""
        result = self._store.result_if_whole(student) if student in self._complete else None
        if not result:
            return None
        task, spec = self._tasks[student], self.setup.prepared.spec
        source = task.source
        held = source if isinstance(source, KeptWork) else self._store.kept_work(student, KeptWork)
        if held and result.fingerprint == task.fingerprint(held) and self._quiz_stands(result):
            return result
        kept = self._store.kept_work(student, JudgedWork)
        if not kept or not task.can_reuse(kept):
            return None
        self._readjusted.add(student)
        return task.adjusted(kept, spec, self._keys)

    def _quiz_stands(self, result: Result) -> bool:
        """Whether the present key marks each of the student's answers as the result does."""
        questions = self.setup.prepared.spec.questions
        return all(
            is_right(questions[name], answer, key) == (answer.status == "right")
            for name, key in self._keys.items()
            if (answer := result.answers.get(name)) and answer.status in ("right", "wrong")
        )

    def begin(self, unchanged: Sequence[str]) -> None:
        self._store.begin(self._run, self._adjustments, self._members.dropped)
        if inputs := self.setup.prepared.inputs:
            self._store.save_inputs(inputs)
        self._readjusted.intersection_update(unchanged)
        spec, reveal = self.setup.prepared.spec, self.setup.reveal
        for student in sorted(self._readjusted):
            kept = self._store.work(student, JudgedWork)
            new = self._tasks[student].page(kept, spec, self._keys, reveal)
            self._store.save(new.result, new.page)

    def save(self, outcomes: Sequence[GradedPage]) -> list[Result]:
        for each in outcomes:
            if self._tasks[student := each.result.student].overrides:
                earlier = self._store.kept_work(student, KeptWork)
                if earlier and earlier.digest != each.work.digest:
                    self._resubmitted.append(student)
            self._store.save(each.result, each.page, each.work)
        return [each.result for each in outcomes]

    def finish(self, results: list[Result], reused: int) -> Summary:
        results = [*results, *map(slim, self._members.fixed.values())]
        results.sort(key=lambda result: result.student)
        prepared, run = self.setup.prepared, replace(self._run, holds_work=True)
        report = classroom.render(results, prepared.spec, self._keys, run.skipped)
        self._store.finish(
            run, report, grades_csv.render(results, list(prepared.spec.points), run.absent)
        )
        return Summary(
            results,
            reused - len(self._readjusted),
            self._store.folder,
            skipped=list(run.skipped),
            absent=list(run.absent),
            warnings=[*_marking_warnings(results), *self._warnings()],
            reading=self._roster.reading,
        )

    def _warnings(self) -> Iterator[str]:
        """Says where a grade is not simply what the work and the adjustments ask for."""
        if moved := [f"{former} to {name}" for former, name in self._members.renamed.items()]:
            yield f"Renamed, with their adjustments: {named(moved)}."
        if gone := [name for name in self._members.dropped if name not in self._members.renamed]:
            yield f"Removed from this folder: {named(gone)}."
        if fixed := list(self._members.fixed):
            yield f"Not graded again, since this folder lacks their work: {named(fixed)}."
        if resubmitted := sorted(self._resubmitted):
            yield (
                f"These handed in new work, and an override still sets their score: "
                f"{named(resubmitted)}. `override --undo` lets the new work count."
            )
        adjusted = self._adjustments.students()
        present = set(self._run.students) - set(self._run.absent)
        if missing := [name for name in adjusted if name not in present]:
            yield (
                f"These have adjustments, but are not among the submissions: {named(missing)}. "
                "If one has another name now, enter the adjustments again under it."
            )
        for name in adjusted:
            yield from self._outgrown(name)

    def _outgrown(self, student: str) -> Iterator[str]:
        """Names the scores that staff gave for parts that have since shrunk or gone."""
        given = {
            part: each.score for part, each in self._adjustments.overrides.get(student, {}).items()
        }
        given |= marks.scores(self._adjustments.marks.get(student, {}))
        for part, score in given.items():
            if (most := self.setup.prepared.spec.points.get(part)) is None:
                yield f"{student} was given {score:g} for {part}, which is no longer scored."
            elif score > most:
                yield (
                    f"{student} was given {score:g} for {part}, which is now worth {most:g}. "
                    f"It counts as {most:g}."
                )


def _marking_warnings(results: Sequence[Result]) -> Iterator[str]:
    """Names the students whose written answers wait for a marker."""
    unmarked = [r.student for r in results if r.status == "graded" and r.score is None]
    if unmarked:
        yield f"No score until their written answers are marked, with `marks`: {named(unmarked)}."
    changed = [r.student for r in results if any(each.changed for each in r.written.values())]
    if changed:
        yield f"An answer has changed since it was marked. The mark still counts: {named(changed)}."
