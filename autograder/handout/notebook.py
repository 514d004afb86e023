"""`check` and `ready`, for a notebook. They judge the cells that were run, in a child process."""

import atexit
import functools
import os
import sys
from pathlib import Path
from typing import Any

import msgspec
from rich.console import Console

from autograder.evaluation.judge import Judge
from autograder.handout import own_quiz, own_work
from autograder.handout.home import open_handout
from autograder.language import _, speaking
from autograder.reports import terminal
from autograder.results.model import Result
from autograder.sources import Cell, Source
from autograder.spec.manifest import QUIZ

_FOLDER = Path.cwd()


class NotPassed(Exception):
    """nbgrader counts a test cell as failed only if it raises."""

    def _render_traceback_(self) -> list[str]:
        return [str(self)]


@functools.cache
def _judge() -> Judge:
    judge = open_handout(_FOLDER)
    atexit.register(judge.sandbox.close)
    return judge


def _result(parts: tuple[str, ...]) -> Result:
    from IPython.core.getipython import get_ipython

    shell: Any = get_ipython()
    # Numbered as at the left of each cell. A cell that was run again counts where it ran last.
    latest = {text: number for number, text in enumerate(shell.history_manager.input_hist_raw)}
    cells = sorted(
        (Cell(number, text) for text, number in latest.items()), key=lambda c: c.number or 0
    )
    sources = own_work.with_siblings([Source(_("this notebook"), tuple(cells))], _FOLDER)
    try:
        return _judge().result("notebook", sources, only=parts)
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
        result = _result(parts)
        # `nbgrader validate` cuts off longer lines.
        width = 83 if os.environ.get("NBGRADER_EXECUTION") == "validate" else 100
        console = Console(force_jupyter=False, force_terminal=True, width=width)
        with console.capture() as captured:
            # Remarks on the whole file would be about cells that have since been corrected.
            terminal.show(console, msgspec.structs.replace(result, notes=()), everything=True)
    if os.environ.get("NBGRADER_EXECUTION") == "validate" and not own_work.all_passed(result):
        raise NotPassed(captured.get())
    print(captured.get(), end="")


def _is_blank(name: str) -> bool:
    """For a function that is brought from earlier work, and so has no checks."""
    function = getattr(sys.modules["__main__"], name, None)
    code = getattr(function, "__code__", None)
    return function is None or (code is not None and "NotImplementedError" in code.co_names)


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
