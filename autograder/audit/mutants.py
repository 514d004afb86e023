"""Small changes to the reference, made by Cosmic Ray's operators. The checks should notice them."""

import difflib
import itertools
from dataclasses import dataclass

from autograder.course.prepare import Prepared
from autograder.course.samples import Composer
from autograder.diagnosis.signatures import same, view
from autograder.sandbox.wire import Raised
from autograder.sources import Source
from autograder.spec.manifest import QUIZ


@dataclass(frozen=True)
class Mutant:
    # The changed line.
    label: str
    sources: tuple[Source, ...]
    # The graded functions that were changed.
    parts: tuple[str, ...] = ()


def mutants(composer: Composer) -> list[Mutant]:
    from cosmic_ray.mutating import mutate_code
    from cosmic_ray.plugins import get_operator, operator_names

    kinds = [get_operator(name) for name in sorted(operator_names())]
    operators = [kind() for kind in kinds if not kind.arguments()]
    cells = composer.cells()
    found = {}
    for index, cell in enumerate(cells):
        if QUIZ in (parts := tuple(composer.defines(cell))):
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


def changes_a_result(prepared: Prepared, composer: Composer, mutant: Mutant) -> bool:
    """Whether, on any scored call, it returns what neither the reference nor a convention does."""
    spec, assignment = prepared.spec, prepared.assignment
    mutated = composer.loaded(mutant.sources, spec.manifest.spellings())
    forms = [form for sample in assignment.conventions for form in sample.forms]
    right = [composer.trusted(form) for form in ("", *forms)]
    calls = {
        call
        for check in prepared.checks
        if check.terms.tier == "core"
        for recording in (spec.practice, prepared.secrets.grading)
        for example in recording[check.name]
        for call in example.calls
    }
    for function, call in calls:
        returns = spec.manifest.functions[function].returns
        got, *allowed = (
            view(returns, solution.run(function, [call])[0])
            for solution in (mutated, *right)
            if function in solution.survey.definitions
        )
        results = range(len(returns))
        if isinstance(got, Raised) or not any(
            all(same(got, a, r) for r in results) for a in allowed
        ):
            return True
    return False
