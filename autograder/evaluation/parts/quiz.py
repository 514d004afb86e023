"""The quiz as a part of the grade."""

import re
from collections.abc import Mapping, Sequence
from typing import Any

from msgspec.structs import replace

from autograder.checks.returns import as_data
from autograder.diagnosis import failures
from autograder.evaluation.parts.base import Part
from autograder.evaluation.run import SubmissionRun
from autograder.language import Phrase, joined, phrase
from autograder.loading.survey import Definition
from autograder.quiz import answers as quiz
from autograder.quiz import variants
from autograder.results import scoring
from autograder.results.model import (
    Answer,
    Failure,
    PartResult,
    PartStatus,
    Place,
    QuizCopy,
    Result,
)
from autograder.results.wording import as_phrase, stored
from autograder.sandbox import wire
from autograder.sandbox.session import Session, Stop
from autograder.sources import Source
from autograder.spec.compiled import Key
from autograder.spec.manifest import QUIZ, QUIZ_NAMES, STUDENT_ID, Question
from autograder.values.display import shown

_MAX_LINES = 2000
_MAX_STRAY_NAMES = 5
_TABLE = QUIZ_NAMES[0]
# The comment on the first line of the table, where the quiz has variants.
_VERSION = re.compile(r"# quiz ([0-9a-f]{6})\b")
_GET_TABLE = wire.request(QUIZ, "get", form="numbers")


class QuizPart(Part):
    """With no keys, it is worth nothing, and passes once every answer is well formed."""

    guessable = True

    def start(self, run: SubmissionRun) -> None:
        run.results[self.name] = self._marked(run)

    def result(self, run: SubmissionRun) -> PartResult:
        return run.results[self.name]

    def _definition(self, run: SubmissionRun) -> Definition | None:
        """The one table that counts. No other statement is run for it."""
        for position in run.in_main_file(self.name)[-1:]:
            run.session().choose(self.name, wire.Choice(((self.name, position),)))
            return run.survey.readings[self.name][position]
        return None

    def _marked(self, run: SubmissionRun) -> PartResult:
        if stopped := run.stopped(run.uses(self.name)):
            return self.blocked(stopped)
        spec, keys = self.context.spec, self.context.secrets.keys if self.context.secrets else {}
        definition = self._definition(run)
        table, status, failure = _table(run.session()) if definition else ({}, None, None)
        notes: list[str] = []
        if (
            definition
            and failure
            and not table
            and (table := _retyped(definition.place, run.sources))
        ):
            notes.append(
                phrase(
                    "Python cannot run {table}, but your answers were read all the same. {error}",
                    table=_TABLE,
                    error=failure.problem,
                )
            )
            status, failure = None, None
        run.answers = answers = variants.mark(spec.questions, table, spec.wordings, keys)
        graded = {name: answers[name] for name, q in spec.questions.items() if q.graded}
        if graded and all(answer.status == "missing" for answer in graded.values()):
            status = status or "unattempted"
        lines = _left_to_do(graded)
        if variants.are_used(spec.questions):
            written_for = _VERSION.findall(definition.place.code) if definition else []
            outdated = written_for not in ([], [variants.version(spec.questions)])
            copy = QuizCopy(variants.id_in(table), outdated)
            started = any(answer.status != "missing" for answer in graded.values())
            run.quiz = copy if copy.student_id or started else None
            lines, notes = _with_variants(copy, started, lines), notes + _on_copy(copy)
        if not lines:
            status, failure = "passed", None
        elif failure is None or table:
            cause = [failure.problem] if failure else []
            failure = Failure(
                joined("\n", *cause, *lines), traceback=failure.traceback if failure else ()
            )
        return PartResult(
            status or "failed",
            _score(spec.questions, graded),
            self.points if keys else 0.0,
            failure=failure,
            definition=definition.place if definition else None,
            notes=(*notes, *_stray(table, answers), *_on_practice(answers, graded)),
        )


def with_accepted(
    result: Result, questions: Mapping[str, Question], keys: Mapping[str, Key]
) -> Result:
    """A stored result, as it would be under `keys`, which accept more than it was marked with."""
    gained = {
        name: replace(answer, status="right")
        for name, answer in result.answers.items()
        if answer.status == "wrong" and name in keys
        if variants.is_right(questions[name], answer, keys[name])
    }
    if not gained:
        return result
    answers, part, wordings = result.answers | gained, result.parts[QUIZ], dict(result.wordings)
    graded = {name: answers[name] for name, question in questions.items() if question.graded}
    if part.failure and all(answer.status != "wrong" for answer in graded.values()):
        problem = as_phrase(result, part.failure.problem)
        wordings.pop(problem, None)
        if isinstance(problem, Phrase) and _left_to_do(graded):
            # Its last line said that not every answer is right.
            rest = joined("\n", *list(problem.values.values())[:-1])
            part = replace(part, failure=replace(part.failure, problem=rest))
        else:
            part = replace(part, status="passed", failure=None, message="")
    parts = result.parts | {QUIZ: replace(part, score=_score(questions, graded))}
    return stored(
        replace(result, score=scoring.total(parts), parts=parts, answers=answers, wordings=wordings)
    )


