"""Runs each check on the reference, and records what it asks and what it is told."""

from collections.abc import Hashable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from itertools import zip_longest

from hypothesis.errors import InvalidArgument, UnsatisfiedAssumption
from msgspec.structs import replace

from autograder.checks.caller import Caller
from autograder.checks.declare import Check, blame
from autograder.checks.failure import CheckFault
from autograder.checks.running import Ending, run_example
from autograder.course import drawing, trivial
from autograder.course.drawing import Drawn
from autograder.course.trivial import Alter
from autograder.diagnosis import failures
from autograder.errors import AuthorError
from autograder.sandbox import wire
from autograder.sandbox.session import Session, Stop
from autograder.sandbox.wire import Ask
from autograder.spec.compiled import Example, Exchange, RecordedCheck, Recording
from autograder.spec.manifest import Manifest
from autograder.values import codec
from autograder.values.limits import Uncarried
from autograder.values.stand_ins import Handle

_ROLES = ("student", "reference")
_REPLAYED = (
    "Examples are recorded and replayed, so they must be data, "
    "and note, event, target and st.data() cannot be used"
)


@dataclass(frozen=True)
class Take:
    """One example, run with the reference as the student too."""

    example: Example
    as_student: list[Exchange]
    ending: Ending
    # Whether the check gave one and the same object to both solutions.
    shares_arguments: bool


class Recorder:
    """`reference` is a session on the reference solution."""

    def __init__(self, manifest: Manifest, reference: Session) -> None:
        self._manifest, self._session = manifest, reference
        self._sent = dict.fromkeys(_ROLES, 0)

    def draw(self, check: Check, seed: str) -> Drawn:
        """New examples for one check."""

        def try_out(arguments: bytes) -> None:
            if isinstance(
                error := self._take(check, arguments, 0, False, False).ending.error,
                UnsatisfiedAssumption,
            ):
                raise error

        with self._blaming(check):
            return drawing.draw(check, seed, try_out)

    def record(self, checks: Sequence[Check], drawn: Mapping[str, Drawn]) -> Recording:
        """Each tier of a part is one run of the program, as it is for a student."""
        recording = {}
        for part in dict.fromkeys(check.terms.part for check in checks):
            own = [check for check in checks if check.terms.part == part]
            alterations = trivial.trivial_solutions(part in self._manifest.variables)
            for tier in dict.fromkeys(check.terms.tier for check in own):
                self._go_back(dict.fromkeys(_ROLES, 0))
                for check in (check for check in own if check.terms.tier == tier):
                    with self._blaming(check):
                        recording[check.name] = self._record(check, drawn[check.name], alterations)
            recording |= _with_evidence({check.name: recording[check.name] for check in own})
        return recording

    @contextmanager
    def _blaming(self, check: Check) -> Iterator[None]:
        try:
            yield
            return
        except AuthorError:
            raise
        except Stop as stop:
            cause = (
                f"the reference fails it. {failures.of_stop(stop, self._session.seconds).problem}"
            )
        except CheckFault as fault:
            cause = str(fault)
        except (InvalidArgument, Uncarried) as error:
            cause = f"{blame(error, check.path)}. {_REPLAYED}"
        except Exception as error:
            cause = blame(error, check.path)
        raise AuthorError(check.path, f"{check.name}: {cause}")

    def _record(self, check: Check, drawn: Drawn, alterations: dict[str, Alter]) -> RecordedCheck:
        before, in_place = dict(self._sent), False
        takes = self._takes(check, drawn, in_place)
        if self._is_about_arguments(check, takes):
            self._go_back(before)
            takes = self._takes(check, drawn, in_place := True)
        if failing := [t.ending for t in takes if t.ending.failed and check.terms.tier != "note"]:
            raise AuthorError(check.path, f"{check.name}: {_why(check, failing[0])}")
        asked = [wire.read_request(step.request) for t in takes for step in t.ending.student.steps]
        answers = (wire.read_request(a.request) for t in takes for a in t.example.answers)
        return RecordedCheck(
            tuple(replace(t.example, script=self._script(check, t, in_place)) for t in takes),
            in_place=in_place,
            operations=tuple(sorted({name for t in takes for name in t.ending.student.operations})),
            secret=any(request.action == "get" for request in answers),
            names=tuple(sorted({r.target for r in asked if isinstance(r.target, str)})),
            passed_by=tuple(
                name
                for name, alter in alterations.items()
                if self._passes(check, takes, alter, in_place)
            ),
        )

    def _is_about_arguments(self, check: Check, takes: list[Take]) -> bool:
        """Whether what a call does to its arguments must be seen by the check."""
        exchanges = [exchange for take in takes for exchange in take.as_student]
        if not any(wire.read_request(e.request).watch for e in exchanges[:50]):
            return False
        changes = any(wire.outcome(exchange.outcome).changed for exchange in exchanges)
        if changes and any(take.ending.failed for take in takes):
            return True
        if any(take.shares_arguments for take in takes):
            return False
        return changes or self._passes(check, takes, lambda label, args, value: None, False)

    def _takes(self, check: Check, drawn: Drawn, in_place: bool) -> list[Take]:
        takes = [
            self._take(check, arguments, case, pinned, in_place)
            for case in range(len(check.cases))
            for arguments, pinned in drawn
        ]
        return [take for take in takes if not isinstance(take.ending.error, UnsatisfiedAssumption)]

    def _take(
        self, check: Check, arguments: bytes, case: int, pinned: bool, in_place: bool
    ) -> Take:
        logs: dict[str, list[Exchange]] = {role: [] for role in _ROLES}
        student, reference = (Caller(self._asking(role, logs[role]), in_place) for role in _ROLES)
        values = codec.decode_trusted(arguments)
        ending = run_example(self._manifest, check, values, case, student, reference)
        plots = (
            tuple(
                each
                for each in logs["student"]
                if each not in logs["reference"] and wire.read_request(each.request).form == "plot"
            )
            if self._manifest.plots()
            else ()
        )
        example = Example(arguments, case, tuple(logs["reference"]), (), pinned, plots)
        shared = {id(a) for a in student.mutable} & {id(a) for a in reference.mutable}
        return Take(example, logs["student"], ending, bool(shared))

    def _asking(self, role: str, log: list[Exchange]) -> Ask:
        def ask(request: bytes) -> bytes:
            requests = [request] if log else [wire.NEXT_EXAMPLE, request]
            if not log:
                self._session.renew(role)
            outcome = self._session.run(role, requests)[-1]
            self._sent[role] += len(requests)
            log.append(Exchange(request, outcome))
            return outcome

        return ask

    def _go_back(self, counts: dict[str, int]) -> None:
        for role in _ROLES:
            self._session.rewind(role, self._sent[role] - counts[role])
        self._sent = dict(counts)

    def _script(self, check: Check, take: Take, in_place: bool) -> tuple[bytes | None, ...]:
        """A request that changes when the student's results do is built from those results."""
        made = [exchange.request for exchange in take.as_student]
        if len(made) + len(take.example.answers) == 0:
            return ()
        others = altered_run(
            self._manifest, check, take, lambda _, __, v: trivial.nudged(v), in_place
        )[1]
        if (
            others != made[: len(others)]
            and altered_run(self._manifest, check, take, None, in_place)[1] != made
        ):
            raise CheckFault("it draws random numbers of its own. Have @given draw them, or a seed")
        return tuple(
            request
            if other in (request, None) and wire.read_request(request).action != "resume"
            else None
            for request, other in zip_longest(made, others[: len(made)])
        )

    def _passes(self, check: Check, takes: list[Take], alter: Alter, in_place: bool) -> bool:
        return not any(
            altered_run(self._manifest, check, t, alter, in_place)[0].failed for t in takes
        )


