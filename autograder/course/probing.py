"""Records what the conventions and the known mistakes return on small practice inputs."""

from msgspec.structs import replace

from autograder.checks.declare import Check
from autograder.course.assignment import Assignment, Sample
from autograder.course.recording import nudged
from autograder.course.samples import Composer
from autograder.diagnosis.signatures import Catalogue, same
from autograder.errors import AuthorError
from autograder.sandbox import wire
from autograder.sandbox.wire import Call, Outcome, Raised
from autograder.spec.compiled import Exchange, Probes, Recording, Signature

_MAX_PROBES = 14
_MAX_PROBE_BYTES = 1_200
_CHEAP_BYTES = 4_000


def probe(
    assignment: Assignment, composer: Composer, checks: list[Check], practice: Recording
) -> dict[str, Probes]:
    found = {}
    for name in assignment.manifest.functions:
        # Right plots differ in too many ways to be told from wrong ones by likeness.
        if name in assignment.manifest.plots():
            continue
        if exchanges := _chosen(name, checks, practice):
            calls = tuple(exchange.call for exchange in exchanges)
            found[name] = Probes(calls, (tuple(exchange.outcome for exchange in exchanges),))
    for form in (form for sample in assignment.conventions for form in sample.forms):
        solution = composer.trusted(form)
        for name in found.keys() & solution.survey.definitions.keys():
            outcomes = tuple(solution.run(name, found[name].calls))
            if outcomes not in found[name].right:
                found[name] = replace(found[name], right=(*found[name].right, outcomes))
    catalogues = {
        name: Catalogue(assignment.manifest.functions[name].returns, probes)
        for name, probes in found.items()
    }
    shaken = {name: [_shaken(call) for call in probes.calls] for name, probes in found.items()}
    named_by_checks = {check.terms.mistake for check in checks}
    with_hints = {sample.name for sample in assignment.mistakes if sample.hint}
    for sample in assignment.mistakes:
        if sample.name in with_hints - named_by_checks:
            for name, signature in _signatures(sample, composer, catalogues, shaken):
                found[name] = replace(found[name], wrong=(*found[name].wrong, signature))
    return found


def _chosen(function: str, checks: list[Check], practice: Recording) -> list[Exchange]:
    """Drawn ones only: on a pinned extreme, spellings of one mistake part ways."""
    exchanges = {
        exchange: None
        for check in checks
        if not check.hidden and check.terms.tier == "core" and check.terms.part == function
        for example in practice[check.name]
        for exchange in example.answers
        if not example.pinned and exchange.function == function
    }
    small = [e for e in exchanges if len(e.call) + len(e.outcome) <= _MAX_PROBE_BYTES]
    small = small or sorted(exchanges, key=lambda exchange: len(exchange.call))[:3]
    # A mistake may show on one input alone, so where all of them are cheap, none is left out.
    cheap = sum(len(e.call) + len(e.outcome) for e in small) <= _CHEAP_BYTES
    count = len(small) if cheap else min(len(small), _MAX_PROBES)
    return [small[index * len(small) // count] for index in range(count)]


def _shaken(call: bytes) -> bytes:
    decoded = wire.decode(call, Call)
    return wire.encode(Call(decoded.name, nudged(decoded.args)))


def _signatures(
    sample: Sample,
    composer: Composer,
    catalogues: dict[str, Catalogue],
    shaken: dict[str, list[bytes]],
) -> list[tuple[str, Signature]]:
    signatures = []
    for form in sample.forms:
        solution = composer.trusted(form)
        if not solution.survey.definitions:
            raise AuthorError(sample.path, "it defines none of the graded functions")
        for name in catalogues.keys() & solution.survey.definitions.keys():
            catalogue = catalogues[name]
            outcomes = solution.run(name, catalogue.probes.calls)
            views, others = (
                catalogue.views(outcomes),
                catalogue.views(solution.run(name, shaken[name])),
            )
            wrong = catalogue.first_wrong(views)
            if wrong == len(catalogue.returns):
                continue
            # Where rounding decides the result, as in inverting a singular matrix, anything goes.
            kept = tuple(
                _without_code(outcome)
                if same(one, other, wrong)
                or (isinstance(one, Raised) and isinstance(other, Raised))
                else None
                for outcome, one, other in zip(outcomes, views, others, strict=True)
            )
            signatures.append((name, Signature(sample.name, wrong, kept)))
    return signatures


def _without_code(encoded: bytes) -> bytes:
    """A traceback quotes the mistake's lines, which a handout must not carry."""
    outcome = wire.decode(encoded, Outcome)
    if outcome.raised:
        return wire.encode(Outcome(raised=Raised(outcome.raised.type, outcome.raised.text)))
    return encoded
