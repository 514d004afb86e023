"""Reads the quiz key from the reference, and tells the author of any slip in the quiz."""

from autograder.checks.returns import as_data
from autograder.course import translations
from autograder.course.assignment import Assignment
from autograder.errors import AuthorError
from autograder.quiz import answers as quiz
from autograder.quiz import variants
from autograder.sandbox import wire
from autograder.sandbox.session import Session
from autograder.spec.compiled import Key
from autograder.spec.manifest import QUIZ, QUIZ_NAMES, STUDENT_ID, Question

_MAX_CHOICES = 26


def wordings(assignment: Assignment, questions: dict[str, Question]) -> dict[str, tuple[str, ...]]:
    """Each choice in the other languages."""
    catalogues = [
        translations.course_catalogue(assignment, language)
        for language in translations.languages(assignment)
    ]
    return {
        choice: tuple(catalogue[choice] for catalogue in catalogues if choice in catalogue)
        for question in questions.values()
        for form in (question.choices, *(each.choices for each in question.variants.values()))
        for choice in form
    }


def keys(assignment: Assignment, reference: Session) -> dict[str, Key]:
    """The key of each graded question."""
    quiz_file, notes_file = assignment.public / "quiz.toml", assignment.staff / "quiz_notes.toml"
    table = _answer_table(assignment, reference)
    if assignment.manifest.quiz_variants and variants.id_in(table) != variants.STAFF:
        cause = f'with quiz_variants, {QUIZ_NAMES[0]} needs "{STUDENT_ID}": "{variants.STAFF}"'
        raise AuthorError(assignment.reference, cause)
    for name in table.keys() - {*assignment.questions, STUDENT_ID}:
        raise AuthorError(assignment.reference, f"{name} is not a question in quiz.toml")
    found = {}
    for name, question in assignment.questions.items():
        if (question.kind == "numeric") == (2 <= len(question.choices) <= _MAX_CHOICES):
            raise AuthorError(quiz_file, f"{name} needs 2 to 26 choices, or none if numeric")
        if not question.graded:
            accepted_answer(quiz_file, name, question, question.answer)
            continue
        if name not in assignment.quiz_notes:
            raise AuthorError(notes_file, f"{name} has no explanation")
        note = assignment.quiz_notes[name]
        accepted = [accepted_answer(assignment.reference, name, question, table.get(name))]
        accepted += [accepted_answer(notes_file, name, question, also) for also in note.also_accept]
        found[name] = Key(tuple(accepted), note.tolerance, note.explanation)
    return found


def _answer_table(assignment: Assignment, reference: Session) -> dict[str, object]:
    if not any(question.graded for question in assignment.questions.values()):
        return {}
    table = as_data(wire.outcome(reference.run(QUIZ, [wire.request(QUIZ, "get")])[0]).value)
    if not isinstance(table, dict):
        cause = f"it must hold the quiz key, as a dictionary called {QUIZ_NAMES[0]}"
        raise AuthorError(assignment.reference, cause)
    return table


def accepted_answer(file: object, name: str, question: Question, value: object) -> str:
    """An answer of the author's, as letters or a number."""
    answer = quiz.read_answer(question, value, {})
    if answer.status != "answered":
        raise AuthorError(file, f"the answer to {name} is {answer.status}. {answer.remark}")
    if question.kind == "multiple" and answer.given == quiz.letters(question):
        raise AuthorError(file, f"{name} needs a wrong choice, or ticking everything would earn it")
    return answer.given
