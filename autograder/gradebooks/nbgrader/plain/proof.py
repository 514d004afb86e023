"""Says why a source notebook does not earn its own points."""

import re
from collections.abc import Mapping, Sequence
from typing import Any

from autograder.errors import UserError
from autograder.gradebooks.nbgrader.plain import mending, outputs
from autograder.gradebooks.nbgrader.plain.options import SECTION
from autograder.reports.summary import named
from autograder.text import clipped, visible

_ADVICE = {
    r"^ModuleNotFoundError": "A library is missing. Install it where autograder is installed.",
    outputs.NETWORK.pattern: "It uses the network, which graded code cannot. "
    "Put what it downloads into the assignment's folder.",
    r"Permission denied": f"It opens a file outside its folder. To read a folder, list it in "
    f"c.{SECTION}.readable.",
    r"not permitted": "It does something that graded code cannot, such as using the network.",
    r"^FileNotFoundError": "A file is missing. It runs in a copy of its own folder, so it cannot "
    "reach others by a relative path.",
    r"^CellTimeoutError": "It ran out of time. Raise c.Execute.timeout.",
    r"^NotGraded|^MemoryError|File too large": f"It met a limit. Those are set in c.{SECTION}.",
    r"^NotImplementedError": "The source notebook lacks a solution.",
}


def require_points(notebook: Any, tests: Mapping[str, float], where: str, prefix: str) -> None:
    """Raises unless each of the `tests` has all of its points, in a notebook that has been run."""
    places = {mending.name_of(cell): index for index, cell in enumerate(notebook.cells)}
    failed = [
        name
        for name, points in tests.items()
        if name not in places or outputs.score(notebook.cells[places[name]]) != points
    ]
    if not failed:
        return
    lines = [f"{where} does not earn its own points in: {named(failed)}."]
    if (index := places.get(failed[0])) is None:
        lines.append(f"It has no cell {failed[0]}. Run `nbgrader generate_assignment` again.")
    else:
        # The first error is the likeliest cause, though a notebook may show one on purpose.
        earlier = [n for n, cell in enumerate(notebook.cells[:index]) if outputs.errors(cell)]
        for each in (*earlier[:1], *earlier[1:][-1:], index):
            lines += _about(notebook.cells[each], each)
    pattern = f"{prefix}/{failed[0] if len(failed) == 1 else '*'}"
    raise UserError(refusal(list(dict.fromkeys(lines)), pattern))


def _about(cell: Any, index: int) -> list[str]:
    printed = [each.text for each in cell.outputs if each.get("name") == "stderr"]
    if errors := outputs.errors(cell):
        error = errors[-1]
    elif printed:
        error = f"nbgrader gives 0 for this text on stderr: {printed[0]}"
    else:
        error = "its result is a number other than its points"
    advice = [text for pattern, text in _ADVICE.items() if re.search(pattern, error)]
    line = visible(clipped(" ".join(error.split()), 300))
    return [f"  Cell {index + 1}: {line}", *(f"    {text}" for text in advice[:1])]


def refusal(lines: Sequence[str], pattern: str) -> str:
    """Ends the message with how to grade regardless."""
    escape = f"c.{SECTION}.may_fail = [{pattern!r}]"
    last = f"Nobody was graded. If this is as it should be, add to nbgrader_config.py: {escape}"
    return "\n".join([*lines, last])
