"""Finds hidden checks that are stricter than the public ones, by rounding the right results."""

from bisect import bisect_left
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from typing import Any

import numpy as np
from msgspec.structs import replace

from autograder.checks.declare import Check
from autograder.checks.running import replay_example
from autograder.course.prepare import Prepared
from autograder.course.trivial import mapped
from autograder.sandbox import wire
from autograder.sandbox.session import Session
from autograder.spec.compiled import Recording

_BITS = range(2, 50)
# Two checks with one tolerance give way at slightly different errors, as their inputs differ.
_SLACK_BITS = 2


def _to_places(value: Any, bits: int) -> Any:
    return np.ldexp(np.round(np.ldexp(value, bits)), -bits)


def _to_digits(value: Any, bits: int) -> Any:
    fraction, exponent = np.frexp(value)
    return np.ldexp(_to_places(fraction, bits), exponent)


_ROUNDINGS = {"significant digits": _to_digits, "decimals": _to_places}


def tighter_checks(prepared: Prepared, reference: Session) -> Iterator[str]:
    """A sentence for each check that fails work which passes at home with room to spare."""
    scored = [check for check in prepared.checks if check.terms.tier != "note"]
    practice = prepared.spec.practice
    for part in dict.fromkeys(check.terms.part for check in scored if check.hidden):
        own = [c for c in scored if c.terms.part == part and not practice[c.name].secret]
        public = [check for check in own if not check.hidden]
        told = set()
        for words, rounding in _ROUNDINGS.items() if public else ():
            failing = partial(_failing, prepared, reference, rounding)
            passes = partial(_none_fails, partial(failing, public, practice))
            bits = _BITS.start + bisect_left(_BITS, True, key=passes) + _SLACK_BITS
            hidden = [check for check in own if check.hidden and check not in told]
            # On two draws, since one may hold a number that is tiny by chance.
            for check in failing(
                list(failing(hidden, practice, bits)), prepared.secrets.grading, bits
            ):
                told.add(check)
                yield (
                    f"The hidden check {check.name} is stricter than the public ones: results "
                    f"that are rounded to about {bits * 0.3:.0f} {words} pass at home, and fail it"
                )


def _none_fails(failing: Callable[[int], Iterator[Check]], bits: int) -> bool:
    return not any(failing(bits))


def _failing(
    prepared: Prepared,
    reference: Session,
    rounding: Callable[[Any, int], Any],
    checks: Sequence[Check],
    recording: Recording,
    bits: int,
) -> Iterator[Check]:
    def rounded(leaf: Any) -> Any:
        is_float = isinstance(leaf, np.ndarray | np.generic) and leaf.dtype.kind == "f"
        return rounding(leaf, bits) if is_float or type(leaf) is float else leaf

    def ask(request: bytes) -> bytes:
        [reply] = reference.run("", [request])
        outcome = wire.outcome(reply)
        if outcome.callback is not None:
            return reply
        return wire.encode_outcome(replace(outcome, value=mapped(outcome.value, rounded)))

    for check in checks:
        reference.renew("")
        recorded = recording[check.name]
        for example in recorded.examples:
            reference.run("", [wire.NEXT_EXAMPLE], fresh=True)
            if replay_example(prepared.spec.manifest, check, recorded, example, ask).failed:
                yield check
                break
