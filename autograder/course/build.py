"""Compiles an assignment's files, and tells the author of any slip in them."""

import ast
from collections.abc import Iterator, Mapping
from pathlib import Path

from msgspec.structs import replace

from autograder.checks.declare import Check
from autograder.checks.expectations import ruled_out
from autograder.course import quiz_key, quiz_pool
from autograder.course.assignment import Assignment
from autograder.course.drawing import Drawn
from autograder.course.probing import Prober
from autograder.course.recording import Recorder
from autograder.course.samples import Composer
from autograder.diagnosis import general_mistakes
from autograder.errors import AuthorError
from autograder.sandbox.launch import Sandbox
from autograder.spec.compiled import Hint, PublicSpec, Recording, Secrets
from autograder.spec.manifest import QUIZ
from autograder.values import tables


class Builder:
    """It holds a child of `sandbox` until it is closed."""

    def __init__(self, assignment: Assignment, checks: list[Check], sandbox: Sandbox) -> None:
        self._assignment, self._checks = assignment, checks
        self._composer = Composer(assignment)
        self._points, self._hints = self._count_points(), self._read_hints()
        self._questions = quiz_pool.questions(assignment)
        self._session = self._composer.session(sandbox)

    def close(self) -> None:
        """Ends the child."""
        self._session.close()

    def _recorder(self) -> Recorder:
        self._session.open(self._composer.plan())
        return Recorder(self._assignment.manifest, self._session)

    def draw(self, seed: str, kept: Mapping[str, Drawn] | None = None) -> dict[str, Drawn]:
        """Examples for each check, other than those whose examples are `kept`."""
        recorder, kept = self._recorder(), kept or {}
        return {c.name: kept.get(c.name) or recorder.draw(c, seed) for c in self._checks}

    def record(self, drawn: Mapping[str, Drawn]) -> Recording:
        """The reference's answers to these examples."""
        names: set[str] = set()
        token = ruled_out.set(names)
        try:
            recording = self._recorder().record(self._checks, drawn)
        finally:
            ruled_out.reset(token)
        for name in sorted(names):
            self._require_hint(self._assignment.public, "rule_out", name, self._hints)
        return recording

    def spec(self, practice: Recording) -> PublicSpec:
        """With the probes of every part, of which a handout gets only some."""
        assignment, libraries = self._assignment, self._composer.libraries
        self._session.open(self._composer.plan())
        definitions = self._session.survey.definitions
        requests = (r for found in practice.values() for e in found.examples for r in e.script)
        if any(tables.PREFIX.encode() in request for request in requests if request):
            if "pandas" not in libraries.modules:
                cause = "the checks pass pandas objects, so list pandas under `requirements`"
                raise AuthorError(assignment.public / "assignment.toml", cause)
            libraries = replace(libraries, always=(*libraries.always, "pandas"))
        spec = PublicSpec(
            assignment.name,
            assignment.manifest,
            self._points,
            {name: definitions[name].parameters for name in assignment.manifest.functions},
            self._questions,
            quiz_key.wordings(assignment, self._questions),
            practice,
            {},
            self._hints,
            libraries=libraries,
        )
        prober = Prober(assignment, self._composer, self._session, self._checks)
        return replace(spec, probes=prober.probes(spec))

    def secrets(self) -> Secrets:
        """Without the grading recording."""
        self._session.open(self._composer.plan())
        keys = quiz_key.keys(self._assignment, self._session)
        keys = quiz_pool.keys(self._assignment, keys, self._composer, self._session)
        return Secrets({}, keys, self._composer.helpers())

    def _count_points(self) -> dict[str, float]:
        manifest = self._assignment.manifest
        points = dict.fromkeys([*manifest.declared(), *manifest.parts], 0.0)
        checked = set()
        for check in self._checks:
            part = check.terms.part
            if part not in points:
                cause = f"{check.name} is for {part!r}, which assignment.toml lacks"
                raise AuthorError(check.path, cause)
            points[part] += check.terms.points
            # A variable's value is secret, so a hidden check will do.
            if check.terms.tier == "core" and (not check.hidden or part in manifest.variables):
                checked.add(part)
        for part in points.keys() - checked:
            raise AuthorError(self._assignment.public, f"{part} has no public check")
        if self._assignment.questions:
            points[QUIZ] = sum(q.points for q in self._assignment.questions.values() if q.graded)
        return points

    def _read_hints(self) -> dict[str, Hint]:
        assignment = self._assignment
        hints = {s.name: Hint(s.title, s.hint) for s in assignment.mistakes if s.hint}
        for sample in assignment.mistakes:
            if sample.name not in hints and sample.name not in general_mistakes.HINTS:
                raise AuthorError(sample.path, "it needs a docstring: a title line, then the hint")
        for check in self._checks:
            if check.terms.mistake:
                self._require_hint(check.path, check.name, check.terms.mistake, hints)
        for folder in (assignment.public, assignment.staff):
            for path in assignment.check_files(folder):
                for line, name in _ruled_out_in(path):
                    self._require_hint(path, f"line {line}", name, hints)
        return hints

    @staticmethod
    def _require_hint(file: Path, where: str, mistake: str, hints: Mapping[str, Hint]) -> None:
        if mistake not in hints and not general_mistakes.needs_no_details(mistake):
            raise AuthorError(file, f"{where}: there is no mistakes/{mistake}.py")


def _ruled_out_in(path: Path) -> Iterator[tuple[int, str]]:
    """The names that are written out. The reference never reaches those behind a failure."""
    text = path.read_bytes()
    for node in ast.walk(ast.parse(text)) if b"rule_out" in text else ():
        if isinstance(node, ast.Call) and ast.unparse(node.func).endswith("rule_out"):
            given = [*node.args[:1], *(k.value for k in node.keywords if k.arg == "mistake")]
            yield from ((node.lineno, str(v.value)) for v in given if isinstance(v, ast.Constant))
