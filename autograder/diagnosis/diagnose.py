"""Names the mistake behind a failure, by rule, by signature or by experiment. It never guesses."""

import itertools
import math
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from autograder.checks.caller import Step
from autograder.checks.declare import Check
from autograder.checks.failure import CheckFailed
from autograder.diagnosis import general_mistakes as general
from autograder.diagnosis import other_shapes, probes
from autograder.diagnosis.general_mistakes import Named, named
from autograder.diagnosis.signatures import Catalogue, View, alike, same
from autograder.language import joined, phrase
from autograder.loading.survey import Definition, Raised
from autograder.results.model import Curve
from autograder.sandbox import wire
from autograder.sandbox.session import Session, Stop
from autograder.spec.compiled import PublicSpec
from autograder.storage import digest

_MAX_PERMUTED = 5
_MAX_CURVE_POINTS = 60

# From a call's target and arguments to others.
Change = Callable[[Any, list[Any]], tuple[Any, list[Any]]]


@dataclass(frozen=True)
class Diagnosis:
    """What is known of why a part failed."""

    named: Named | None = None
    # Equal for unrecognised failures that behave alike.
    behaviour: str = ""
    curve: Curve | None = None


class Diagnostician:
    """Tries failing code on the probes, and compares what it does with the known mistakes."""

    def __init__(self, spec: PublicSpec, checks: Sequence[Check]) -> None:
        self._spec, self._checks = spec, {check.name: check for check in checks}
        self._catalogues = {
            name: Catalogue.of(spec.manifest, name, found)
            for name, found in spec.probes.items()
            if all(check in self._checks for check, _ in found.examples)
        }
        parameters = {p for names in spec.parameters.values() for p in names}
        self._never_global = {n.casefold() for n in (*parameters, *spec.manifest.never_global)}
        self._changed: dict[tuple[str, object], list[bytes]] = {}

    def _known(self, mistake: str) -> Named | None:
        if hint := self._spec.hints.get(mistake):
            return Named(mistake, hint.title, hint.text)
        return named(mistake) if general.needs_no_details(mistake) else None

    def reads_data(self, definition: Definition) -> bool:
        """Whether it takes from the top level what it should take from its arguments."""
        return general.from_globals(definition, self._never_global, None) is not None

    def diagnose(
        self, session: Session, check: Check, failed: CheckFailed, steps: Sequence[Step]
    ) -> Diagnosis:
        """Names the mistake behind a failed check, or else says how the failure behaves."""
        name = check.terms.part
        if check.terms.mistake:
            diagnosis = Diagnosis(self._known(check.terms.mistake))
        elif name in session.survey.definitions:
            diagnosis = self._of_definition(session, name, failed, steps)
        else:
            diagnosis = Diagnosis(self._known(failed.mistake) if failed.mistake else None)
        if diagnosis.named or diagnosis.behaviour:
            return diagnosis
        kind = failed.raised.type if failed.raised else "wrong"
        return replace(diagnosis, behaviour=digest(check.name, kind)[:12])

    def _of_definition(
        self, session: Session, name: str, failed: CheckFailed, steps: Sequence[Step]
    ) -> Diagnosis:
        definition, raised = session.definition(name, name), failed.raised
        # A variable is meant to read the top level, and a class's methods have other parameters.
        is_function = name in self._spec.manifest.functions
        never_global = self._never_global if is_function else ()
        parameters = ", ".join(self._spec.parameters[name]) if is_function else None
        if raised and (found := general.from_exception(raised, parameters, never_global)):
            return Diagnosis(found)
        if failed.mistake:
            return Diagnosis(self._known(failed.mistake))
        diagnosis = Diagnosis(general.from_globals(definition, never_global, raised))
        if not diagnosis.named and name in self._catalogues:
            with suppress(Stop, wire.WireError):
                diagnosis = self._by_behaviour(session, name, steps)
        if diagnosis.named:
            return diagnosis
        if raised:
            return replace(diagnosis, named=general.from_conversion(raised))
        return replace(diagnosis, named=general.from_unused_parameter(definition))

    def _by_behaviour(self, session: Session, name: str, steps: Sequence[Step]) -> Diagnosis:
        catalogue = self._catalogues[name]
        views = catalogue.views(probes.outcomes(session, self._spec, self._checks, name))
        lone_calls = bool(catalogue.probes.calls)
        mistake = catalogue.recognise(views)
        if lone_calls and self._keeps_state(session, name, views, steps):
            return Diagnosis(named("keeps-state"))
        wrong = catalogue.first_wrong(views)
        if wrong == catalogue.results:
            return Diagnosis()
        if lone_calls and self._in_another_order(session, name, wrong):
            parameters = ", ".join(self._spec.parameters[name])
            return Diagnosis(named("argument-order", parameters=parameters))
        found = self._known(mistake) if mistake else None
        if catalogue.returns and (shapes := self._for_other_shapes(session, name, wrong)):
            both = found and replace(found, hint=joined(" ", phrase(found.hint), shapes.hint))
            found = both or shapes
        behaviour = "" if found else catalogue.behaviour(views)
        return Diagnosis(found, behaviour, _curve(catalogue, views))

    def _keeps_state(
        self, session: Session, name: str, views: list[View], steps: Sequence[Step]
    ) -> bool:
        """Whether the probes come out otherwise backwards, or the failing call when it is first."""
        catalogue = self._catalogues[name]
        requests, seen = list(catalogue.probes.calls), list(views)
        if steps and probes.is_lone_call(steps[-1].request, name):
            requests.append(steps[-1].request)
            seen += catalogue.views([steps[-1].outcome])
        again = catalogue.views(session.run_all(name, requests[::-1], fresh=True))
        return not all(map(alike, seen, reversed(again)))

    def _cured_by(
        self, session: Session, name: str, wrong: int, changes: dict[Any, Change]
    ) -> Any | None:
        """Which change to every call, if any, puts result number `wrong` right."""
        catalogue = self._catalogues[name]
        changed = {key: self._probes_after(name, key, change) for key, change in changes.items()}
        # Most changes fail at once, so one call of each comes before all of any.
        firsts = session.run_all(name, [calls[0] for calls in changed.values()])
        for (key, calls), first in zip(changed.items(), catalogue.views(firsts), strict=True):
            if catalogue.first_wrong([first]) > wrong:
                views = catalogue.views(session.run_all(name, calls))
                if catalogue.first_wrong(views) > wrong:
                    return key
        return None

    def _probes_after(self, name: str, key: object, change: Change) -> list[bytes]:
        if (name, key) not in self._changed:
            calls = map(wire.read_request, self._catalogues[name].probes.calls)
            self._changed[name, key] = [
                wire.request(target, "call", args, call.kwargs, form=call.form)
                for call in calls
                for target, args in [change(call.target, call.args)]
            ]
        return self._changed[name, key]

    def _in_another_order(self, session: Session, name: str, wrong: int) -> bool:
        ours = [parameter.casefold() for parameter in self._spec.parameters[name]]
        theirs = [parameter.casefold() for parameter in session.definition(name, name).parameters]
        if theirs[: len(ours)] == ours or len(ours) > _MAX_PERMUTED:
            return False
        # A parameter that keeps both its name and its place has not moved.
        fixed = [i for i, parameter in enumerate(theirs[: len(ours)]) if parameter == ours[i]]
        orders = list(itertools.permutations(range(len(ours))))[1:]
        changes = {o: _reordering(o) for o in orders if all(o[i] == i for i in fixed)}
        return self._cured_by(session, name, wrong, changes) is not None

    def _for_other_shapes(self, session: Session, name: str, wrong: int) -> Named | None:
        changes = {words: _reshaping(reshape) for words, reshape in other_shapes.SHAPES.items()}
        cure = self._cured_by(session, name, wrong, changes)
        return None if cure is None else named("other-shapes", shapes=phrase(cure))

    def misnamed(self, session: Session, name: str) -> Named | None:
        """Whether another of the student's functions does this one's work."""
        if name not in self._catalogues or not self._catalogues[name].probes.calls:
            return None
        arity, last = len(self._spec.parameters[name]), self._catalogues[name].results - 1
        others = [other for other, count in session.survey.others.items() if count == arity]
        with suppress(Stop, wire.WireError):
            changes = {other: _renaming(other) for other in others}
            if other := self._cured_by(session, name, last, changes):
                return named("wrong-name", other=other, name=name)
        return None


def _reordering(order: tuple[int, ...]) -> Change:
    return lambda target, args: (target, [args[i] for i in order if i < len(args)])


def _reshaping(reshape: Callable[[list[Any]], list[Any]]) -> Change:
    return lambda target, args: (target, reshape(args))


def _renaming(name: str) -> Change:
    return lambda target, args: (name, args)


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
        float(f"{value:.9g}") if math.isfinite(value) and abs(value) < 1e300 else None
        for value in values.real[:_MAX_CURVE_POINTS]
    )
