"""Tells mistakes apart by what they return on the probes."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cache, cached_property, partial
from typing import Any

import numpy as np

from autograder.checks.compare import agrees, numbers
from autograder.checks.proxies import split
from autograder.sandbox import wire
from autograder.sandbox.values import Opaque
from autograder.sandbox.wire import Outcome, Raised
from autograder.spec.compiled import Probes
from autograder.spec.manifest import ReturnKind
from autograder.storage import digest

_MISSING, _SURPLUS = Opaque("missing"), Opaque("surplus")
# With this many equal wrong values, it is the same mistake even if some calls raise.
_CONVINCING = 3

# One probe's outcome: a value for each declared result, or the exception.
View = list[Any] | Raised


def view(returns: dict[str, ReturnKind], encoded: bytes) -> View:
    outcome = wire.decode(encoded, Outcome)
    if outcome.raised:
        return outcome.raised
    values = split(returns, outcome.value)
    if len(values) > len(returns):
        values = [*values[: len(returns) - 1], _SURPLUS]
    values = [value if (array := numbers(value)) is None else array for value in values]
    return values + [_MISSING] * (len(returns) - len(values))


def same(first: View, second: View, result: int) -> bool:
    if isinstance(first, Raised) or isinstance(second, Raised):
        return False
    return agrees(first[result], second[result], scale=100.0)


@dataclass
class Catalogue:
    """One function's right and wrong behaviours."""

    returns: dict[str, ReturnKind]
    probes: Probes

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
        for result in range(len(self.returns)):
            candidates = [
                right
                for right in candidates
                if all(same(v, r, result) for v, r in zip(views, right, strict=False))
            ]
            if not candidates:
                return result
        return len(self.returns)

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
        result = min(self.first_wrong(views), len(self.returns) - 1)
        return digest(*(_rough(v.type if isinstance(v, Raised) else v[result]) for v in views))[:12]


def _rough(value: Any) -> str:
    if isinstance(value, np.ndarray):
        return " ".join(f"{number:.4g}" for number in value.flat[:8].round(8) + 0.0)
    return repr(value)[:100]
