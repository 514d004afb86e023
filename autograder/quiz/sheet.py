"""A question as lines of text, for a stub's comments and for a terminal."""

import re
import textwrap
from itertools import pairwise

from autograder.language import _, is_wide, line_breaks
from autograder.quiz.answers import letters
from autograder.spec.manifest import Question


def lines(question: Question, width: int) -> list[str]:
    """The text, wrapped to `width` columns, and then a line for each choice."""
    kinds = {"single": "", "multiple": _("(Select all that apply.)"), "numeric": _("(A number.)")}
    practice = "" if question.graded else _("Practice, not graded.")
    text = " ".join(filter(None, [practice, _(question.text), kinds[question.kind]]))
    choices = zip(letters(question), question.choices, strict=True)
    listed = [f"  {letter}) {' '.join(_(choice).splitlines())}" for letter, choice in choices]
    return _wrapped(text, width) + listed


def _wrapped(text: str, width: int) -> list[str]:
    if not any(map(is_wide, text)):
        return textwrap.wrap(text, width)
    text = re.sub(r"(?<=[。？）】]) (?=[^ -~])", "", " ".join(text.split()))
    cuts = [0, *line_breaks(text, width), len(text)]
    return [text[start:end].rstrip() for start, end in pairwise(cuts)]
