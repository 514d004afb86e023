"""Draws each check's examples with Hypothesis, and records the reference's answers to them."""

from collections.abc import Callable
from contextlib import suppress
from typing import Any

import numpy as np

from autograder.checks.compare import CheckFailed
from autograder.checks.declare import Check, blame
from autograder.checks.proxies import Solution
from autograder.checks.wording import root_cause, shown
from autograder.errors import AuthorError
from autograder.evaluation.replay import run_example
from autograder.sandbox import wire
from autograder.sandbox.session import Trusted
from autograder.sandbox.values import tagged
from autograder.spec.compiled import Example, Exchange, Recording
from autograder.spec.manifest import Manifest
from autograder.storage import digest

# By the name of the check: each example's encoded arguments, and whether it is pinned.
Drawn = dict[str, list[tuple[bytes, bool]]]


def nudged(value: Any) -> Any:
    """`value` with its floats moved in their last digits, each by another amount."""
    if isinstance(value, list):
        return [nudged(item) for item in value]
    if isinstance(value, np.ndarray) and value.dtype.kind == "f":
        return value * (1 + 1e-14 * np.cos(np.arange(value.size) ** 2.0).reshape(value.shape))
    return value * (1 + 1e-14) if isinstance(value, float) else value


def _particulars(error: AssertionError) -> str:
    if not isinstance(error, CheckFailed):
        return ""
    if not error.raised:
        values = {"Expected": shown(error.expected), "Got": shown(error.got)}
        return "".join(f"\n{label}: {value}" for label, value in values.items() if value)
    if root_cause(error.raised).type == "FileNotFoundError":
        return "\nList each data file under `data` in assignment.toml."
    return "\nIf it is meant to raise, check that with expect_raises."


class Recorder:
    def __init__(self, manifest: Manifest, reference: Trusted) -> None:
        self._manifest = manifest
        self._reference = reference
        self._outcomes: dict[bytes, bytes] = {}

    def ask(self, function: str, call: bytes) -> bytes:
        if call not in self._outcomes:
            [self._outcomes[call]] = self._reference.run(function, [call])
        return self._outcomes[call]

    def draw(self, checks: list[Check], seed: str) -> Drawn:
        return {check.name: self._blamed(check, self._draw, seed) for check in checks}

    def record(self, checks: list[Check], drawn: Drawn) -> Recording:
        return {
            check.name: [self._blamed(check, self._record, *one) for one in drawn[check.name]]
            for check in checks
        }

    def _blamed(self, check: Check, step: Callable[..., Any], *args: Any) -> Any:
        from hypothesis.errors import InvalidArgument

        try:
            return step(check, *args)
        except AssertionError as error:
            cause = f"the reference fails it ({blame(error, check.path)}){_particulars(error)}"
        except (InvalidArgument, NotImplementedError) as error:
            cause = (
                f"{blame(error, check.path)}. Examples are recorded and replayed, so they must be "
                "plain data, and note, event, target and st.data() cannot be used"
            )
        except Exception as error:
            cause = blame(error, check.path)
        raise AuthorError(check.path, f"{check.name}: {cause}")

    def _draw(self, check: Check, seed: str) -> list[tuple[bytes, bool]]:
        if not check.drawn:
            return [(wire.encode({}), True)]
        import hypothesis

        body, seen = check.body, []
        # Only running the body tells whether it rejects an example.
        selective = bool({"assume", "reject"} & set(body.__code__.co_names))

        def note_down(*args: Any, **kwargs: Any) -> None:
            drawn = wire.encode(
                {k: tagged(v) for k, v in kwargs.items() if k not in check.fixtures}
            )
            if selective:
                self._run(check, drawn, self.ask)
            seen.append(drawn)

        check.test.hypothesis.inner_test = note_down
        try:
            # By part, so that one part's inputs say nothing of another's answers.
            salted = int(digest(seed, check.terms.part), 16)
            hypothesis.seed(salted)(check.test)(**dict.fromkeys(check.fixtures))
        finally:
            check.test.hypothesis.inner_test = body
        count = len(getattr(check.test, "hypothesis_explicit_examples", ()))
        # The first that is drawn is the same under every seed.
        drawn = dict.fromkeys(seen[count + 1 :] or seen[count:])
        return [(one, True) for one in seen[:count]] + [(o, False) for o in sorted(drawn, key=len)]

    def _run(
        self, check: Check, arguments: bytes, student_ask: Callable[[str, bytes], bytes]
    ) -> tuple[list[tuple[str, bytes]], list[Exchange]]:
        calls, answers = [], []

        def as_student(function: str, call: bytes) -> bytes:
            calls.append((function, call))
            return student_ask(function, call)

        def as_reference(function: str, call: bytes) -> bytes:
            answers.append(Exchange(function, call, self.ask(function, call)))
            return answers[-1].outcome

        student = Solution(self._manifest, as_student, {})
        excused = (AssertionError,) if check.terms.tier == "note" or student_ask != self.ask else ()
        with suppress(*excused):
            run_example(check, arguments, student, Solution(self._manifest, as_reference, {}))
        return calls, answers

    def _record(self, check: Check, arguments: bytes, pinned: bool) -> Example:
        calls, answers = self._run(check, arguments, self.ask)
        # A call that changes when the student's results do is built from those results.
        other_calls, other_answers = self._run(check, arguments, self._ask_nudged)
        if other_answers != answers[: len(other_answers)]:
            raise ValueError("`reference` may be given drawn inputs only, not a student's result")
        shared = set(other_calls)
        return Example(arguments, tuple(answers), tuple(c for c in calls if c in shared), pinned)

    def _ask_nudged(self, function: str, call: bytes) -> bytes:
        outcome = wire.decode(self.ask(function, call), wire.Outcome)
        return wire.encode(wire.Outcome(nudged(outcome.value), raised=outcome.raised))
