"""Tells the mutants that pass because they are right from those that the checks miss."""

from collections.abc import Sequence
from contextlib import suppress

from msgspec.structs import replace

from autograder.audit.mutants import Mutant
from autograder.course.prepare import Prepared
from autograder.course.samples import Composer
from autograder.diagnosis.signatures import View, alike, view
from autograder.loading.plan import Plan
from autograder.sandbox import wire
from autograder.sandbox.launch import Sandbox
from autograder.sandbox.session import Session, Stop
from autograder.values import codec
from autograder.values.stand_ins import Callback, Handle

# By part: what came of each of its requests.
Results = dict[str, list[View]]


def wrong_survivors(
    prepared: Prepared, composer: Composer, sandbox: Sandbox, survivors: Sequence[Mutant]
) -> list[Mutant]:
    """Those that return, on some scored input, what neither the reference nor a convention does.

    A part with many right answers has only its checks to say what is wrong.
    """
    if not survivors:
        return []
    assignment, scripts = prepared.assignment, _scripts(prepared)
    with composer.session(sandbox) as session:

        def results(plan: Plan, parts: Sequence[str]) -> Results:
            session.open(plan)
            return {
                part: _views(prepared, session, part, scripts[part])
                for part in parts
                if part in scripts
            }

        conventions = [form for sample in assignment.conventions for form in sample.forms]
        allowed = [results(composer.plan(form), list(scripts)) for form in ("", *conventions)]
        # A plot may look otherwise, and yet a mutant's must not.
        for form in (form for sample in assignment.right for form in sample.forms):
            parts = [
                part for part in composer.defines(form) if not assignment.manifest.returns(part)
            ]
            for part in _differing(results(composer.plan(form), parts), allowed):
                del scripts[part]
        return [
            mutant
            for mutant in survivors
            if _differing(
                results(replace(composer.plan(), sources=mutant.sources), list(scripts)), allowed
            )
        ]


def _scripts(prepared: Prepared) -> dict[str, list[bytes]]:
    """For each part that is compared with the reference, the requests that can be replayed."""
    scripts: dict[str, list[bytes]] = {}
    compared = set()
    for check in (check for check in prepared.checks if check.terms.tier == "core"):
        for recording in (prepared.spec.practice, prepared.secrets.grading):
            for example in recording[check.name].examples:
                script = scripts.setdefault(check.terms.part, [])
                script += [wire.NEXT_EXAMPLE, *filter(_stands_alone, filter(None, example.script))]
                if example.answers:
                    compared.add(check.terms.part)
    declared = prepared.spec.manifest.declared()
    return {part: script for part, script in scripts.items() if part in compared & declared.keys()}


def _stands_alone(request: bytes) -> bool:
    stand_ins: list[Handle | Callback] = []
    codec.trusted_decoder(wire.Request, stand_ins.append)(request)
    return Callback not in map(type, stand_ins)


def _views(prepared: Prepared, session: Session, part: str, script: list[bytes]) -> list[View]:
    with suppress(Stop):
        outcomes = session.run_all(part, script, fresh=True)
        returns = (prepared.spec.manifest.returns(wire.read_request(r).target) for r in script)
        return list(map(view, returns, outcomes))
    return []


def _differing(results: Results, allowed: Sequence[Results]) -> list[str]:
    """The parts with a result that no allowed solution gives."""
    return [
        part
        for part, views in results.items()
        if not all(
            any(alike(seen, other[part][n]) for other in allowed) for n, seen in enumerate(views)
        )
    ]
