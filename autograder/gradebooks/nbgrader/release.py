"""Puts an assignment into a course. All of source/ reaches students, so it holds no solution."""

import json
import re
from collections import Counter
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from autograder.course import lesson
from autograder.course import release as handout
from autograder.course.lesson import LessonCell
from autograder.course.prepare import Prepared
from autograder.errors import UserError
from autograder.gradebooks.nbgrader import configuration, layout, settings
from autograder.gradebooks.nbgrader.folders import CourseFolders, write_all
from autograder.gradebooks.nbgrader.settings import Settings
from autograder.intake.written import PLACEHOLDER
from autograder.language import _, speaking
from autograder.storage import digest


def release(prepared: Prepared, folder: Path) -> list[str]:
    """Writes the assignment into the course, and gives what to tell the instructor."""
    name, folder = prepared.spec.name, folder.resolve()
    if folder.exists() and not folder.is_dir():
        raise UserError(f"{folder} is a file. Name a folder for --nbgrader.")
    folder.mkdir(parents=True, exist_ok=True)
    with configuration.opened(folder) as app:
        from nbgrader.preprocessors import ClearSolutions

        folders, clearer = CourseFolders(app.coursedir, name), ClearSolutions(parent=app)
    source, before = folders.of("source"), settings.ours(folders.root).get(name)
    if not before and any(source.glob("*")):
        raise UserError(f"{source} holds an assignment that autograder did not write. Move it.")
    with speaking(prepared.spec.catalogue):
        marks = (clearer.begin_solution_delimeter, clearer.end_solution_delimeter)
        notebook = _notebook(list(_cells(prepared, marks)))

    report = [f"Wrote {source}. Next, in {folder}: nbgrader generate_assignment {name}"]
    if before and (source / folders.notebook).exists():
        old = (source / folders.notebook).read_bytes()
        if digest(old) not in (before.source_digest, digest(notebook)):
            kept = folders.root / "replaced" / f"{name}-{digest(old)[:8]}.ipynb"
            write_all(kept.parent, {kept.name: old})
            report.append(f"The source notebook had been edited. That version is now {kept}.")
    configuration.install(folder, name_course=not app.coursedir.course_id)
    now = Settings(
        course=settings.pointer(folders.root, prepared.assignment.root),
        language=prepared.spec.language,
        trust_submissions=bool(before and before.trust_submissions),
        source_digest=digest(notebook),
    )
    settings.save(folders.root, name, now)
    # A check that has since been hidden must not stay behind.
    for path in source.glob("checks/*.py"):
        path.unlink()
    handout.write(handout.support_files(prepared) | {folders.notebook: notebook}, source)
    return report


def _notebook(cells: list[dict[str, Any]]) -> bytes:
    whole = json.loads(lesson.notebook_text(cells))
    # The gradebook gets it from here, if `generate_assignment` too runs without the plug-in.
    whole["metadata"]["kernelspec"] = layout.NO_KERNEL
    return (json.dumps(whole, indent=1, ensure_ascii=False) + "\n").encode()


def _cells(prepared: Prepared, marks: tuple[str, str]) -> Iterator[dict[str, Any]]:
    # Ids are stable, since nbgrader refuses to change them once there are submissions.
    seen: Counter[str] = Counter()
    for number, cell in enumerate(lesson.cells(prepared.assignment), 1):
        made = lesson.notebook_cell(cell, f"cell-{number}")
        seen[cell.role + cell.part] += 1
        nth = seen[cell.role + cell.part]
        if cell.role == "check" and nth == 1:
            points = prepared.spec.points[cell.part]
            made["metadata"] = layout.metadata(layout.test_id(cell.part), points, locked=True)
        elif cell.role == "solution":
            name = layout.solution_id(cell.part or f"cell-{nth}")
            made["source"] = _with_regions(cell.source, marks)
            made["metadata"] = layout.metadata(name, solution=True)
        elif cell.role == "quiz":
            # Not a solution cell: nbgrader would clear the questions out of one.
            made["metadata"] = {"deletable": False}
        elif cell.role == "written":
            yield made
            answer = LessonCell("written", _(PLACEHOLDER))
            made = lesson.notebook_cell(answer, f"cell-{number}-answer")
            made["metadata"] = layout.metadata(cell.part, cell.points, solution=True)
        yield made


def _with_regions(stub: str, marks: tuple[str, str]) -> str:
    """nbgrader clears a whole solution cell, unless it finds a region in it to clear."""
    begin, end = (mark if mark.startswith("#") else f"### {mark}" for mark in marks)
    placeholder = rf"^([ \t]*)# {re.escape(_('YOUR CODE HERE'))}\n\1raise NotImplementedError$"
    return re.sub(placeholder, lambda m: f"{m[1]}{begin}\n{m[0]}\n{m[1]}{end}", stub, flags=re.M)
