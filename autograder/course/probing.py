"""Records what the conventions and the known mistakes return on small practice inputs."""

from collections.abc import Iterator, Sequence

from msgspec.structs import replace

from autograder.checks.declare import Check
from autograder.course.assignment import Assignment, Sample
from autograder.course.samples import Composer
from autograder.course.trivial import nudged
from autograder.diagnosis import failures
from autograder.diagnosis.probes import PASSES, is_lone_call, outcomes
from autograder.diagnosis.signatures import Catalogue, same
from autograder.errors import AuthorError
from autograder.loading.survey import Raised
from autograder.sandbox import wire
from autograder.sandbox.session import Session, Stop
from autograder.spec.compiled import Exchange, Probes, PublicSpec, Signature

_MAX_PROBES = 14
_MAX_PROBE_BYTES = 1_200
_CHEAP_BYTES = 4_000


class Prober:
    """Runs the samples, one after another, in the child of `session`."""

    def __init__(
        self, assignment: Assignment, composer: Composer, session: Session, checks: Sequence[Check]
    ) -> None:
        self._assignment, self._composer, self._session = assignment, composer, session
        self._checks = {check.name: check for check in checks}

    def probes(self, spec: PublicSpec) -> dict[str, Probes]:
        """`spec` holds the practice recording."""
        assignment, manifest = self._assignment, spec.manifest
        # Right plots differ in too many ways to be told from wrong ones by likeness.
        names = [name for name in manifest.declared() if name not in manifest.plots()]
        found = {name: probes for name in names if (probes := self._chosen(spec, name))}
        spec = replace(spec, probes=found)
        for sample in assignment.conventions:
            for name, given in self._outcomes(spec, sample):
                if tuple(given) not in found[name].right:
                    found[name] = replace(found[name], right=(*found[name].right, tuple(given)))
        catalogues = {name: Catalogue.of(manifest, name, probes) for name, probes in found.items()}
        shaken = {name: list(map(_shaken, probes.calls)) for name, probes in found.items()}
        named_by_checks = {check.terms.mistake for check in self._checks.values()}
        with_hints = {sample.name for sample in assignment.mistakes if sample.hint}
        for sample in assignment.mistakes:
            if sample.name in with_hints - named_by_checks:
                for name, given in self._outcomes(spec, sample):
                    if signature := self._signature(
                        sample, catalogues[name], name, given, shaken[name]
                    ):
                        found[name] = replace(found[name], wrong=(*found[name].wrong, signature))
        return found

    def _chosen(self, spec: PublicSpec, name: str) -> Probes | None:
        variable = name in spec.manifest.variables
        examples = [
            (check.name, position, example)
            for check in self._checks.values()
            if (check.terms.part, check.terms.tier) == (name, "core")
            and (variable or not (check.hidden or spec.practice[check.name].secret))
            for position, example in enumerate(spec.practice[check.name].examples)
        ]
        # Drawn ones where there are any: on a pinned extreme, spellings of one mistake part ways.
        drawn = [found for found in examples if not found[2].pinned] or examples
        answers = dict.fromkeys(answer for _, _, example in drawn for answer in example.answers)
        if lone := _small([a for a in answers if _is_plain(a, name)]):
            return Probes(tuple(a.request for a in lone), (), (tuple(a.outcome for a in lone),))
        # Each check's smallest examples come first, since a mistake may show in one check alone.
        whole = [(check, position) for check, position, _ in sorted(examples, key=lambda e: e[1])]
        whole = whole[: 2 * _MAX_PROBES]
        return Probes((), tuple(whole), ((PASSES,) * len(whole),)) if whole else None

    def _outcomes(self, spec: PublicSpec, sample: Sample) -> Iterator[tuple[str, list[bytes]]]:
        """For each form, and each part that it defines."""
        for form in sample.forms:
            if not (defined := self._composer.defines(form)):
                raise AuthorError(
                    sample.path, "it defines none of the graded functions, classes or variables"
                )
            self._session.open(self._composer.plan(form))
            for name in (name for name in defined if name in spec.probes):
                try:
                    yield name, outcomes(self._session, spec, self._checks, name)
                except Stop as stop:
                    problem = failures.of_stop(stop, self._session.seconds).problem
                    cause = f"its {name} cannot be known by what it returns. {problem}"
                    raise AuthorError(sample.path, cause) from None

    def _signature(
        self,
        sample: Sample,
        catalogue: Catalogue,
        name: str,
        given: list[bytes],
        shaken: list[bytes],
    ) -> Signature | None:
        views = catalogue.views(given)
        if (wrong := catalogue.first_wrong(views)) == catalogue.results:
            return None
        try:
            others = catalogue.views(self._session.run_all(name, shaken, fresh=True)) or views
        except Stop:
            others = views
        # Where rounding decides the result, as in inverting a singular matrix, anything goes.
        kept = tuple(
            _without_code(outcome, one)
            if same(one, other, wrong) or (isinstance(one, Raised) and isinstance(other, Raised))
            else None
            for outcome, one, other in zip(given, views, others, strict=True)
        )
        return Signature(sample.name, wrong, kept)


def _is_plain(answer: Exchange, name: str) -> bool:
    """Whether it is a call from data to data, which shows the function's work by itself."""
    if not is_lone_call(answer.request, name):
        return False
    objects: list[object] = []
    outcome = wire.outcome(answer.outcome, objects.append)
    return not objects and not outcome.changed


def _small(exchanges: list[Exchange]) -> list[Exchange]:
    small = [e for e in exchanges if len(e.request) + len(e.outcome) <= _MAX_PROBE_BYTES]
    small = small or sorted(exchanges, key=lambda exchange: len(exchange.request))[:3]
    # A mistake may show on one input alone, so where all of them are cheap, none is left out.
    cheap = sum(len(e.request) + len(e.outcome) for e in small) <= _CHEAP_BYTES
    count = len(small) if cheap else min(len(small), _MAX_PROBES)
    return [small[index * len(small) // count] for index in range(count)]


def _shaken(call: bytes) -> bytes:
    read: wire.Request = wire.read_request(call)
    return wire.request(read.target, "call", nudged(read.args), nudged(read.kwargs), form=read.form)


def _without_code(encoded: bytes, seen: object) -> bytes:
    """A traceback quotes the mistake's lines, which a handout must not carry."""
    if isinstance(seen, Raised):
        return wire.encode(wire.Outcome(raised=Raised(seen.type, seen.text)))
    return encoded
