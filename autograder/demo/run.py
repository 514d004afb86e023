"""Writes the generated class into a folder, and grades it there."""

from pathlib import Path

from autograder.course.course import Course
from autograder.course.prepare import policy, prepare
from autograder.course.release import write
from autograder.demo import sample_class
from autograder.errors import UserError
from autograder.grading.batch import grade_class, locked, run_of
from autograder.reports.summary import Summary
from autograder.results.store import Store
from autograder.sandbox import canary

# The course opens with it, and the README shows its reports.
_OPENING = "linear_regression"


def demo(course: Course, out: Path) -> Summary:
    """Grades a generated class on linear regression, or else on the course's first assignment."""
    if not (names := course.names()):
        raise UserError(f"The course in {course.root} has no assignment yet.")
    assignment = course.assignment(_OPENING if _OPENING in names else names[0])
    submissions = out.resolve() / "generated-class"
    store = Store(out)
    store.require_free_for(assignment.name)
    if store.exists() and Path(store.run().submissions).name != submissions.name:
        raise UserError(f"{out} holds the grades of a real class. Name another folder.")
    # The class is our own code, so it may run unconfined where it must.
    with canary.best_available(policy(assignment, "landlock")) as sandbox:
        trusted = sandbox.policy.isolation == "none"
    run = run_of(assignment, submissions, trusted=trusted)
    files = sample_class.generate(prepare(assignment))
    with locked(store):
        store.begin(store.run() if store.exists() else run, store.adjustments())
        write(files, submissions)
    return grade_class(run, out, prune=True)
