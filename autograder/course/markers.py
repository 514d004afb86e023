"""The solution markers, and what a student gets in place of the lines between them."""

import ast
import re
import textwrap
from collections.abc import Collection
from contextlib import suppress

from autograder.language import _
from autograder.loading.names import effects

_MARKER = re.compile(r"\b(BEGIN|END)[ _-]+SOLUTION\b|#[ \t]*(?i:(BEGIN|END)[ _-]+SOLUTION)\b")
# In Markdown, jupytext has taken a "#" off each line, and a marker may be an HTML comment.
_REGION = re.compile(
    r"^([ \t]*)[ \t#=<!-]*BEGIN[ _-]+SOLUTION[ \t#=>-]*\n"
    r"(.*?)^[ \t#=<!-]*END[ _-]+SOLUTION[ \t#=>-]*$",
    re.M | re.S | re.I,
)


def are_paired(source: str) -> bool:
    """Whether each marker has a line to itself, and its partner."""
    inside = (region[2] for region in _REGION.finditer(source))
    return not any(map(_MARKER.search, [_REGION.sub("", source), *inside]))


def without_answers(markdown: str) -> str:
    """The text without its marked regions."""
    return _REGION.sub("", markdown).strip() if _REGION.search(markdown) else markdown


def stubbed(
    code: str,
    variables: Collection[str] = (),
    ending: str = "raise NotImplementedError",
    comment: bool = True,
) -> str:
    """The code with a placeholder for each region. A graded variable is set to None."""

    def placeholder(region: re.Match[str]) -> str:
        lines = [f"# {_('YOUR CODE HERE')}"] * comment
        bound: set[str] = set()
        with suppress(SyntaxError):
            bound = set() if region[1] else effects(ast.parse(region[2]).body).binds
        lines += [f"{name} = None" for name in variables if name in bound] or [ending]
        return textwrap.indent("\n".join(lines), region[1])

    return _REGION.sub(placeholder, code)


def is_blanked(node: ast.stmt) -> bool:
    """Whether a definition in a stub has a placeholder in it."""
    text = ast.unparse(node)
    return "raise NotImplementedError" in text or text.endswith(" = None")