def altered_run(
    manifest: Manifest, check: Check, take: Take, alter: Alter | None, in_place: bool
) -> tuple[Ending, list[bytes]]:
    """Runs an example again on altered results, with no child. Gives the student's requests too."""
    requests: list[bytes] = []
    # For each handle, the attribute that it was read from.
    labels: dict[Hashable, Hashable] = {}
    answers = iter(take.example.answers)
    misused: list[bytes] = []

    def as_student(encoded: bytes) -> bytes:
        requests.append(encoded)
        if len(requests) > len(take.as_student):
            raise CheckFault("it asks for more than it did of the reference")
        right = take.as_student[len(requests) - 1].outcome
        request, outcome = wire.read_request(encoded), wire.outcome(right)
        label = (
            request.args[0]
            if request.action == "getattr"
            else labels.get(request.target, request.target)
        )
        if isinstance(outcome.value, Handle):
            labels[outcome.value.key] = label
        if (
            not alter
            or isinstance(outcome.value, Handle)
            or outcome.callback is not None
            or outcome.raised
        ):
            return right
        value = alter((label, request.action), request.args, outcome.value)
        return wire.encode_outcome(
            wire.Outcome(value, changed=outcome.changed if value is not None else None)
        )

    def as_reference(encoded: bytes) -> bytes:
        answer = next(answers, None)
        if answer and answer.request == encoded:
            return answer.outcome
        if answer and _same_call(answer.request, encoded):
            misused.append(encoded)
        raise CheckFault("it asks `reference` for something else")

    values, case = codec.decode_trusted(take.example.arguments), take.example.case
    callers = Caller(as_student, in_place), Caller(as_reference, in_place)
    ending = run_example(manifest, check, values, case, *callers)
    if misused and not in_place:
        raise CheckFault("`reference` may be given drawn inputs only, not a student's result")
    return ending, requests


def _same_call(*encoded: bytes) -> bool:
    first, second = map(wire.read_request, encoded)
    return bool((first.target, first.action) == (second.target, second.action))


def _with_evidence(own: Recording) -> Recording:
    """Where a part is compared with the reference on drawn inputs, only that is evidence."""
    compared = {n for n, r in own.items() if any(e.answers and not e.pinned for e in r.examples)}
    return {
        name: replace(recorded, evidence=not recorded.passed_by and name in (compared or own))
        for name, recorded in own.items()
    }


def _why(check: Check, ending: Ending) -> str:
    """Why the reference does not pass, for the author."""
    assert ending.error and ending.failed
    if isinstance(ending.error, InvalidArgument):
        return f"{blame(ending.error, check.path)}. {_REPLAYED}"
    if ending.fault:
        return blame(ending.error, check.path)
    failure, raised = failures.of_check(ending.failed, with_answer=True), ending.failed.raised
    lines = [f"the reference fails it ({blame(ending.error, check.path)})"]
    lines += [
        f"{label}: {v}" for label, v in (("Expected", failure.expected), ("Got", failure.got)) if v
    ]
    if raised:
        lines += [
            failure.error,
            _ADVICE.get(raised.root.type, "If it is meant to raise, use pytest.raises."),
        ]
    elif failure.got.startswith("<"):
        lines.append("Objects of two solutions are never equal. Compare their attributes or items.")
    return "\n".join(lines)


_ADVICE = {
    "FileNotFoundError": "List each data file under `data` in assignment.toml.",
    "ModuleNotFoundError": "List each library under `requirements` in assignment.toml.",
}
