"""Tells mistakes apart by what they return on the probes."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cache, cached_property, partial
from typing import Any

import numpy as np

from autograder.checks.compare import agrees
from autograder.checks.numeric import numbers
from autograder.checks.returns import Returns, as_data, split
from autograder.loading.survey import Raised
from autograder.sandbox import wire
from autograder.spec.compiled import Probes
from autograder.spec.manifest import Manifest
from autograder.storage import digest
from autograder.values.display import shown

_MISSING, _SURPLUS = "<missing>", "<surplus>"
# With this many equal wrong values, it is the same mistake even if some calls raise.
_CONVINCING = 3

# One probe's outcome: a value for each declared result, or the exception.
View = list[Any] | Raised


def view(returns: Returns, encoded: bytes) -> View:
    """An outcome in the form in which it is compared. All objects look alike in it."""
    outcome = wire.outcome(encoded, lambda stand_in: "<object>")
    if outcome.raised:
        return outcome.raised
    if not returns:
        return [[outcome.value, outcome.uncarried]]
    values = split(returns, outcome.value)
    if len(values) > len(returns):
        values = [*values[: len(returns) - 1], _SURPLUS]
    values = [as_data(value) if (array := numbers(value)) is None else array for value in values]
    return values + [_MISSING] * (len(returns) - len(values))


def same(first: View, second: View, result: int) -> bool:
    """Whether both return, and agree in that result."""
    if isinstance(first, Raised) or isinstance(second, Raised):
        return False
    # The floor is that of the largest number, since nobody has told us the scale of the inputs.
    ours = second[result]
    largest = abs(ours[np.isfinite(ours)]).max(initial=0) if isinstance(ours, np.ndarray) else 0
    return agrees(first[result], ours, atol=1e-9 + 1e-7 * largest)


def alike(first: View, second: View) -> bool:
    """Whether both raise, or agree in every result."""
    if isinstance(first, Raised) or isinstance(second, Raised):
        return isinstance(first, Raised) and isinstance(second, Raised)
    return all(same(first, second, result) for result in range(len(first)))


@dataclass
class Catalogue:
    """One function's right and wrong behaviours."""

    returns: Returns
    probes: Probes

    @classmethod
    def of(cls, manifest: Manifest, name: str, probes: Probes) -> "Catalogue":
        """The outcome of a whole example is compared as it is."""
        return cls(manifest.returns(name) if probes.calls else {}, probes)

    @property
    def results(self) -> int:
        """How many results are compared."""
        return len(self.returns) or 1

    def views(self, outcomes: Sequence[bytes]) -> list[View]:
        return [view(self.returns, outcome) for outcome in outcomes]

    @cached_property
    def right(self) -> list[list[View]]:
        return [self.views(outcomes) for outcomes in self.probes.right]

    @cached_property
    def _known(self) -> Callable[[bytes], View]:
        return cache(partial(view, self.returns))

    def first_wrong(self, views: Sequence[View]) -> int:
        """The first result that no convention explains; past the last, if all are right."""
        candidates = self.right
        for result in range(self.results):
            candidates = [
                right
                for right in candidates
                if all(same(v, r, result) for v, r in zip(views, right, strict=False))
            ]
            if not candidates:
                return result
        return self.results

    def recognise(self, views: list[View]) -> str | None:
        """The known mistake that behaves like this, if exactly one does."""
        result = self.first_wrong(views)
        fits: dict[str, int] = {}
        for signature in self.probes.wrong:
            if signature.first_wrong == result:
                fit = self._fit(views, signature.outcomes, result)
                fits[signature.mistake] = max(fit, fits.get(signature.mistake, 0))
        best = [name for name, fit in fits.items() if fit and fit == max(fits.values())]
        return best[0] if len(best) == 1 else None

    def _fit(self, views: list[View], outcomes: Sequence[bytes | None], result: int) -> int:
        """2 for the same behaviour, 1 for the same wherever both return, 0 for another."""
        wrong_alike = right_alike = only_student_raised = 0
        same_types = same_texts = True
        for index, (theirs, outcome) in enumerate(zip(views, outcomes, strict=True)):
            if outcome is None:
                continue
            known = self._known(outcome)
            if isinstance(theirs, Raised) and isinstance(known, Raised):
                same_types &= theirs.type == known.type
                same_texts &= sorted(theirs.text.split()) == sorted(known.text.split())
            elif isinstance(theirs, Raised):
                only_student_raised += 1
            elif not same(theirs, known, result):
                return 0
            elif any(same(theirs, right[index], result) for right in self.right):
                right_alike += 1
            else:
                wrong_alike += 1
        if only_student_raised:
            return int(wrong_alike >= _CONVINCING)
        # Any code may raise. Without a wrong value in common, the errors must be alike too.
        return 2 * bool(wrong_alike or (same_types and (right_alike or same_texts)))

    def behaviour(self, views: list[View]) -> str:
        """A short text that is equal for failures that behave alike."""
        result = min(self.first_wrong(views), self.results - 1)
        return digest(*(_rough(v.type if isinstance(v, Raised) else v[result]) for v in views))[:12]


def _rough(value: Any) -> str:
    if isinstance(value, np.ndarray):
        return " ".join(f"{number:.4g}" for number in value.real.flat[:8].round(8) + 0.0)
    return shown(value)[:100]
