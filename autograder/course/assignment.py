"""One assignment's files, read and checked."""

import ast
import re
from collections import Counter
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any, TypeVar, get_args

import msgspec

from autograder.errors import AuthorError
from autograder.spec.manifest import QUIZ, Manifest, Question, QuizNote, ReturnKind, Scenario

T = TypeVar("T")

_NEXT_FORM = re.compile(r"^# %%.*$", re.M)


@dataclass(frozen=True)
class Sample:
    """A known mistake or a right solution. Each of its forms builds on the code above it."""

    path: Path
    title: str
    hint: str
    forms: tuple[str, ...]

    @property
    def name(self) -> str:
        return self.path.name.partition(".")[0]


@dataclass(frozen=True)
class Assignment:
    """Each file is read when it is first needed."""

    name: str
    root: Path
    # Private: the course's seed, and what was recorded with it.
    state: Path

    @property
    def public(self) -> Path:
        return self.root / "assignments" / self.name

    @property
    def staff(self) -> Path:
        return self.root / "solutions" / self.name

    @property
    def reference(self) -> Path:
        return self.staff / f"{self.name}.py"

    @property
    def stub(self) -> Path:
        return self.public / f"{self.name}.py"

    @cached_property
    def manifest(self) -> Manifest:
        path = self.public / "assignment.toml"
        manifest = _toml(path, Manifest)
        for part, joint in manifest.parts.items():
            if unknown := set(joint.joins) - manifest.declared().keys():
                raise AuthorError(path, f"part {part} joins {min(unknown)}, which is not declared")
        tables = (manifest.functions, manifest.classes, manifest.variables, manifest.parts)
        names = Counter([QUIZ, *manifest.brought, *(name for table in tables for name in table)])
        for name in (name for name, count in names.items() if count > 1):
            raise AuthorError(path, f"the name {name} is taken")
        return manifest

    @cached_property
    def questions(self) -> dict[str, Question]:
        path = self.public / "quiz.toml"
        questions = _toml(path, dict[str, Question]) if path.exists() else {}
        for name in (name for name, question in questions.items() if question.variants):
            raise AuthorError(path, f"the variants of {name} go in {self.pool_file}")
        return questions

    @property
    def pool_file(self) -> Path:
        return self.staff / "quiz_pool.toml"

    @cached_property
    def quiz_pool(self) -> dict[str, dict[str, Scenario]]:
        """By question, then by the scenario's name."""
        path = self.pool_file
        tables = _toml(path, dict[str, dict[str, Any]]) if path.exists() else {}
        return {
            name: {label: _scenario(path, f"{name}.{label}", t) for label, t in pool.items()}
            for name, pool in tables.items()
        }

    def quiz_scenarios(self) -> list[Scenario]:
        """Those of every question."""
        return [scenario for pool in self.quiz_pool.values() for scenario in pool.values()]

    @cached_property
    def quiz_notes(self) -> dict[str, QuizNote]:
        path = self.staff / "quiz_notes.toml"
        return _toml(path, dict[str, QuizNote]) if path.exists() else {}

    @cached_property
    def data(self) -> dict[str, bytes]:
        return {name: _read(self.root / "data" / name) for name in self.manifest.data}

    @cached_property
    def reference_text(self) -> str:
        text = _text(self.reference)
        _parse(self.reference, text)
        return text

    @cached_property
    def mistakes(self) -> list[Sample]:
        return [_sample(path) for path in sorted(self.staff.glob("mistakes/*.py"))]

    @cached_property
    def right(self) -> list[Sample]:
        return [_sample(path) for path in sorted(self.staff.glob("right/*.py"))]

    @cached_property
    def conventions(self) -> list[Sample]:
        """Right solutions that return other values than the reference does."""
        return [_sample(path) for path in self.staff.glob("conventions.py")]

    @cached_property
    def earlier_checks(self) -> list[str]:
        """The digests of earlier versions of the checks, whose drawn inputs still fit these."""
        path = self.staff / "earlier_checks.txt"
        return re.findall(r"^\w+", _text(path), re.M) if path.exists() else []

    def check_files(self, folder: Path) -> list[Path]:
        """The checks in `folder`, and the modules that they may import."""
        others = (f"{self.name}.py", "conventions.py", "conftest.py")
        return sorted(path for path in folder.glob("*.py") if path.name not in others)

    def files(self) -> list[Path]:
        """All that a grade depends on."""
        own = [
            path
            for folder in (self.public, self.staff)
            for pattern in ("*.py", "*.toml", "mistakes/*.py", "locale/*.po")
            for path in folder.glob(pattern)
        ]
        return own + [self.root / "data" / name for name in self.data]


def _read(path: Path) -> bytes:
    try:
        return path.read_bytes()
    except FileNotFoundError:
        raise AuthorError(path, "this file is missing") from None


def _text(path: Path) -> str:
    return _read(path).decode("utf-8-sig", "replace").replace("\r\n", "\n")


def _toml(path: Path, kind: type[T]) -> T:
    try:
        return msgspec.toml.decode(_text(path), type=kind)
    except msgspec.DecodeError as error:
        cause = str(error)
        if "enum" in cause and "returns" in cause:
            cause += f". The kinds are: {', '.join(get_args(ReturnKind))}"
        raise AuthorError(path, cause) from None


def _scenario(path: Path, name: str, table: object) -> Scenario:
    try:
        return msgspec.convert(table, Scenario)
    except msgspec.ValidationError as error:
        raise AuthorError(path, f"[{name}] is not a scenario: {error}") from None


def _parse(path: Path, text: str) -> ast.Module:
    try:
        return ast.parse(text)
    except SyntaxError as error:
        raise AuthorError(path, f"line {error.lineno}: {error.msg}") from None


def _sample(path: Path) -> Sample:
    text = _text(path)
    tree = _parse(path, text)
    docstring = ast.get_docstring(tree) or ""
    if docstring:
        text = "\n".join(text.split("\n")[tree.body[0].end_lineno :])
    title, _, hint = docstring.partition("\n")
    sections = _NEXT_FORM.split(text)
    forms = ["".join(sections[: n + 1]).strip() + "\n" for n in range(len(sections))]
    return Sample(path, title, " ".join(hint.split()), tuple(forms))
