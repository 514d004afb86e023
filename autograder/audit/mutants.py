"""Small changes to the reference, made by Cosmic Ray's operators. The checks should notice them."""

import difflib
import itertools
from dataclasses import dataclass

from autograder.course.samples import Composer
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
    """One for each place at which an operator applies."""
    from cosmic_ray.mutating import mutate_code
    from cosmic_ray.plugins import get_operator, operator_names

    kinds = [get_operator(name) for name in sorted(operator_names())]
    operators = [kind() for kind in kinds if not kind.arguments()]
    cells = composer.cells()
    found = {}
    for index, cell in enumerate(cells):
        # No check looks at the quiz key, nor at a function that students bring.
        if {QUIZ, *brought} & set(parts := tuple(composer.defines(cell))):
            continue
        for operator in operators:
            for occurrence in itertools.count():
                if (changed := mutate_code(cell, operator, occurrence)) is None:
                    break
                lines = difflib.ndiff(cell.splitlines(), changed.splitlines())
                label = " ".join(line[2:].strip() for line in lines if line.startswith("+ "))
                sources = composer.sources([*cells[:index], changed, *cells[index + 1 :]])
                found[changed] = Mutant(label, sources, parts)
    return list(found.values())
