"""Makes a failing call again under watch, to learn the values of the student's variables."""

from collections.abc import Sequence
from contextlib import suppress

import msgspec

from autograder.checks.caller import Step
from autograder.checks.running import Rerun
from autograder.diagnosis.probes import is_lone_call
from autograder.sandbox import wire
from autograder.sandbox.session import Session, Stop
from autograder.sandbox.wire import Inspection

UNSEEN = Inspection()


def inspected(session: Session, name: str, steps: Sequence[Step], rerun: Rerun) -> Inspection:
    """What is seen during the last of the steps."""
    with suppress(Stop, wire.WireError, msgspec.ValidationError):
        start, end = wire.request(name, "inspect"), wire.request(name, "findings", ["values"])
        if steps and is_lone_call(steps[-1].request, name):
            _, *again, reply = session.run_all(name, [start, steps[-1].request, end], fresh=True)
        else:
            session.run(name, [start], fresh=True)
            ending = rerun(lambda request: session.run(name, [request])[0])
            again = [step.outcome for step in ending.student.steps[-1:]]
            [reply] = session.run(name, [end])
        # Code that keeps state may have taken another course this time.
        if again == [step.outcome for step in steps[-1:]]:
            return msgspec.convert(wire.outcome(reply).value, Inspection)
    return UNSEEN
