"""Finds written answers. A handout puts each between two marks, which outlive any editor."""

import re
from collections.abc import Iterable

from autograder.language import N_
from autograder.text import clipped

BEGIN, END = "BEGIN ANSWER", "END ANSWER"
PLACEHOLDER = N_("YOUR ANSWER HERE")
_MOST_ANSWERS = 50
_LONGEST_ANSWER = 30_000
# In a notebook, each mark is an HTML comment.
_MARK = re.compile(rf"(?:<!-- )?(?:{BEGIN} (?P<name>written-[0-9]{{1,3}})\b|{END})(?: -->)?")
_PASTED_IMAGE = re.compile(r"data:image/[a-z+]{1,10};base64,[A-Za-z0-9+/=]*")
# What exporting a notebook as a script puts between its cells.
_CELL_BORDER = re.compile(r"# (?:%%.*|In\[[ 0-9]*\]:)")


def answers(texts: Iterable[str]) -> tuple[tuple[str, str], ...]:
    """Gives each answer's name and text. `texts` are a file's cells, of every type, in order."""
    # The text before the first mark, and then each mark's name with the text after it.
    pieces = _MARK.split("\n\n".join(texts), maxsplit=2 * _MOST_ANSWERS)
    found = zip(pieces[1::2], pieces[2::2], strict=True)
    return tuple((name, _tidy(text)) for name, text in found if name)


def _tidy(text: str) -> str:
    text = clipped(_PASTED_IMAGE.sub("image", text), _LONGEST_ANSWER)
    lines = [line.rstrip() for line in text.splitlines() if not _CELL_BORDER.fullmatch(line)]
    # In an exported notebook every line of text is a comment, and so is the line of the end mark.
    if lines and lines[-1] == "#":
        lines = [line.removeprefix("#").removeprefix(" ") for line in lines]
    return "\n".join(lines).strip()
