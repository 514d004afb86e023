"""Generates what a student fills in, as a script and as a notebook, from the reference."""

import ast
import json
import re
import textwrap
from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import Any, Literal

from autograder.course import code_texts, markers, quiz_pool
from autograder.course.assignment import Assignment
from autograder.errors import AuthorError
from autograder.intake import written
from autograder.language import _
from autograder.loading.names import effects
from autograder.quiz import sheet, variants
from autograder.spec.manifest import QUIZ, QUIZ_NAMES, STUDENT_ID

# A `solution`, `variable` or `quiz` cell is the student's to fill in; a `demo` runs their code.
Role = Literal["text", "given", "solution", "variable", "quiz", "check", "demo", "written"]

_WIDTH = 88
_WRITTEN_HEADER = re.compile(
    r"^# ?%%(?=.*\[(?:markdown|md|raw)\])"
    r"""(?=.*["']written["'])(?:.*points["\s]*[=:]\s*([\d.]+))?""",
    re.M,
)
_CHECKER = """import sys

sys.path.insert(0, "check.pyz")
try:
    from autograder.handout.notebook import check, ready, set_up
{fonts}
    set_up()
except ModuleNotFoundError as error:
    if error.name == "autograder":
        print({moved})
    else:
        print(error, {uninstalled}, sep="\\n")"""
_SHOW_QUIZ = "from autograder.handout.notebook import show_quiz\n\nshow_quiz()"


@dataclass(frozen=True)
class LessonCell:
    role: Role
    source: str
    # What a solution or check cell is for, or a written answer's name.
    part: str = ""
    # Of a written answer.
    points: float = 0.0


def reference_cells(assignment: Assignment) -> Iterator[Any]:
    from jupytext.cell_reader import DoublePercentScriptCellReader as Reader

    lines = assignment.reference_text.split("\n")
    while any(lines):
        cell, length = Reader({"extension": ".py"}, "python").read(lines)
        lines = lines[length:]
        if not markers.are_paired(cell.source):
            raise AuthorError(
                assignment.reference, "a BEGIN SOLUTION or END SOLUTION has no partner"
            )
        if cell.source.strip():
            yield cell


def solved_script(assignment: Assignment) -> str:
    """What the stub script becomes when it is filled in just as the reference is."""
    return "\n\n".join(
        cell.source
        for cell in reference_cells(assignment)
        if cell.cell_type == "code" and "demo" not in cell.metadata.get("tags", [])
    )


def cells(assignment: Assignment) -> list[LessonCell]:
    """The student's version, in the language in use."""
    lesson = [made for cell in reference_cells(assignment) for made in _converted(assignment, cell)]
    questions = [index for index, cell in enumerate(lesson) if cell.role == "written"]
    for number, index in enumerate(questions, 1):
        lesson[index] = replace(lesson[index], part=f"written-{number}")
    if {lesson[i].part: lesson[i].points for i in questions} != written_points(assignment):
        cause = (
            'a written answer needs a question, under `# %% [markdown] tags=["written"] points=5`'
        )
        raise AuthorError(assignment.reference, cause)
    if assignment.questions and not any(cell.role == "quiz" for cell in lesson):
        lesson += _quiz(assignment)
    checked = {cell.part for cell in lesson if cell.role == "check"}
    for name in assignment.manifest.declared().keys() - checked:
        raise _unmarked(assignment, name)
    lesson += [_check(name) for name in assignment.manifest.parts if name not in checked]
    first_code = next(index for index, cell in enumerate(lesson) if cell.role != "text")
    lesson.insert(first_code, LessonCell("demo", _checker(_fonts(assignment, lesson))))
    return lesson


def _checker(fonts: str) -> str:
    """The first cell, which must explain itself where the checker cannot be imported."""
    moved = _("check.pyz is not here. Move this notebook back into its folder.")
    uninstalled = _("Run %pip install -r requirements.txt, then this cell again.")
    return _CHECKER.format(
        fonts=textwrap.indent(fonts, "    "),
        moved=json.dumps(moved, ensure_ascii=False),
        uninstalled=json.dumps(uninstalled, ensure_ascii=False),
    )


