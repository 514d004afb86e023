"""The quiz as a part of the grade."""

from collections.abc import Mapping, Sequence

from autograder.checks.wording import exception_failure, message, stop_failure, stop_status
from autograder.language import _
from autograder.quiz import answers as quiz
from autograder.results.model import Answer, Failure, PartResult, PartStatus, Place
from autograder.sandbox import wire
from autograder.sandbox.session import Session, Stop
from autograder.sources import Source
from autograder.spec.compiled import Key, PublicSpec
from autograder.spec.manifest import QUIZ, QUIZ_NAMES

_MAX_LINES = 2000


def judge_quiz(
    spec: PublicSpec, keys: Mapping[str, Key], session: Session, sources: Sequence[Source] = ()
) -> tuple[PartResult, dict[str, Answer]]:
    """With no keys, it is worth nothing, and passes once every answer is well formed."""
    table, status, failure = _table(session)
    definition = session.survey.definitions.get(QUIZ)
    notes = []
    if definition and failure and not table and (table := _retyped(definition.place, sources)):
        text = _("Python cannot run {table}, but your answers were read all the same. {error}")
        notes.append(text.format(table=QUIZ_NAMES[0], error=failure.problem))
        status, failure = None, None
    answers = quiz.mark(spec.questions, table, spec.wordings, keys)
    graded = {name: answers[name] for name, question in spec.questions.items() if question.graded}
    score = sum(spec.questions[name].points for name, a in graded.items() if a.status == "right")
    missing = [name for name, answer in graded.items() if answer.status == "missing"]
    lines = [f"{name}: {a.remark}" for name, a in graded.items() if a.status == "malformed"]
    if len(missing) == len(graded):
        status = status or "unattempted"
        lines.append(_("No answers yet. Fill in {table}.").format(table=QUIZ_NAMES[0]))
    elif missing:
        lines.append(_("Not answered yet: {items}.").format(items=", ".join(missing)))
    # Which ones stays unsaid: with two choices, "wrong" would give the key away.
    if any(answer.status == "wrong" for answer in graded.values()):
        lines.append(_("Not every answer is right."))
    known = {quiz.folded(name) for name in spec.questions}
    notes += [
        _("{name} is not a question of this quiz.").format(name=repr(str(name)[:40]))
        for name in table
        if quiz.folded(str(name)) not in known
    ][:5]
    notes += [
        (
            _("{name}: right. {why}") if a.status == "right" else _("{name}: not quite. {why}")
        ).format(name=name, why=a.remark)
        for name, a in answers.items()
        if name not in graded and a.status in ("right", "wrong")
    ]
    if not lines:
        status, failure = "passed", None
    elif failure is None or table:
        cause = [failure.problem] if failure else []
        failure = Failure("\n".join(cause + lines), traceback=failure.traceback if failure else ())
    part = PartResult(
        status or "failed",
        float(score),
        spec.points[QUIZ] if keys else 0.0,
        message=message("", failure),
        failure=failure,
        definition=definition.place if definition else None,
        notes=tuple(notes),
    )
    return part, answers


def _retyped(place: Place, sources: Sequence[Source]) -> dict[str, object]:
    """One missing quote or full-width comma would otherwise cost every answer."""
    for source in sources:
        for cell in source.cells:
            if (source.path, cell.number) == (place.file, place.cell):
                return quiz.table_as_text(cell.text.split("\n")[place.line - 1 :][:_MAX_LINES])
    return {}


def _table(session: Session) -> tuple[dict[str, object], PartStatus | None, Failure | None]:
    if QUIZ not in session.survey.definitions:
        return {}, None, None
    try:
        outcome = wire.decode(
            session.run(QUIZ, [wire.encode(wire.Call(QUIZ, None))])[0], wire.Outcome
        )
    except wire.WireError:
        return {}, "error", stop_failure(session.reject(QUIZ), 0)
    except Stop as stop:
        return {}, stop_status(stop), stop_failure(stop, session.seconds)
    failure = exception_failure(outcome.raised) if outcome.raised else None
    if isinstance(outcome.value, dict):
        return {str(name): value for name, value in outcome.value.items()}, None, failure
    problem = _("{table} should be a dictionary, as in the handout.").format(table=QUIZ_NAMES[0])
    return {}, "error", failure or Failure(problem)
