"""After grading: overriding a score, accepting another answer, and reproducing a failure."""

import difflib
from pathlib import Path

from autograder.course.prepare import prepare
from autograder.errors import UserError
from autograder.evaluation.judge import Judge
from autograder.grading import batch
from autograder.grading.student import judged
from autograder.intake.roster import discover
from autograder.intake.uploads import fetch
from autograder.quiz import answers as quiz
from autograder.results.model import Override, Result
from autograder.results.store import Store
from autograder.sandbox import canary


def override(store: Store, student: str, part: str, change: Override | None) -> None:
    """With no `change`, the checks' score stands again."""
    run = store.run()
    points = prepare(batch.assignment_of(run), grading=False).spec.points
    _require("student", student, list(run.students))
    _require("part", part, list(points))
    if change and not 0 <= change.score <= points[part]:
        raise UserError(f"A score for {part} lies between 0 and {points[part]:g}.")
    if change and not change.reason.strip():
        raise UserError("Give the reason with --reason. The student will see it.")
    with store.locked():
        adjustments = store.adjustments()
        own = adjustments.overrides.setdefault(student, {})
        if change:
            own[part] = change
        elif not own.pop(part, None):
            raise UserError(f"{student} has no override for {part}.")
        store.save_adjustments(adjustments)


def accept(store: Store, item: str, typed: str, undo: bool = False) -> None:
    prepared = prepare(batch.assignment_of(store.run()), grading=False)
    _require("quiz item", item, list(prepared.secrets.keys))
    question = prepared.spec.questions[item]
    answer = quiz.read_answer(question, typed, prepared.spec.wordings)
    if answer.status != "answered":
        raise UserError(answer.remark or "The answer is empty.")
    with store.locked():
        adjustments = store.adjustments()
        others = tuple(one for one in adjustments.accepted.get(item, ()) if one != answer.given)
        adjustments.accepted[item] = others if undo else (*others, answer.given)
        store.save_adjustments(adjustments)


def reproduce(store: Store, student: str) -> Result:
    """Grades one student afresh, showing failures on the grading inputs. It stores nothing."""
    run = store.run()
    submissions = {each.student: each for each in discover(Path(run.submissions)).submissions}
    _require("student", student, list(submissions))
    assignment = batch.assignment_of(run)
    with batch.sandbox_for(run, assignment, store.folder) as sandbox:
        prepared = batch.adjusted(prepare(assignment, run.language), store.adjustments())
        canary.verify(sandbox)
        judge = Judge(prepared.spec, prepared.checks, sandbox, prepared.secrets, appeal=True)
        return judged(judge, student, fetch(submissions[student]))[0]


def _require(kind: str, name: str, known: list[str]) -> None:
    if name not in known:
        close = difflib.get_close_matches(name, known) or known[:8]
        raise UserError(f"There is no {kind} {name!r}. Did you mean: {', '.join(close)}?")
