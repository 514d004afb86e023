"""Runs a part's probes on a solution."""

from collections.abc import Mapping

from autograder.checks.declare import Check
from autograder.checks.running import replay_example
from autograder.sandbox import wire
from autograder.sandbox.session import Session
from autograder.spec.compiled import PublicSpec
from autograder.values import codec
from autograder.values.stand_ins import Callback, Handle

PASSES = wire.encode_outcome(wire.Outcome("passes"))


def is_lone_call(request: bytes, name: str) -> bool:
    """Whether it calls `name` with nothing but data, and so can be made by itself."""
    stand_ins: list[Handle | Callback] = []
    read: wire.Request = codec.trusted_decoder(wire.Request, stand_ins.append)(request)
    return (read.target, read.action) == (name, "call") and not stand_ins


def outcomes(
    session: Session, spec: PublicSpec, checks: Mapping[str, Check], part: str
) -> list[bytes]:
    """One for each probe. That of a whole example says that it passes, or what it failed on."""
    probes = spec.probes[part]
    found = session.run_all(part, probes.calls, fresh=True)
    for name, position in probes.examples:
        recorded = spec.practice[name]
        session.run(part, [wire.NEXT_EXAMPLE], fresh=True)
        ending = replay_example(
            spec.manifest,
            checks[name],
            recorded,
            recorded.examples[position],
            lambda request: session.run(part, [request])[0],
        )
        last = ending.student.steps[-1:]
        found.append(last[0].outcome if ending.failed and last else PASSES)
    return found
