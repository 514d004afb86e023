"""Small changes to the reference. The checks should notice them."""

import ast
from dataclasses import dataclass

from autograder.course.samples import Composer
from autograder.edits.edit import Edit, Size, applied
from autograder.edits.listing import edits_of
from autograder.sources import Source
from autograder.spec.manifest import QUIZ


@dataclass(frozen=True)
class Mutant:
    """The reference with one small change."""

    # The changed line.
    label: str
    sources: tuple[Source, ...]
    # The graded functions that were changed.
    parts: tuple[str, ...] = ()


def _is_mutation(edit: Edit) -> bool:
    """Another function, such as another logarithm, is too often as right as the first."""
    renames = any(isinstance(new, ast.Name | ast.Attribute) for _, new in edit.changes)
    return edit.size == Size.SYMBOL and (edit.kind == "sign" or not renames)


def mutants(composer: Composer, brought: tuple[str, ...]) -> list[Mutant]:
    """One for each operator or number that could be mistaken for another."""
    cells = composer.cells()
    found = {}
    for index, cell in enumerate(cells):
        # No check looks at the quiz key, nor at a function that students bring.
        if {QUIZ, *brought} & set(parts := tuple(composer.defines(cell))):
            continue
        tree = ast.parse(cell)
        original = ast.unparse(tree).splitlines()
        for edit in filter(_is_mutation, edits_of(tree, (), uses_arrays=True)):
            with applied([edit]):
                changed = ast.unparse(tree)
            label = " ".join(line.strip() for line in changed.splitlines() if line not in original)
            sources = composer.sources([*cells[:index], changed, *cells[index + 1 :]])
            found[changed] = Mutant(label, sources, parts)
    return list(found.values())
