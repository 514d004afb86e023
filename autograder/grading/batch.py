"""Grades a class into an output folder. It can be stopped at any moment and run again."""

import sys
from collections.abc import Iterable, Iterator
from contextlib import closing
from dataclasses import dataclass
from dataclasses import replace as replace_field
from pathlib import Path
from typing import Any, TypeVar

from msgspec.structs import replace

from autograder.course import course as courses
from autograder.course.assignment import Assignment
from autograder.course.prepare import Prepared, policy, prepare
from autograder.errors import UserError
from autograder.grading import student, workers
from autograder.grading.student import Job
from autograder.intake.roster import Roster, discover
from autograder.intake.uploads import fetch
from autograder.quiz.answers import is_right
from autograder.reports import classroom, grades_csv
from autograder.results.model import Result
from autograder.results.store import Adjustments, Run, Store
from autograder.sandbox import canary
from autograder.sandbox.launch import Isolation, Sandbox
from autograder.storage import digest

T = TypeVar("T")


@dataclass(frozen=True)
class Summary:
    results: list[Result]
    reused: int
    skipped: list[str]
    folder: Path


def run_of(assignment: Assignment, submissions: Path, **options: Any) -> Run:
    course = None if assignment.root == courses.BUNDLED else str(assignment.root)
    where = str(submissions.resolve())
    return Run(assignment=assignment.name, course=course, submissions=where, **options)


def assignment_of(run: Run) -> Assignment:
    return courses.find(Path(run.course) if run.course else courses.BUNDLED).assignment(
        run.assignment
    )


def sandbox_for(run: Run, assignment: Assignment, out: Path) -> Sandbox:
    """Not yet verified: it starts in the background."""
    isolation: Isolation = "none" if run.trusted else "landlock"
    return canary.started(policy(assignment, isolation, Path(run.submissions), out))


def adjusted(prepared: Prepared, adjustments: Adjustments) -> Prepared:
    keys = {
        name: replace(key, accepted=key.accepted + adjustments.accepted.get(name, ()))
        for name, key in prepared.secrets.keys.items()
    }
    return replace_field(prepared, secrets=replace(prepared.secrets, keys=keys))


def grade_class(
    run: Run, out: Path, jobs: int | None = None, scheduler: str | None = None
) -> Summary:
    assignment = assignment_of(run)
    if out.resolve().is_relative_to(run.submissions):
        raise UserError(f"{out} lies among the submissions, which are never written to.")
    store = Store(out)
    store.require_free_for(run.assignment)
    roster = discover(Path(run.submissions))
    with sandbox_for(run, assignment, out) as sandbox:
        prepared = prepare(assignment, run.language)
        if not scheduler:
            canary.verify(sandbox)
        with store.locked(lambda: print(f"Waiting for another run into {out}.", file=sys.stderr)):
            store.require_free_for(run.assignment)
            setup = workers.JudgeSetup(
                adjusted(prepared, store.adjustments()), sandbox.policy, run.reveal
            )
            results, todo = _sort_out(store, prepared, setup, roster)
            reused = len(results)
            if scheduler:
                from autograder.grading import cluster

                graded = cluster.grade_all(setup, todo, scheduler)
            else:
                graded = workers.judge_all(setup, sandbox, student.grade, todo, jobs)
            store.begin(replace(run, students=tuple(each.student for each in roster.submissions)))
            # So that a run that is cut short leaves no table that passes for its outcome.
            (out / "grades.csv").unlink(missing_ok=True)
            with closing(graded):
                for result, page in with_progress(graded, len(todo)):
                    store.save(result, page)
                    results[result.student] = slim(result)
            ordered = [results[each.student] for each in roster.submissions]
            _write_overviews(store, setup.prepared, ordered, roster.skipped)
    return Summary(ordered, reused, roster.skipped, out)


def _sort_out(
    store: Store, unadjusted: Prepared, setup: workers.JudgeSetup, roster: Roster
) -> tuple[dict[str, Result], list[Job]]:
    """The results that still hold, and the students who are left."""
    overrides = store.adjustments().overrides
    # An answer that is accepted later concerns only those who gave it, until pages show the key.
    prepared = setup.prepared if setup.reveal else unadjusted
    basis = digest(prepared.fingerprint, str(setup.reveal), setup.policy.isolation)
    stored = {path.stem for path in store.folder.glob("results/*.json")}
    results, todo = {}, []
    for submission in roster.submissions:
        name = submission.student
        job = Job(submission, overrides.get(name, {}), basis)
        old = store.finished(name, job.fingerprint(fetch(submission))) if name in stored else None
        if old and _quiz_stands(old, setup.prepared):
            results[name] = slim(old)
        else:
            todo.append(job)
    return results, todo


def _quiz_stands(result: Result, prepared: Prepared) -> bool:
    return all(
        is_right(prepared.spec.questions[name], answer.given, key) == (answer.status == "right")
        for name, key in prepared.secrets.keys.items()
        if (answer := result.answers.get(name)) and answer.status in ("right", "wrong")
    )


def slim(result: Result) -> Result:
    """What the overviews need, so that a large class fits in memory."""
    parts = {
        name: replace(
            part,
            checks=(),
            curve=None,
            notes=(),
            definition=None,
            message="",
            failure=None if part.mistake else part.failure,
        )
        for name, part in result.parts.items()
    }
    return replace(result, parts=parts)


def with_progress(graded: Iterable[T], total: int) -> Iterator[T]:
    if total < 2 or not sys.stderr.isatty():
        return iter(graded)
    from tqdm import tqdm

    tqdm.monitor_interval = 0  # Its thread would be running when the workers are forked.
    return iter(tqdm(graded, "Grading", total, leave=False, unit=" students"))


def _write_overviews(
    store: Store, prepared: Prepared, results: list[Result], skipped: list[str]
) -> None:
    report = classroom.render(results, prepared.spec, prepared.secrets.keys, skipped)
    store.write("report.html", report.encode(errors="replace"))
    table = grades_csv.render(results, list(prepared.spec.points))
    store.write("grades.csv", table.encode(errors="replace"))