def _fonts(assignment: Assignment, lesson: list[LessonCell]) -> str:
    """matplotlib's own font has no Chinese, neither for our labels nor for the student's."""
    if not any(cell.role == "demo" and "legible(" in cell.source for cell in lesson):
        return ""
    advice = _("This machine has no font for your language, so plots are labelled in English.")
    title, advice = (
        json.dumps(text, ensure_ascii=False) for text in (_(assignment.manifest.title), advice)
    )
    return (
        "from autograder.handout.fonts import legible, use_font_for\n\n"
        f"if not use_font_for({title}):\n    print({advice})\n"
    )


def _converted(assignment: Assignment, cell: Any) -> Iterator[LessonCell]:
    tags = cell.metadata.get("tags", [])
    if cell.cell_type != "code":
        role: Role = "written" if "written" in tags else "text"
        yield LessonCell(
            role, _(markers.without_answers(cell.source)), points=cell.metadata.get("points", 0.0)
        )
        if part := cell.metadata.get("part"):
            yield _check(part)
    elif "demo" in tags:
        source = markers.stubbed(code_texts.translated(cell.source, demo=True), ending="pass")
        if needs := cell.metadata.get("needs"):
            guard = f"if ready({', '.join(map(json.dumps, needs))}):\n"
            source = guard + textwrap.indent(source, "    ")
        yield LessonCell("demo", source)
    elif re.search(rf"^{QUIZ_NAMES[0]}\b", cell.source, re.M):
        if len(ast.parse(cell.source).body) > 1:
            raise AuthorError(assignment.reference, f"give {QUIZ_NAMES[0]} a cell of its own")
        yield from _quiz(assignment)
    else:
        yield from _exercise(assignment, cell.source)


def _exercise(assignment: Assignment, source: str) -> Iterator[LessonCell]:
    manifest, source = assignment.manifest, code_texts.translated(source, demo=False)
    stub = markers.stubbed(source, manifest.variables)
    defined = {
        name: node
        for node in _parsed(assignment, stub)
        for name in sorted(effects([node]).binds)
        if name in manifest.declared() or name in manifest.brought
    }
    for name, node in defined.items():
        if not markers.is_blanked(node):
            raise _unmarked(assignment, name)
    parts = [name for name in defined if name not in manifest.brought]
    role: Role = "given" if stub == source else "solution"
    if defined.keys() & manifest.variables:
        role = "variable"
    yield LessonCell(role, stub, parts[0] if parts else "")
    yield from map(_check, parts)


def _parsed(assignment: Assignment, stub: str) -> list[ast.stmt]:
    try:
        return ast.parse(stub).body
    except SyntaxError as error:
        cause = f"without its solution, this line is not Python: {(error.text or '').strip()}"
        raise AuthorError(assignment.reference, cause) from None


def _unmarked(assignment: Assignment, name: str) -> AuthorError:
    cause = f"put the work on {name} between ### BEGIN SOLUTION and ### END SOLUTION"
    return AuthorError(assignment.reference, cause)


def _check(part: str) -> LessonCell:
    return LessonCell("check", f'check("{part}")', part)


def _quiz(assignment: Assignment) -> list[LessonCell]:
    questions = quiz_pool.questions(assignment)
    items = "".join(
        _entry(name, [] if question.variants else sheet.lines(question, _WIDTH))
        for name, question in questions.items()
    )
    if not variants.are_used(questions):
        return [LessonCell("quiz", f"{QUIZ_NAMES[0]} = {{\n{items}}}", QUIZ), _check(QUIZ)]
    how = _(
        "Each student has their own questions. First write your id here, between quotes.\n"
        "Use the id under which you hand in your work, and keep it once you have answered.\n"
        "In the notebook, run this cell and the next one to see your questions.\n"
        "In the script, save and run: python check.pyz --quiz"
    )
    head = f"{QUIZ_NAMES[0]} = {{  # quiz {variants.version(questions)}\n"
    table = head + _entry(STUDENT_ID, how.splitlines()) + items + "}"
    return [LessonCell("quiz", table, QUIZ), LessonCell("demo", _SHOW_QUIZ), _check(QUIZ)]


