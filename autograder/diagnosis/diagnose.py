"""Names the mistake behind a failure, by rule, by signature or by experiment. It never guesses."""

import itertools
import math
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from autograder.checks.compare import CheckFailed
from autograder.diagnosis import general_mistakes as general
from autograder.diagnosis.general_mistakes import Named, named
from autograder.diagnosis.signatures import Catalogue, View, same
from autograder.language import N_, _
from autograder.results.model import Curve
from autograder.sandbox import wire
from autograder.sandbox.session import Session, Stop
from autograder.sandbox.wire import Call, Dress, Raised
from autograder.spec.compiled import PublicSpec

_SHAPES: dict[Dress, str] = {
    "columns": N_("column vectors"),
    "matrix_columns": N_("np.matrix columns"),
    "matrix_row": N_("np.matrix rows and columns"),
}
_MAX_PERMUTED = 5
_MAX_CURVE_POINTS = 60


@dataclass(frozen=True)
class Diagnosis:
    named: Named | None = None
    behaviour: str = ""
    curve: Curve | None = None


class Diagnostician:
    def __init__(self, spec: PublicSpec) -> None:
        self._spec = spec
        self._catalogues = {
            name: Catalogue(spec.manifest.functions[name].returns, probes)
            for name, probes in spec.probes.items()
        }
        parameters = {p for names in spec.parameters.values() for p in names}
        self._never_global = {
            name.casefold() for name in (*parameters, *spec.manifest.never_global)
        }

    def known(self, mistake: str) -> Named:
        if mistake not in self._spec.hints:
            return named(mistake)
        hint = self._spec.hints[mistake]
        return Named(mistake, _(hint.title), _(hint.text))

    def diagnose(self, session: Session, function: str, miss: CheckFailed) -> Diagnosis:
        parameters = ", ".join(self._spec.parameters[function])
        definition = session.survey.definitions[function]
        if miss.raised and (
            found := general.from_exception(miss.raised, parameters, self._never_global)
        ):
            return Diagnosis(found)
        if miss.mistake:
            return Diagnosis(self.known(miss.mistake))
        found = general.from_globals(definition, self._never_global, miss.raised)
        diagnosis = Diagnosis(found)
        if not found and function in self._catalogues:
            with suppress(Stop, wire.WireError):
                diagnosis = self._by_behaviour(session, function, miss)
        if diagnosis.named:
            return diagnosis
        if miss.raised:
            return replace(diagnosis, named=general.from_conversion(miss.raised))
        return replace(diagnosis, named=general.from_unused_parameter(definition))

    def _by_behaviour(self, session: Session, function: str, miss: CheckFailed) -> Diagnosis:
        catalogue = self._catalogues[function]
        calls = catalogue.probes.calls
        views = catalogue.views(session.run(function, calls, fresh=True))
        backwards = catalogue.views(session.run(function, calls[::-1], fresh=True))[::-1]
        if not all(map(_alike, views, backwards)) or self._depends_on_history(
            session, function, miss
        ):
            return Diagnosis(named("keeps-state"))
        wrong = catalogue.first_wrong(views)
        if wrong == len(catalogue.returns):
            return Diagnosis()
        if self._in_another_order(session, function, wrong):
            parameters = ", ".join(self._spec.parameters[function])
            return Diagnosis(named("argument-order", parameters=parameters))
        mistake = catalogue.recognise(views)
        found = self.known(mistake) if mistake else None
        if shapes := self._for_other_shapes(session, function, wrong):
            both = found and replace(found, hint=f"{found.hint} {shapes.hint}")
            found = both or shapes
        return Diagnosis(
            found, "" if found else catalogue.behaviour(views), _curve(catalogue, views)
        )

    def _depends_on_history(self, session: Session, function: str, miss: CheckFailed) -> bool:
        """Whether the failing call comes out otherwise when it is the first."""
        if not miss.call or wire.decode(miss.call, Call).name != function:
            return False
        later = session.run(function, [miss.call])
        first = session.run(function, [miss.call], fresh=True)
        return not _alike(*self._catalogues[function].views(later + first))

    def _cured_by(
        self, session: Session, function: str, wrong: int, changes: list[Callable[[Call], Call]]
    ) -> int | None:
        """Which change to every call, if any, puts result number `wrong` right."""
        catalogue = self._catalogues[function]
        probes = [wire.decode(call, Call) for call in catalogue.probes.calls]
        for index, change in enumerate(changes):
            # Most changes fail at once, so one call comes before all of them.
            for some in (probes[:1], probes):
                calls = [change(probe) for probe in some]
                outcomes = session.run(calls[0].name, [wire.encode(call) for call in calls])
                if catalogue.first_wrong(catalogue.views(outcomes)) <= wrong:
                    break
            else:
                return index
        return None

    def _in_another_order(self, session: Session, function: str, wrong: int) -> bool:
        ours = [name.casefold() for name in self._spec.parameters[function]]
        theirs = [name.casefold() for name in session.survey.definitions[function].parameters]
        if theirs[: len(ours)] == ours or len(ours) > _MAX_PERMUTED:
            return False
        # A parameter that keeps both its name and its place has not moved.
        fixed = [i for i, name in enumerate(theirs[: len(ours)]) if name == ours[i]]
        orders = list(itertools.permutations(range(len(ours))))[1:]
        changes = [_reordering(order) for order in orders if all(order[i] == i for i in fixed)]
        return self._cured_by(session, function, wrong, changes) is not None

    def _for_other_shapes(self, session: Session, function: str, wrong: int) -> Named | None:
        cure = self._cured_by(session, function, wrong, [_dressing(dress) for dress in _SHAPES])
        return None if cure is None else named("other-shapes", shapes=_([*_SHAPES.values()][cure]))

    def misnamed(self, session: Session, function: str) -> Named | None:
        """Whether another of the student's functions does this one's work."""
        arity = len(self._spec.parameters[function])
        others = [name for name, count in session.survey.others.items() if count == arity]
        if function not in self._catalogues or session.stops:
            return None
        with suppress(Stop, wire.WireError):
            cure = self._cured_by(session, function, 0, [_renaming(name) for name in others])
            if cure is not None:
                return named("wrong-name", other=others[cure], name=function)
        return None


