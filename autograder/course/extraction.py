"""Finds every text that a student may read, and brings a PO file up to date with them."""

import ast
import io
import re
import sys
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path

from babel import Locale, UnknownLocaleError
from babel.messages.catalog import Catalog
from babel.messages.extract import extract_from_file
from babel.messages.pofile import write_po

from autograder.course import code_texts, lesson, markers, translations
from autograder.course.assignment import Assignment
from autograder.errors import UserError

_PACKAGE = translations.ENGINE_LOCALE.parent
_MARKED = re.compile(rb"_\(|phrase\(")
_ENGINE_SOURCES = {"**/*.py": "python", "reports/templates/*.html": "jinja2.ext:babel_extract"}
# Where each function takes the words that end up in a message.
_SAYS = {"expect": 2, "expect_equal": 2, "CheckFailed": 0, "N_": 0, "_": 0}


@dataclass(frozen=True)
class Text:
    english: str
    file: str
    # For the translator: what kind of text it is.
    note: str = ""


@dataclass(frozen=True)
class Progress:
    path: Path
    total: int
    missing: list[str]
    fuzzy: list[str]
    obsolete: list[str]

    def __str__(self) -> str:
        return (
            f"{self.path}: {self.total} texts, {len(self.missing)} missing, "
            f"{len(self.fuzzy)} fuzzy, {len(self.obsolete)} obsolete."
        )


def engine_texts() -> list[Text]:
    return [
        Text(str(message), path.relative_to(_PACKAGE.parent).as_posix())
        for pattern, method in _ENGINE_SOURCES.items()
        for path in sorted(_PACKAGE.glob(pattern))
        # In a wheel the bundled course lies inside the package.
        if "bundled" not in path.relative_to(_PACKAGE).parts and _MARKED.search(path.read_bytes())
        for _line, message, *_rest in extract_from_file(
            method, path, {"_": None, "N_": None, "phrase": (1,)}, options={"silent": "false"}
        )
    ]


def assignment_texts(assignment: Assignment) -> list[Text]:
    return [
        Text(english, path.relative_to(assignment.root).as_posix(), note)
        for path, note, english in _assignment_texts(assignment)
        if english.strip()
    ]


def _assignment_texts(assignment: Assignment) -> Iterator[tuple[Path, str, str]]:
    yield assignment.public / "assignment.toml", "title", assignment.manifest.title
    for cell in lesson.reference_cells(assignment):
        if cell.cell_type != "code":
            yield assignment.reference, "Markdown", markers.without_answers(cell.source)
            continue
        demo = "demo" in cell.metadata.get("tags", [])
        for span in code_texts.spans(markers.stubbed(cell.source, comment=False), demo):
            values = (f"{{value{n}}} is {code}" for n, code in enumerate(span.values, 1))
            yield assignment.reference, "; ".join([span.kind, *values]), span.text
    for name, question in assignment.questions.items():
        for english in (question.text, *question.choices, question.explanation):
            yield assignment.public / "quiz.toml", name, english
    for name, note in assignment.quiz_notes.items():
        yield assignment.staff / "quiz_notes.toml", name, note.explanation
    for name, pool in assignment.quiz_pool.items():
        for scenario in pool.values():
            for english in (scenario.text, *scenario.choices, scenario.explanation):
                yield assignment.pool_file, name, english
    for folder in (assignment.public, assignment.staff):
        for path in assignment.check_files(folder):
            yield from ((path, note, english) for note, english in check_texts(path))
    for sample in assignment.mistakes:
        if sample.hint:
            yield from ((sample.path, "", english) for english in (sample.title, sample.hint))


def check_texts(path: Path) -> Iterator[tuple[str, str]]:
    """The titles and the messages in a file of checks, each after what kind of text it is."""
    for statement in ast.parse(path.read_bytes(), path).body:
        if isinstance(statement, ast.FunctionDef) and statement.name.startswith("test"):
            yield "check title", " ".join((ast.get_docstring(statement) or "").split())
        for node in ast.walk(statement):
            if isinstance(node, ast.Assert):
                # A student is shown the first line only.
                yield from (("message", text.partition("\n")[0]) for text in _strings(node.msg))
            elif isinstance(node, ast.Call):
                position = _SAYS.get(ast.unparse(node.func).rpartition(".")[2])
                if position is None:
                    continue
                said = node.args[position : position + 1]
                said += [keyword.value for keyword in node.keywords if keyword.arg == "what"]
                note = "stands for {what}, as in: {what} is not right." if position else "message"
                yield from ((note, text) for value in said for text in _strings(value))


def _strings(node: ast.expr | None) -> list[str]:
    if isinstance(node, ast.IfExp):
        return _strings(node.body) + _strings(node.orelse)
    return [node.value] if isinstance(node, ast.Constant) and isinstance(node.value, str) else []


def progress(path: Path, texts: Iterable[Text]) -> Progress:
    """How the file stands, as it is, against `texts`."""
    catalog, wanted = translations.parse(path), dict.fromkeys(text.english for text in texts)
    found = {str(entry.id): entry for entry in catalog if entry.id}
    return Progress(
        path,
        len(wanted),
        missing=[text for text in wanted if text not in found or not found[text].string],
        fuzzy=[text for text, entry in found.items() if entry.string and entry.fuzzy],
        obsolete=[str(text) for text in (*found, *catalog.obsolete) if text not in wanted],
    )


def update(path: Path, texts: list[Text], project: str) -> Progress:
    """No translation is lost: that of a reworded text is kept as fuzzy, or else as obsolete."""
    template = Catalog()
    for text in texts:
        notes = [text.note] if text.note else []
        template.add(text.english, locations=[(text.file, None)], auto_comments=notes)  # type: ignore[list-item]
    if path.exists():
        catalog = translations.parse(path)
    else:
        header = f"# What students read in {project}."
        catalog = Catalog(path.stem, header_comment=header, project=project, fuzzy=False)
    # Babel would forget these, even one whose text has come back.
    for entry in catalog.obsolete.values():
        catalog[entry.id] = entry
    catalog.update(template, update_creation_date=False)
    catalog.obsolete = {key: entry for key, entry in catalog.obsolete.items() if entry.string}
    for entry in catalog:
        # Babel takes LaTeX's braces and any per cent sign for placeholders.
        entry.flags -= {"python-format", "python-brace-format"}
        if not entry.string:
            entry.flags.discard("fuzzy")
    written = io.BytesIO()
    write_po(written, catalog, width=100)
    path.parent.mkdir(exist_ok=True)
    path.write_bytes(written.getvalue().rstrip() + b"\n")
    return progress(path, texts)


def update_assignment(assignment: Assignment, language: str) -> Progress:
    """In a language that the engine lacks, the assignment's file holds the engine's texts too."""
    path = translations.course_file(assignment, _checked(language))
    texts = assignment_texts(assignment)
    if not translations.engine_file(language).exists():
        texts += engine_texts()
    return update(path, texts, assignment.name)


def update_engine(language: str) -> Progress:
    return update(translations.engine_file(_checked(language)), engine_texts(), "autograder")


def _checked(language: str) -> str:
    if language == "en":
        raise UserError("English is what is translated. Name another language, such as zh.")
    try:
        Locale.parse(language)
    except (ValueError, UnknownLocaleError):
        raise UserError(f"{language!r} is no language code, such as zh, fr or pt_BR.") from None
    return language


if __name__ == "__main__":
    try:
        for code in sys.argv[1:] or translations.engine_languages():
            print(update_engine(code))
    except UserError as error:
        sys.exit(str(error))
