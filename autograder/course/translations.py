"""Reads the PO catalogues of the engine and of an assignment."""

from pathlib import Path

import autograder
from autograder.course.assignment import Assignment
from autograder.errors import UserError

ENGINE_LOCALE = Path(autograder.__path__[0]) / "locale"


def languages(assignment: Assignment) -> list[str]:
    return ["en", *sorted(path.stem for path in assignment.staff.glob("locale/*.po"))]


def read(path: Path) -> dict[str, str]:
    from babel.messages.pofile import read_po

    with path.open("rb") as file:
        return {
            str(entry.id): str(entry.string)
            for entry in read_po(file)
            if entry.id and entry.string and not entry.fuzzy
        }


def engine_catalogue(language: str) -> dict[str, str]:
    path = ENGINE_LOCALE / f"{language}.po"
    return read(path) if path.exists() else {}


def course_catalogue(assignment: Assignment, language: str) -> dict[str, str]:
    if language not in languages(assignment):
        raise UserError(
            f"{assignment.name} has no translation into {language!r}. "
            f"It has: {', '.join(languages(assignment))}."
        )
    return {} if language == "en" else read(assignment.staff / "locale" / f"{language}.po")


def catalogue(assignment: Assignment, language: str) -> dict[str, str]:
    return course_catalogue(assignment, language) | engine_catalogue(language)
