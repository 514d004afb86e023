"""Starts runs into a results folder: `grade`, and the regrade after an adjustment."""

from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager
from pathlib import Path
from typing import Any

from autograder.course import course as courses
from autograder.course.assignment import Assignment
from autograder.course.prepare import Prepared, policy, prepare
from autograder.errors import UserError
from autograder.grading import loop
from autograder.grading.folder import ResultsFolder
from autograder.grading.loop import Machines
from autograder.grading.workers import JudgeSetup
from autograder.intake.roster import Roster, discover
from autograder.reports.summary import Summary
from autograder.results.store import Adjustments, Run, Store
from autograder.sandbox.launch import Isolation, Sandbox
from autograder.storage import private_folder


def run_of(assignment: Assignment, submissions: Path, **options: Any) -> Run:
    """Describes a run. `options` are further fields of `Run`."""
    course = None if assignment.root == courses.BUNDLED else str(assignment.root)
    where = str(submissions.resolve())
    return Run(assignment=assignment.name, course=course, submissions=where, **options)


def next_run(
    out: Path,
    name: str,
    submissions: Path,
    course: Path | None,
    language: str | None,
    layout: str | None,
    **options: Any,
) -> Run:
    """Describes a run into `out`, whose course, language and layout hold where none is given."""
    store = Store(out)
    store.require_free_for(name)
    if not store.exists():
        assignment = courses.find(course).assignment(name)
        return run_of(assignment, submissions, language=language or "en", layout=layout, **options)
    last = store.run()
    assignment = courses.find(course).assignment(name) if course else assignment_of(last)
    if not layout and str(submissions.resolve()) == last.submissions:
        layout = last.layout
    language = language or last.language
    return run_of(assignment, submissions, language=language, layout=layout, **options)


def assignment_of(run: Run) -> Assignment:
    """Finds the assignment in the course that the run names."""
    folder = Path(run.course) if run.course else courses.BUNDLED
    if not courses.is_course(folder):
        raise UserError(
            f"These grades belong to the course in {folder}, which is no longer there. "
            "Run `grade` with --course, to say where it is now."
        )
    return courses.find(folder).assignment(run.assignment)


def locked(store: Store) -> AbstractContextManager[None]:
    """Makes the folder if need be, and keeps other runs out of it."""
    return loop.locked(private_folder(store.folder) / store.LOCK, 0o600)


@contextmanager
def opened(store: Store, run: Run) -> Iterator[tuple[JudgeSetup, Sandbox]]:
    """Prepares the assignment while a sandbox starts. The sandbox is yet to be verified."""
    assignment = assignment_of(run)
    isolation: Isolation = "none" if run.trusted else "landlock"
    rules = policy(assignment, isolation, Path(run.submissions), store.folder)
    with Sandbox(rules) as sandbox:
        prepared = prepare(assignment, run.language, inputs=store.inputs())
        yield JudgeSetup(prepared, rules, run.reveal), sandbox


def grade_class(
    run: Run, out: Path, jobs: int | None = None, scheduler: str | None = None, prune: bool = False
) -> Summary:
    """Grades the run's submissions into `out`. `prune` removes the students of earlier runs."""
    if out.resolve().is_relative_to(run.submissions):
        raise UserError(f"{out} lies among the submissions, which are never written to.")
    store = Store(out)
    store.require_free_for(run.assignment)
    roster = discover(Path(run.submissions), run.layout)
    with opened(store, run) as (setup, sandbox), locked(store):
        store.require_free_for(run.assignment)
        folder = ResultsFolder(store, run, setup, roster, store.adjustments(), prune)
        return loop.grade_into(folder, sandbox, Machines(jobs, scheduler))


def adjust(store: Store, change: Callable[[Adjustments, Prepared], None]) -> Summary:
    """Lets `change` edit the adjustments, and regrades. If either refuses, nothing is stored."""
    with locked(store):
        run, adjustments = store.run(), store.adjustments()
        with opened(store, run) as (setup, sandbox):
            change(adjustments, setup.prepared)
            folder = ResultsFolder(store, run, setup, roster_if_needed(run), adjustments)
            return loop.grade_into(folder, sandbox, Machines())


def roster_if_needed(run: Run) -> Roster | None:
    """Reads the submissions again, unless the results folder holds all of their work."""
    if run.holds_work:
        return None
    try:
        return discover(Path(run.submissions), run.layout)
    except UserError as error:
        raise UserError(
            f"{error}\nNothing was changed. Run `grade` once more, with the submissions where "
            "they are now. After that, this command no longer needs them."
        ) from None
