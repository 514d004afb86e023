"""`check` and `ready`, for a notebook. They judge the cells that were run, in a child process."""

import atexit
import functools
import os
import re
import sys
from collections.abc import Iterator
from importlib import metadata
from pathlib import Path

import msgspec
from rich.console import Console

from autograder.errors import UserError
from autograder.evaluation.judge import Judge
from autograder.handout import own_quiz, own_work
from autograder.handout.home import open_handout
from autograder.handout.live_cells import LiveCells
from autograder.language import _, speaking
from autograder.reports import plot, terminal
from autograder.results.model import Result
from autograder.sources import Source
from autograder.spec.manifest import QUIZ

_FOLDER = Path.cwd()
_LIVE = LiveCells()


class NotPassed(Exception):
    """nbgrader counts a test cell as failed only if it raises."""

    def _render_traceback_(self) -> list[str]:
        return [str(self)]


@functools.cache
def _judge() -> Judge:
    try:
        judge = open_handout(_FOLDER)
    except UserError as error:
        raise NotPassed(str(error)) from None
    atexit.register(judge.sandbox.close)
    return judge


def _result(parts: tuple[str, ...], suspects: bool = False) -> Result:
    sources = own_work.with_siblings([Source(_("this notebook"), _LIVE.cells())], _FOLDER)
    try:
        return _judge().result("notebook", sources, only=parts, suspects=suspects)
    except KeyboardInterrupt:
        _judge().sandbox.close()
        raise


def check(*parts: str) -> None:
    """Checks these parts, or all of them."""
    if os.environ.get("NBGRADER_EXECUTION") == "autograde":
        raise NotPassed("This course must be graded through the autograder plug-in.")
    spec = _judge().spec
    for part in set(parts) - spec.points.keys():
        with speaking(spec.catalogue):
            text = _("There is no part {part!r}. The parts are: {parts}.")
        raise NotPassed(text.format(part=part, parts=", ".join(spec.points)))
    with speaking(spec.catalogue):
        result = _result(parts, suspects=True)
        # `nbgrader validate` cuts off longer lines.
        width = 83 if os.environ.get("NBGRADER_EXECUTION") == "validate" else 100
        console = Console(force_jupyter=False, force_terminal=True, width=width)
        with console.capture() as captured:
            # Remarks on the whole file would be about cells that have since been corrected.
            terminal.show(console, msgspec.structs.replace(result, notes=()), everything=True)
            for remark in _remarks(result, parts):
                # Jupyter's yellow is too pale to read on its white page.
                console.print(terminal.indented(terminal.plain(remark, "bold")))
    if os.environ.get("NBGRADER_EXECUTION") == "validate" and not own_work.all_passed(result):
        raise NotPassed(captured.get())
    print(captured.get(), end="")
    with speaking(spec.catalogue):
        _draw(result)


def _draw(result: Result) -> None:
    """As images, which a notebook shows even where it is not trusted."""
    from IPython.display import display

    for name, part in result.parts.items():
        for figure in plot.figures(part):
            print(f"{name}: {figure.caption}")
            display({"image/svg+xml": figure.svg(), "text/plain": name}, raw=True)


def _is_blank(name: str) -> bool:
    """For a function that is brought from earlier work, and so has no checks."""
    function = getattr(sys.modules["__main__"], name, None)
    code = getattr(function, "__code__", None)
    return function is None or (code is not None and "NotImplementedError" in code.co_names)


def _remarks(result: Result, parts: tuple[str, ...]) -> Iterator[str]:
    """What only a notebook can get wrong: cells that were not run, and work that was not saved."""
    if any(
        part.mistake == "missing-import" or (part.status == "unattempted" and not part.mistake)
        for part in result.parts.values()
    ):
        yield _("If you have written it, run its cell. After a restart, run all the cells above.")
    if given := [f"{name} = {a.given}" for name, a in result.answers.items() if a.given]:
        yield _("The answers that were read: {answers}").format(answers="; ".join(given))
    is_last = not parts or list(_judge().spec.automatic_points())[-1] in parts
    if is_last and not os.environ.get("NBGRADER_EXECUTION"):
        yield from _unsaved()


def _unsaved() -> Iterator[str]:
    path = _FOLDER / (_LIVE.file_name or f"{_judge().spec.name}.ipynb")
    if not path.is_file():
        return
    live, saved = _result(()), own_work.judge_own(_judge(), path, suspects=False)
    differing = [
        name
        for name, part in live.parts.items()
        if name not in saved.parts
        or (part.status == "passed") != (saved.parts[name].status == "passed")
    ]
    differing += [
        name for name, answer in live.answers.items() if saved.answers.get(name) != answer
    ]
    if differing:
        yield _(
            "The saved file {file} differs from what you ran, in: {parts}. Only the file is "
            "graded. Run all the cells, save, and check again."
        ).format(file=path.name, parts=", ".join(differing))


def set_up() -> None:
    """Raises `ModuleNotFoundError` now, for a library that a later cell would fall over."""
    if os.environ.get("NBGRADER_EXECUTION") != "autograde":
        for requirement in _judge().spec.libraries.requirements:
            metadata.distribution(re.split(r"[^\w.-]", requirement)[0])


def ready(*parts: str) -> bool:
    """Whether it is safe to run these functions here. If not, it says so."""
    with speaking(_judge().spec.catalogue):
        brought = [name for name in parts if name in _judge().spec.manifest.brought]
        if blank := ", ".join(filter(_is_blank, brought)):
            text = _("Copy your {names} into its cell above. Run that cell, and then this one.")
            print(text.format(names=blank))
        found, own = _result(parts).parts, [name for name in parts if name not in brought]
        left = [part for part in own if part not in found or found[part].status != "passed"]
        if left:
            text = _("Still to do: {parts}. Run this cell again once that passes its check.")
            print(text.format(parts=", ".join(left)))
    return not (left or blank)


def show_quiz() -> None:
    """Prints the questions for the id in `quiz_answers`."""
    own_quiz.show(_judge().spec, _result((QUIZ,)))
