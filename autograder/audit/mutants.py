"""Small changes to the reference. The checks should notice them."""

import ast
from dataclasses import dataclass

from autograder.course.samples import Composer
from autograder.edits.edit import Size, applied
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


def mutants(composer: Composer, brought: tuple[str, ...]) -> list[Mutant]:
    """One for each operator, number or function that could be mistaken for another."""
    cells = composer.cells()
    found = {}
    for index, cell in enumerate(cells):
        # No check looks at the quiz key, nor at a function that students bring.
        if {QUIZ, *brought} & set(parts := tuple(composer.defines(cell))):
            continue
        tree = ast.parse(cell)
        original = ast.unparse(tree).splitlines()
        for edit in (e for e in edits_of(tree, (), uses_arrays=True) if e.size == Size.SYMBOL):
            with applied([edit]):
                changed = ast.unparse(tree)
            label = " ".join(line.strip() for line in changed.splitlines() if line not in original)
            sources = composer.sources([*cells[:index], changed, *cells[index + 1 :]])
            found[changed] = Mutant(label, sources, parts)
    return list(found.values())