def _entry(name: str, comment: list[str]) -> str:
    return "".join(f"    # {line}\n" for line in comment) + f'    "{name}": None,\n'


def script(assignment: Assignment) -> str:
    header = _(
        "Fill in each function, and then any quiz answers. To check your work, run\n\n"
        "    python check.pyz\n\n"
        "The notebook of the same name has the same exercises, with explanations and plots."
    )
    blocks = [code_texts.docstring(f"{_(assignment.manifest.title)}\n\n{header}")]
    blocks += [
        _written_in_script(cell) if cell.role == "written" else cell.source
        for cell in cells(assignment)
        if cell.role not in ("text", "check", "demo")
    ]
    return blocks[0] + "\n\n" + "\n\n\n".join(blocks[1:]) + "\n"


def _written_in_script(cell: LessonCell) -> str:
    """The question as a comment, and a string for the answer, in which any text may stand."""
    question = "\n".join(f"# {line}".rstrip() for line in cell.source.splitlines())
    place = f"{written.BEGIN} {cell.part}\n{_(written.PLACEHOLDER)}\n{written.END}"
    return f'{question}\nr"""\n{place}\n"""'


def _written_in_notebook(cell: LessonCell) -> list[LessonCell]:
    """The marks are in the cells round the answer, so that a student cannot type over them."""
    texts = (
        f"{cell.source}\n\n<!-- {written.BEGIN} {cell.part} -->",
        _(written.PLACEHOLDER),
        f"<!-- {written.END} -->\n\n---",
    )
    return [LessonCell("text", text) for text in texts]


def written_points(assignment: Assignment) -> dict[str, float]:
    """What each written answer is worth where it is scored, by its name.

    Grading needs nothing else of the lesson, and would wait long for jupytext to be imported.
    """
    headers = _WRITTEN_HEADER.findall(assignment.reference_text)
    return {f"written-{n}": float(points or 0) for n, points in enumerate(headers, 1)}


def notebook_cell(cell: LessonCell, identifier: str) -> dict[str, Any]:
    made = {"cell_type": "markdown", "id": identifier, "metadata": {}, "source": cell.source}
    if cell.role in ("text", "written"):
        return made
    return made | {"cell_type": "code", "execution_count": None, "outputs": []}


def notebook_text(made: list[dict[str, Any]], **metadata: Any) -> str:
    metadata["kernelspec"] = {"display_name": "Python 3", "language": "python", "name": "python3"}
    lined = [cell | {"source": cell["source"].splitlines(keepends=True)} for cell in made]
    whole = {"cells": lined, "metadata": metadata, "nbformat": 4, "nbformat_minor": 5}
    return json.dumps(whole, indent=1, sort_keys=True, ensure_ascii=False) + "\n"


def notebook(assignment: Assignment) -> str:
    """The handout's notebook, as JSON."""
    kept = [
        made
        for cell in cells(assignment)
        for made in (_written_in_notebook(cell) if cell.role == "written" else [cell])
    ]
    made = [notebook_cell(cell, f"cell-{n}") for n, cell in enumerate(kept, 1)]
    for cell, each in zip(kept, made, strict=True):
        if cell.role == "check":
            # nbgrader's Validate passes any notebook in which no cell is marked for it.
            marks = {"grade": True, "points": 0, "locked": True, "solution": False, "task": False}
            each["metadata"] = {"nbgrader": marks | {"grade_id": each["id"], "schema_version": 3}}
    return notebook_text(made)


def stubs(assignment: Assignment) -> dict[str, str]:
    """By file name."""
    name = assignment.name
    return {f"{name}.py": script(assignment), f"{name}.ipynb": notebook(assignment)}


def write_stubs(assignment: Assignment) -> None:
    for name, text in stubs(assignment).items():
        (assignment.public / name).write_bytes(text.encode())
