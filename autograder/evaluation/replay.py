"""Runs checks on their recorded examples."""

import hashlib
from collections import defaultdict
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np

from autograder.checks.compare import CheckFailed
from autograder.checks.declare import Check, Tier, blame
from autograder.checks.proxies import Ask, Solution
from autograder.language import _
from autograder.sandbox import wire
from autograder.sandbox.launch import SandboxError
from autograder.sandbox.session import Session, Stop
from autograder.spec.compiled import Example, Recording
from autograder.spec.manifest import Manifest

_MAX_REMEMBERED = 20_000
_MAX_REMEMBERED_BYTES = 32 << 20

# Checks whose calls go to the child together: a tier of a part, or one check by its name.
_Group = tuple[str, Tier] | str
_Uses = Mapping[str, frozenset[str]]


@dataclass(frozen=True)
class Verdict:
    check: Check
    # Whether it compares with the reference on drawn inputs, which no constant can pass.
    evidence: bool
    miss: CheckFailed | None = None
    # The check itself raised, on a result that it did not foresee or through a fault of its own.
    fault: str = ""


def run_example(check: Check, arguments: bytes, student: Solution, reference: Solution) -> None:
    fixtures = {"student": student, "reference": reference}
    values = wire.decode(arguments, dict[str, Any]) | {n: fixtures[n] for n in check.fixtures}
    try:
        with np.errstate(all="ignore"):
            check.body(**values)
    except (Exception, KeyboardInterrupt):
        raise
    except BaseException as error:
        # pytest's outcomes would pass every handler. Importing them would slow the checker down.
        if type(error).__name__ == "Failed":
            raise AssertionError(str(error)) from None
        raise RuntimeError(f"a check cannot skip or exit ({type(error).__name__})") from None


def as_miss(error: AssertionError, student: Solution) -> CheckFailed:
    # pytest adds lines of its own to an assertion's message.
    said = str(error).partition("\n")[0]
    plain = _(said) if said and not said.startswith("assert ") else _("This does not hold.")
    miss = error if isinstance(error, CheckFailed) else CheckFailed(plain)
    miss.call = student.last_call
    return miss


class Replay:
    """Verdicts follow from the replies alone, so equal replies are judged only once."""

    def __init__(self, manifest: Manifest, checks: list[Check], recording: Recording) -> None:
        self._manifest = manifest
        self._recording = recording
        self._checks: dict[_Group, list[Check]] = defaultdict(list)
        self._batches: dict[_Group, dict[str, dict[bytes, None]]] = defaultdict(dict)
        for check in checks:
            groups: list[_Group] = [(check.terms.part, check.terms.tier), check.name]
            for group in groups:
                self._checks[group].append(check)
                for function, call in (c for one in recording[check.name] for c in one.calls):
                    self._batches[group].setdefault(function, {})[call] = None
        # From the replies so far to the next call that the checks make, or to their verdicts.
        self._known: dict[bytes, tuple[str, bytes] | list[Verdict]] = {}
        self._known_bytes = 0

    def run(self, session: Session, part: str, tier: Tier, uses: _Uses) -> list[Verdict]:
        """Raises `Stop` if the student's code had to be stopped."""
        return self._run(session, (part, tier), uses, fresh=False)

    def first_failure(self, session: Session, part: str, tier: Tier, uses: _Uses) -> Verdict | None:
        """From a fresh start, and no further than the first check that says what is wrong."""
        for number, check in enumerate(self._checks[part, tier]):
            [verdict] = self._run(session, check.name, uses, fresh=not number)
            if verdict.miss and not verdict.fault:
                return verdict
        return None

    def _run(self, session: Session, group: _Group, uses: _Uses, fresh: bool) -> list[Verdict]:
        replies: dict[bytes, bytes] = {}
        for function, calls in self._batches[group].items():
            replies.update(zip(calls, session.run(function, list(calls), fresh), strict=True))
        context = repr((group, [(name, sorted(used)) for name, used in uses.items()]))
        state = _hashed(context.encode(), wire.encode(list(replies.values())))
        pending: dict[bytes, tuple[str, bytes]] = {}

        def ask(function: str, call: bytes) -> bytes:
            nonlocal state
            if call not in replies:
                [replies[call]] = session.run(function, [call])
                pending[state] = function, call
                state = _hashed(state, replies[call])
            return replies[call]

        while isinstance(known := self._known.get(state), tuple):
            ask(*known)
        if known is not None:
            return known
        student = Solution(self._manifest, ask, uses)
        try:
            verdicts = [self._judge(check, student) for check in self._checks[group]]
        except wire.WireError:
            raise session.reject(wire.decode(student.last_call, wire.Call).name) from None
        self._remember({**pending, state: verdicts}, verdicts, replies)
        return verdicts

    def _remember(
        self, steps: Mapping[bytes, Any], verdicts: list[Verdict], replies: dict[bytes, bytes]
    ) -> None:
        # A traceback is particular to its student.
        if any(verdict.miss and verdict.miss.raised for verdict in verdicts):
            return
        if len(self._known) > _MAX_REMEMBERED or self._known_bytes > _MAX_REMEMBERED_BYTES:
            self._known.clear()
            self._known_bytes = 0
        self._known.update(steps)
        self._known_bytes += sum(len(replies.get(v.miss.call, b"")) for v in verdicts if v.miss)

    def _judge(self, check: Check, student: Solution) -> Verdict:
        examples = self._recording[check.name]
        evidence = any(example.answers and not example.pinned for example in examples)
        for example in examples:
            try:
                reference = Solution(self._manifest, _recorded(example), {})
                run_example(check, example.arguments, student, reference)
            except AssertionError as error:
                miss = as_miss(error, student).with_traceback(None)
                return Verdict(check, evidence, miss)
            except (Stop, SandboxError, wire.WireError):
                raise
            except Exception as error:
                miss = CheckFailed(_("This does not hold."), call=student.last_call)
                fault = f"{check.path.name}, {check.name}, {blame(error, check.path)}"
                return Verdict(check, evidence, miss, fault)
        return Verdict(check, evidence)


def _hashed(first: bytes, second: bytes) -> bytes:
    return hashlib.sha256(first + second).digest()


def _recorded(example: Example) -> Ask:
    """By position, as arguments that a check computes may differ in the last bit by machine."""
    answers = iter(example.answers)

    def ask(function: str, call: bytes) -> bytes:
        answer = next(answers, None)
        if answer is None or answer.function != function:
            raise RuntimeError("a check must call `reference` in the same way for every student")
        return answer.outcome

    return ask
