"""Tells a folder that wraps a class from one that holds a single student's work."""

from collections import Counter
from itertools import chain
from typing import Literal

from msgspec import Struct

from autograder.errors import UserError
from autograder.intake import downloads, entries, limits
from autograder.intake.archives import Member
from autograder.intake.submissions import Entry

# Code in more files than this is no longer likely to be one student's versions, or their modules.
_MOST_VERSIONS = 4
_MOST_MODULES = 20

Verdict = Literal["class", "student", "unclear"]


class Level(Struct, frozen=True):
    """What is in the folder `path`, and the files that were passed on the way to it."""

    entries: list[Entry]
    path: str = ""
    passed: tuple[str, ...] = ()


def find_class(top: list[Entry], layout: str | None) -> Level:
    """The level that has an entry for each student: `top`, or the inside of its only folder."""
    inner = _innermost(Level(top), layout, is_trusted=True)
    if layout is None and not _is_download(inner):
        _require_one_class(inner)
    if not inner.path:
        return inner
    verdict = _verdict(inner, layout)
    if verdict == "student":
        return Level(top)
    if verdict == "unclear" and layout is None:
        raise UserError(
            f"The files in {inner.path} may be several students' work, or one student's versions. "
            "Give --layout plain if that folder holds a class, or --layout single if not."
        )
    if _is_in_memory(inner):
        raise UserError(f"The class is in {inner.path}, in a zip inside a zip. Unpack it first.")
    return inner


def _code(level: Level) -> list[Entry]:
    return [entry for entry in entries.without_clutter(level.entries) if entry.may_hold_code]


def _is_download(level: Level, layout: str | None = None) -> bool:
    return downloads.recognise(entries.without_clutter(level.entries), layout) is not None


def _innermost(level: Level, layout: str | None, *, is_trusted: bool) -> Level:
    """Goes into each folder or zip that is the only place where code can be."""
    zips = 0
    for _ in range(limits.FOLDER_DEPTH):
        kept, code = entries.without_clutter(level.entries), _code(level)
        if len(code) != 1 or _is_download(level, layout):
            break
        [wrapper] = code
        zips += not wrapper.is_folder
        inner = entries.inside(wrapper, is_trusted=is_trusted) if zips <= limits.ZIP_DEPTH else []
        if not inner:
            break
        passed = (f"{level.path}{entry.name}" for entry in kept if entry is not wrapper)
        level = Level(inner, f"{level.path}{wrapper.name}/", (*level.passed, *passed))
    return level


def _verdict(level: Level, layout: str | None = None) -> Verdict:
    """Whose work the entries are, by their names and by the functions that they define."""
    if _is_download(level, layout):
        return "class"
    code = _code(level)
    if len(code) < 2:
        return "student"
    # work.py and work.ipynb would be one student's in a class too.
    defined: dict[str, set[str]] = {}
    for entry in code[:_MOST_MODULES]:
        if functions := entries.functions_in(entry):
            defined.setdefault(entry.stem, set()).update(functions)
    rivals = max(Counter(chain(*defined.values())).values(), default=0)
    if rivals < 2:
        if len(code) > _MOST_MODULES:
            return "unclear"
        # Code that defines no function at all is no evidence either way.
        is_one = defined or sum(bool(entries.sources_in(entry)) for entry in code) < 2
        return "student" if is_one else "unclear"
    are_most_rivals = rivals >= 0.8 * len(defined)
    are_folders = all(entry.is_folder for entry in code)
    return "class" if are_most_rivals and (are_folders or rivals > _MOST_VERSIONS) else "unclear"


def _require_one_class(level: Level) -> None:
    """Sections or downloads that lie side by side must not become one student each."""
    code = _code(level)
    if not 1 < len(code) <= _MOST_MODULES:
        return

    def opened(entry: Entry) -> Level:
        return _innermost(Level([entry], level.path), None, is_trusted=False)

    sizes = [len(_code(opened(entry))) for entry in code]
    # One student with a few versions of their work is no reason to stop.
    most = 1 if min(sizes) > 1 else _MOST_VERSIONS
    crowded = (opened(entry) for entry, size in zip(code, sizes, strict=True) if size > most)
    classes = [inner.path for inner in crowded if _verdict(inner) == "class"]
    if len(classes) * 2 >= len(code):
        raise UserError(
            f"{classes[0]} seems to hold the work of several students. Grade it by itself, or "
            "put all students in one folder. If it is one student's, give --layout plain."
        )


def _is_in_memory(level: Level) -> bool:
    """Such a zip would be copied to the workers once for each student."""
    location = level.entries[0].items[0].location
    return isinstance(location, Member) and isinstance(location.archive, bytes)
