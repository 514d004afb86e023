"""Turns an assignment's files into a spec, and tells the author of any slip in them."""

import tempfile

from hypothesis.configuration import set_hypothesis_home_dir

from autograder.checks.declare import collect
from autograder.course import translations
from autograder.course.assignment import Assignment
from autograder.course.probing import probe
from autograder.course.recording import Drawn, Recorder
from autograder.course.samples import Composer
from autograder.diagnosis import general_mistakes
from autograder.errors import AuthorError
from autograder.quiz import answers as quiz
from autograder.sandbox import wire
from autograder.spec.compiled import Hint, Key, PublicSpec, Recording
from autograder.spec.manifest import QUIZ, QUIZ_NAMES, Question

_MAX_CHOICES = 26


class Builder:
    def __init__(self, assignment: Assignment) -> None:
        self._assignment = assignment
        self._composer = Composer(assignment)
        self._reference = self._composer.trusted()
        self._recorder = Recorder(assignment.manifest, self._reference)
        self.checks = collect(assignment.public, assignment.staff)
        self._points = self._count_points()

    def draw(self, seed: str) -> Drawn:
        # Hypothesis would otherwise leave a folder wherever the command was run.
        with tempfile.TemporaryDirectory() as folder:
            set_hypothesis_home_dir(folder)
            try:
                return self._recorder.draw(self.checks, seed)
            finally:
                set_hypothesis_home_dir(None)

    def record(self, drawn: Drawn) -> Recording:
        return self._recorder.record(self.checks, drawn)

    def spec(self, practice: Recording) -> PublicSpec:
        assignment = self._assignment
        hints = self._hints()
        return PublicSpec(
            assignment.name,
            assignment.manifest,
            self._points,
            {
                name: self._reference.survey.definitions[name].parameters
                for name in assignment.manifest.functions
            },
            assignment.questions,
            self._wordings(),
            practice,
            probe(assignment, self._composer, self.checks, practice),
            hints,
        )

    def _count_points(self) -> dict[str, float]:
        manifest = self._assignment.manifest
        points = dict.fromkeys([*manifest.functions, *manifest.parts], 0.0)
        checked_at_home = set()
        for check in self.checks:
            if check.terms.part not in points:
                cause = f"{check.name} is for {check.terms.part!r}, which assignment.toml lacks"
                raise AuthorError(check.path, cause)
            points[check.terms.part] += check.terms.points
            if check.terms.tier == "core" and not check.hidden:
                checked_at_home.add(check.terms.part)
        for part in points.keys() - checked_at_home:
            raise AuthorError(self._assignment.public, f"{part} has no public check")
        if self._assignment.questions:
            points[QUIZ] = sum(q.points for q in self._assignment.questions.values() if q.graded)
        return points

    def _hints(self) -> dict[str, Hint]:
        hints = {s.name: Hint(s.title, s.hint) for s in self._assignment.mistakes if s.hint}
        known = hints.keys() | general_mistakes.HINTS.keys()
        for sample in self._assignment.mistakes:
            if sample.name not in known:
                raise AuthorError(sample.path, "it needs a docstring: a title line, then the hint")
        for check in self.checks:
            if (mistake := check.terms.mistake) and mistake not in hints:
                raise AuthorError(check.path, f"{check.name}: there is no mistakes/{mistake}.py")
        return hints

    def _wordings(self) -> dict[str, tuple[str, ...]]:
        assignment = self._assignment
        catalogues = [
            translations.course_catalogue(assignment, language)
            for language in translations.languages(assignment)
        ]
        return {
            choice: tuple(catalogue[choice] for catalogue in catalogues if choice in catalogue)
            for question in assignment.questions.values()
            for choice in question.choices
        }

    def keys(self) -> dict[str, Key]:
        assignment = self._assignment
        quiz_file, notes_file = (
            assignment.public / "quiz.toml",
            assignment.staff / "quiz_notes.toml",
        )
        table = self._answer_table()
        for name in table.keys() - assignment.questions.keys():
            raise AuthorError(assignment.reference, f"{name} is not a question in quiz.toml")
        keys = {}
        for name, question in assignment.questions.items():
            if (question.kind == "numeric") == (2 <= len(question.choices) <= _MAX_CHOICES):
                raise AuthorError(quiz_file, f"{name} needs 2 to 26 choices, or none if numeric")
            if not question.graded:
                _accepted(quiz_file, name, question, question.answer)
                continue
            if name not in assignment.quiz_notes:
                raise AuthorError(notes_file, f"{name} has no explanation")
            note = assignment.quiz_notes[name]
            accepted = [_accepted(assignment.reference, name, question, table.get(name))]
            accepted += [_accepted(notes_file, name, question, also) for also in note.also_accept]
            keys[name] = Key(tuple(accepted), note.tolerance, note.explanation)
        return keys

    def _answer_table(self) -> dict[str, object]:
        if not any(question.graded for question in self._assignment.questions.values()):
            return {}
        [outcome] = self._reference.run(QUIZ, [wire.encode(wire.Call(QUIZ, None))])
        table = wire.decode(outcome, wire.Outcome).value
        if not isinstance(table, dict):
            cause = f"it must hold the quiz key, as a dictionary called {QUIZ_NAMES[0]}"
            raise AuthorError(self._assignment.reference, cause)
        return table


def _accepted(file: object, name: str, question: Question, value: object) -> str:
    answer = quiz.read_answer(question, value, {})
    if answer.status != "answered":
        raise AuthorError(file, f"the answer to {name} is {answer.status}. {answer.remark}")
    if question.kind == "multiple" and answer.given == quiz.letters(question):
        raise AuthorError(file, f"{name} needs a wrong choice, or ticking everything would earn it")
    return answer.given
