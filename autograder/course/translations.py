"""Reads the PO catalogues of the engine and of an assignment, and refuses a broken one."""

import io
import re
import string
from collections.abc import Callable
from functools import lru_cache
from pathlib import Path
from typing import TYPE_CHECKING

import autograder
from autograder.course.assignment import Assignment
from autograder.course.code_texts import VALUE
from autograder.errors import AuthorError, UserError

if TYPE_CHECKING:
    from babel.messages.catalog import Catalog

ENGINE_LOCALE = Path(autograder.__path__[0]) / "locale"

# Babel reads on past a missing quote or msgid, and garbles a text instead.
_LINE = re.compile(r'(#.*|(msg(id|id_plural|ctxt|str(\[\d+\])?)\s*)?"([^"\\]|\\.)*")?')


def languages(assignment: Assignment) -> list[str]:
    return ["en", *sorted(path.stem for path in assignment.staff.glob("locale/*.po"))]


def engine_languages() -> list[str]:
    return sorted(path.stem for path in ENGINE_LOCALE.glob("*.po"))


def engine_file(language: str) -> Path:
    return ENGINE_LOCALE / f"{language}.po"


def course_file(assignment: Assignment, language: str) -> Path:
    return assignment.staff / "locale" / f"{language}.po"


def parse(path: Path) -> "Catalog":
    return _parse(path, path.read_bytes())


def _parse(path: Path, content: bytes) -> "Catalog":
    from babel.messages.pofile import PoFileError, read_po

    try:
        text = content.decode("utf-8-sig").replace("\r\n", "\n")
    except UnicodeDecodeError:
        raise AuthorError(path, "save it as UTF-8") from None
    asked = False
    for number, line in enumerate(map(str.strip, text.split("\n")), 1):
        if line.startswith(("msgid ", "msgstr ", "msgstr[0]")):
            if asked == line.startswith("msgid"):
                raise AuthorError(path, f"line {number}: each msgid needs one msgstr after it")
            asked = not asked
        if not _LINE.fullmatch(line):
            cause = 'a text goes between two plain " marks, and a " inside it is written \\"'
            raise AuthorError(path, f"line {number}: {cause}")
    try:
        catalog = read_po(io.StringIO(text), abort_invalid=True)
    except (PoFileError, ValueError, LookupError) as error:
        raise AuthorError(path, f"it is not a valid PO file: {error}") from None
    catalog.charset = "utf-8"
    return catalog


@lru_cache(maxsize=16)
def _entries(path: Path, content: bytes) -> dict[str, str]:
    """Every text, with its translation if that is ready for use."""
    return {
        str(entry.id): "" if entry.fuzzy else str(entry.string or "")
        for entry in _parse(path, content)
        if entry.id
    }


def _read(path: Path, formatted: Callable[[str], bool]) -> dict[str, str]:
    ready = {source: text for source, text in _entries(path, path.read_bytes()).items() if text}
    for source, text in ready.items():
        placeholders = _fields if formatted(source) else VALUE.findall
        try:
            wanted, found = set(placeholders(source)), set(placeholders(text))
        except ValueError:
            cause = "has a brace with no partner"
        else:
            if wanted == found:
                continue
            slips = [f"lacks {field}" for field in sorted(wanted - found)]
            slips += [f"has {field}, which the English has not" for field in sorted(found - wanted)]
            cause = " and ".join(slips)
        raise AuthorError(path, f"the translation of {source[:70]!r} {cause}")
    return ready


def _fields(text: str) -> list[str]:
    return [
        "{" + name + (f"!{conversion}" if conversion else "") + (f":{spec}" if spec else "") + "}"
        for _literal, name, spec, conversion in string.Formatter().parse(text)
        if name is not None
    ]


def engine_sources() -> set[str]:
    """The engine's English texts, as its own catalogues list them."""
    paths = map(engine_file, engine_languages())
    return {source for path in paths for source in _entries(path, path.read_bytes())}


def engine_catalogue(language: str) -> dict[str, str]:
    path = engine_file(language)
    return _read(path, lambda source: True) if path.exists() else {}


def course_catalogue(assignment: Assignment, language: str) -> dict[str, str]:
    if language not in languages(assignment):
        raise UserError(
            f"{assignment.name} has no translation into {language!r}. "
            f"It has: {', '.join(languages(assignment))}. "
            f"`autograder translate {assignment.name} LANG` starts one."
        )
    if language == "en":
        return {}
    templates = {
        t for s in assignment.quiz_scenarios() if s.numbers for t in (s.text, s.explanation)
    }
    return _read(course_file(assignment, language), (engine_sources() | templates).__contains__)


def catalogue(assignment: Assignment, language: str) -> dict[str, str]:
    return course_catalogue(assignment, language) | engine_catalogue(language)
