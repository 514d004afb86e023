"""A results folder as the destination of a run."""

from collections.abc import Iterator, Sequence
from dataclasses import replace as replace_field

from msgspec import Struct
from msgspec.structs import replace

from autograder.course.prepare import Prepared
from autograder.errors import UserError
from autograder.evaluation.judge import Judge
from autograder.evaluation.parts.written import answer_in
from autograder.grading import members
from autograder.grading.loop import slim
from autograder.grading.student import KeptWork, Task
from autograder.grading.workers import JudgeSetup
from autograder.intake.reading import Work
from autograder.intake.roster import Roster
from autograder.intake.uploads import Upload
from autograder.quiz.answers import is_right
from autograder.quiz.variants import own_key
from autograder.reports import classroom, feedback, grades_csv
from autograder.reports.summary import Summary, named
from autograder.results import marks, scoring
from autograder.results.model import Override, Result, WrittenAnswer
from autograder.results.store import Adjustments, Run, Store
from autograder.spec.compiled import Key
from autograder.storage import digest


class GradedPage(Struct, frozen=True):
    """What a results folder stores for one student."""

    result: Result
    page: bytes
    work: KeptWork


class PageTask(Task[GradedPage], frozen=True, kw_only=True):
    """Applies the staff's adjustments to one student's result, and renders the feedback."""

    overrides: dict[str, Override]
    entries: dict[str, marks.Entry]

    def outcome(
        self, judge: Judge, result: Result, work: Work, upload: Upload | KeptWork
    ) -> GradedPage:
        spec = judge.spec
        written = {
            name: WrittenAnswer(
                answer_in(work.sources, name, spec) or "", spec.points.get(name, 0.0)
            )
            for name in spec.written
        }
        result = scoring.overridden(result, self.overrides, spec.automatic_points())
        result = marks.applied(replace(result, written=written), self.entries)
        keys = judge.keys if judge.reveal else None
        page = feedback.render(result, work.sources, spec, keys).encode(errors="replace")
        return GradedPage(result, page, KeptWork(upload.digest, work, self.identity))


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
        self.setup = replace_field(setup, prepared=with_accepted(setup.prepared, adjustments))
        # An accepted answer concerns only those who gave it, until pages show the key.
        self._basis = (self.setup if setup.reveal else setup).fingerprint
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

    def tasks(self) -> list[PageTask]:
        tasks = []
        for name, source in self._members.sources.items():
            overrides = scoring.capped(self._adjustments.overrides.get(name, {}), self._points)
            entries = self._adjustments.marks.get(name, {})
            tasks.append(
                PageTask(
                    student=name,
                    identity=source.identity,
                    source=source,
                    basis=digest(self._basis, repr((overrides, entries))),
                    entries=entries,
                    overrides=overrides,
                )
            )
        return tasks

    def stored(self, student: str) -> Result | None:
        result = self._store.result_if_whole(student) if student in self._complete else None
        return result if result and _quiz_stands(result, self.setup.prepared) else None

    def begin(self, unchanged: Sequence[str]) -> None:
        self._store.begin(self._run, self._adjustments, self._members.dropped)
        if inputs := self.setup.prepared.inputs:
            self._store.save_inputs(inputs)

    def save(self, outcomes: Sequence[GradedPage]) -> list[Result]:
        for each in outcomes:
            self._store.save(each.result, each.page, each.work)
        return [each.result for each in outcomes]

    def finish(self, results: list[Result], reused: int) -> Summary:
        results = [*results, *map(slim, self._members.fixed.values())]
        results.sort(key=lambda result: result.student)
        prepared, run = self.setup.prepared, replace(self._run, holds_work=True)
        report = classroom.render(results, prepared.spec, prepared.secrets.keys, run.skipped)
        self._store.finish(
            run, report, grades_csv.render(results, list(prepared.spec.points), run.absent)
        )
        return Summary(
            results,
            reused,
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


def with_accepted(prepared: Prepared, adjustments: Adjustments) -> Prepared:
    """Adds the answers that staff have accepted to the quiz key."""

    def widened(name: str, key: Key) -> Key:
        variants = {v: widened(f"{name}/{v}", each) for v, each in key.variants.items()}
        accepted = key.accepted + adjustments.accepted.get(name, ())
        return replace(key, accepted=accepted, variants=variants)

    keys = {name: widened(name, key) for name, key in prepared.secrets.keys.items()}
    return replace_field(prepared, secrets=replace(prepared.secrets, keys=keys))


def _quiz_stands(result: Result, prepared: Prepared) -> bool:
    """Whether the present key marks each of the student's answers as the result does."""
    return all(
        is_right(prepared.spec.questions[name], answer.given, own_key(key, answer))
        == (answer.status == "right")
        for name, key in prepared.secrets.keys.items()
        if (answer := result.answers.get(name)) and answer.status in ("right", "wrong")
    )