def _score(questions: Mapping[str, Question], graded: Mapping[str, Answer]) -> float:
    return float(sum(questions[n].points for n, a in graded.items() if a.status == "right"))


def _left_to_do(graded: Mapping[str, Answer]) -> list[str]:
    lines = [joined(": ", name, a.remark) for name, a in graded.items() if a.status == "malformed"]
    missing = [name for name, answer in graded.items() if answer.status == "missing"]
    if missing and len(missing) == len(graded):
        lines.append(phrase("No answers yet. Fill in {table}.", table=_TABLE))
    elif missing:
        lines.append(phrase("Not answered yet: {items}.", items=", ".join(missing)))
    # Which ones stays unsaid: with two choices, "wrong" would give the key away.
    if any(answer.status == "wrong" for answer in graded.values()):
        lines.append(phrase("Not every answer is right."))
    return lines


def _with_variants(copy: QuizCopy, started: bool, lines: list[str]) -> list[str]:
    """What is left to do, where the questions depend on an id."""
    see = phrase(
        "To see your questions, run show_quiz() in the notebook, or: python check.pyz --quiz"
    )
    if copy.student_id:
        return lines if started else [*lines, see]
    missing = phrase(
        "Your id is missing. Your questions depend on it, so the quiz earns nothing without it. "
        'Write it in {table}, like this: "{entry}": "s1234567"',
        table=_TABLE,
        entry=STUDENT_ID,
    )
    return [missing, see]


def _on_copy(copy: QuizCopy) -> list[str]:
    notes: list[str] = []
    if copy.student_id:
        notes.append(phrase("Your quiz is the one for the id {id}.", id=copy.student_id))
    if copy.outdated:
        notes.append(
            phrase(
                "Your {table} comes from another version of this quiz, so your questions may have "
                "changed. Please tell the course staff.",
                table=_TABLE,
            )
        )
    return notes


def _stray(table: Mapping[str, Any], answers: Mapping[str, Answer]) -> list[str]:
    known = {quiz.folded(name) for name in (*answers, STUDENT_ID)}
    names = [name for name in table if quiz.folded(name) not in known][:_MAX_STRAY_NAMES]
    return [phrase("{name} is not a question of this quiz.", name=repr(n[:40])) for n in names]


def _on_practice(answers: Mapping[str, Answer], graded: Mapping[str, Answer]) -> list[str]:
    notes: list[str] = []
    for name, answer in answers.items():
        if name in graded:
            continue
        if answer.status == "right":
            notes.append(phrase("{name}: right. {why}", name=name, why=phrase(answer.remark)))
        elif answer.status == "wrong":
            notes.append(phrase("{name}: not quite. {why}", name=name, why=phrase(answer.remark)))
        elif answer.status == "malformed":
            notes.append(joined(": ", name, answer.remark))
    return notes


def _retyped(place: Place, sources: Sequence[Source]) -> dict[str, object]:
    """One missing quote or full-width comma would otherwise cost every answer."""
    for source in sources:
        for cell in source.cells:
            if (source.path, cell.number) == (place.file, place.cell):
                return quiz.table_as_text(cell.text.split("\n")[place.line - 1 :][:_MAX_LINES])
    return {}


def _table(session: Session) -> tuple[dict[str, Any], PartStatus | None, Failure | None]:
    try:
        outcome = wire.outcome(session.run(QUIZ, [_GET_TABLE], fresh=True)[0])
    except (Stop, wire.WireError) as error:
        stop = error if isinstance(error, Stop) else session.reject(QUIZ)
        return {}, failures.stop_status(stop), failures.of_stop(stop, session.seconds)
    failure = failures.of_exception(outcome.raised) if outcome.raised else None
    if isinstance(outcome.value, dict):
        entries = outcome.value.items()
        return (
            {n if isinstance(n, str) else shown(n): as_data(v) for n, v in entries},
            None,
            failure,
        )
    problem = phrase("{table} should be a dictionary, as in the handout.", table=_TABLE)
    return {}, "error", failure or Failure(problem)