def _reordering(order: tuple[int, ...]) -> Callable[[Call], Call]:
    return lambda call: Call(
        call.name, [a[i] for a in [call.args or []] for i in order if i < len(a)]
    )


def _dressing(dress: Dress) -> Callable[[Call], Call]:
    return lambda call: Call(call.name, call.args, dress)


def _renaming(name: str) -> Callable[[Call], Call]:
    return lambda call: Call(name, call.args)


def _alike(first: View, second: View) -> bool:
    if isinstance(first, Raised) or isinstance(second, Raised):
        return isinstance(first, Raised) and isinstance(second, Raised)
    return all(same(first, second, result) for result in range(len(first)))


def _curve(catalogue: Catalogue, views: list[View]) -> Curve | None:
    """The longest series among the probes, if the student's differs from every right one."""
    for result, (name, kind) in enumerate(catalogue.returns.items()):
        if kind != "curve":
            continue
        expected = [_series(view, result) for view in catalogue.right[0]]
        index = max(range(len(expected)), key=lambda i: len(expected[i]))
        got = _series(views[index], result)
        if len(got) > 1 and not any(same(views[index], r[index], result) for r in catalogue.right):
            return Curve(name, got, expected[index])
    return None


def _series(view: View, result: int) -> tuple[float | None, ...]:
    values: Any = None if isinstance(view, Raised) else view[result]
    if not isinstance(values, np.ndarray) or values.ndim != 1:
        return ()
    return tuple(
        float(f"{value:.5g}") if math.isfinite(value) and abs(value) < 1e300 else None
        for value in values[:_MAX_CURVE_POINTS]
    )
