"""Names the mistake behind a failure, by rule, by signature or by experiment. It never guesses."""

import math
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from difflib import get_close_matches
from functools import partial
from typing import Any

import numpy as np

from autograder.checks.caller import Step
from autograder.checks.declare import Check
from autograder.checks.failure import CheckFailed
from autograder.diagnosis import general_mistakes as general
from autograder.diagnosis import patterns, probes
from autograder.diagnosis.conventions import Convention, Conventions
from autograder.diagnosis.general_mistakes import Named, named
from autograder.diagnosis.signatures import Catalogue, View, alike, same
from autograder.language import joined, phrase
from autograder.loading.survey import Definition, Raised
from autograder.results.model import Curve
from autograder.sandbox import wire
from autograder.sandbox.session import Session, Stop
from autograder.spec.compiled import PublicSpec
from autograder.storage import digest

_MAX_RENAMED = 8
_NEARLY = 0.85
_NO_RETURN = ("returns-nothing", "prints-instead-of-returning")
_MAX_CURVE_POINTS = 60


@dataclass(frozen=True)
class Diagnosis:
    """What is known of why a part failed."""

    named: Named | None = None
    # Equal for unrecognised failures that behave alike.
    behaviour: str = ""
    curve: Curve | None = None
    pattern: str = ""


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
        self._conventions = {
            name: Conventions(name, spec.parameters[name], catalogue)
            for name, catalogue in self._catalogues.items()
            if catalogue.probes.calls and name in spec.parameters
        }

    def _known(self, mistake: str) -> Named | None:
        if hint := self._spec.hints.get(mistake):
            return Named(mistake, hint.title, hint.text)
        return named(mistake) if general.needs_no_details(mistake) else None

    def reads_data(self, definition: Definition) -> bool:
        """Whether it takes from the top level what it should take from its arguments."""
        return general.from_globals(definition, self._never_global, None) is not None

    def diagnose(
        self,
        session: Session,
        check: Check,
        failed: CheckFailed,
        steps: Sequence[Step],
        seen: wire.Inspection,
    ) -> Diagnosis:
        """Names the mistake behind a failed check, or else says how the failure behaves."""
        name = check.terms.part
        if seen.returned and failed.mistake in _NO_RETURN:
            failed = replace(failed, mistake=None)
        if check.terms.mistake:
            diagnosis = Diagnosis(self._known(check.terms.mistake))
        elif name in session.survey.definitions:
            diagnosis = self._of_definition(session, name, failed, steps)
        else:
            diagnosis = Diagnosis(self._known(failed.mistake) if failed.mistake else None)
        if failed.raised and not diagnosis.named:
            found = general.from_conversion(failed.raised, seen.operands)
            diagnosis = replace(diagnosis, named=found)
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
        if diagnosis.named or raised:
            return diagnosis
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
        found, pattern = self._known(mistake) if mistake else None, ""
        if conventions := self._conventions.get(name):
            best = conventions.best(session, views)
            other = conventions.hint(best) if best.right > wrong else None
            if other and found and not best.order:
                advice = joined(
                    " ", phrase(found.hint), other.hint if best.shape is not None else ""
                )
                other = replace(found, hint=advice)
            found = other or found
            pattern = "" if found else self._pattern(name, views, wrong)
        behaviour = "" if found else catalogue.behaviour(views)
        return Diagnosis(found, behaviour, _curve(catalogue, views), pattern)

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

    def misnamed(self, session: Session, name: str) -> Named | None:
        """Whether another of the student's functions does its work, or has nearly its name."""
        others, found = session.survey.others, Convention()
        conventions = self._conventions.get(name)
        arity = len(self._spec.parameters.get(name, ()))
        alike = [other for other, parameters in others.items() if len(parameters) == arity > 0]
        with suppress(Stop, wire.WireError):
            for other in alike[:_MAX_RENAMED] if conventions else ():
                assert conventions
                tried = conventions.best(session, conventions.views_of(session, other), other)
                found = tried if tried.right > found.right else found
        if conventions and found.right:
            return conventions.hint(found)
        folded = {_folded(other): other for other in others}
        near = get_close_matches(_folded(name), folded, 1, _NEARLY)
        return named("similar-name", other=folded[near[0]], name=name) if near else None

    def _pattern(self, name: str, views: list[View], result: int) -> str:
        catalogue = self._catalogues[name]
        what = list(catalogue.returns)[result] if catalogue.returns else phrase("the result")
        # What is said must fit the expected value that is shown, which is the reference's.
        right, is_same = catalogue.right[0], partial(same, result=result)
        if any(
            sum(map(is_same, views, r)) > sum(map(is_same, views, right)) for r in catalogue.right
        ):
            return ""

        def value(view: View) -> Any:
            if isinstance(view, Raised):
                return patterns.RAISED
            return view[result] if catalogue.returns else view[0][0]

        seen = [
            patterns.Probe(
                dict(zip(self._spec.parameters[name], wire.read_request(call).args, strict=False)),
                value(got),
                value(want),
                same(got, want, result),
            )
            for call, got, want in zip(catalogue.probes.calls, views, right, strict=True)
        ]
        return patterns.pattern(seen, what)


def _folded(name: str) -> str:
    return name.replace("_", "").lower()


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
