"""Runs checks on their recorded examples."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

from autograder.checks.caller import Step
from autograder.checks.declare import Check
from autograder.checks.failure import CheckFailed
from autograder.checks.running import replay_example
from autograder.evaluation.conversation import Conversation, Transcript, Turn
from autograder.sandbox import wire
from autograder.sandbox.session import Session
from autograder.spec.compiled import Example, Recording
from autograder.spec.manifest import Manifest

_MAX_REMEMBERED = 20_000
_MAX_REMEMBERED_BYTES = 32 << 20
_MAX_REMEMBERED_TURNS = 50
_LONG_RESULT = 8_000


@dataclass(frozen=True)
class Verdict:
    """What one check came to. The fields after `failed` describe its first failing example."""

    check: Check
    evidence: bool
    failed: CheckFailed | None = None
    # The check itself raised, on a result that it did not foresee or through a fault of its own.
    fault: str = ""
    example: Example | None = None
    steps: Sequence[Step] = ()
    # Those that the check passed to the student's code.
    functions: Sequence[Callable[..., Any]] = ()

    @property
    def size(self) -> int:
        """Roughly how much there is to read in the failing call and its result."""
        returned = not (self.failed and self.failed.raised)
        return sum(len(step.request) + returned * len(step.outcome) for step in self.steps[-1:])


@dataclass
class _Group:
    """Checks that are run together, on one fresh run of the program."""

    topic: bytes
    # Each check's examples, with where each starts in the script.
    examples: dict[Check, list[tuple[int, Example]]] = field(default_factory=dict)
    script: list[bytes | None] = field(default_factory=list)


def _sent_ahead(example: Example) -> list[bytes | None]:
    """A call whose result is far longer than its arguments is slow, so it waits to be asked for."""
    slow = {
        a.request for a in example.answers if len(a.outcome) > _LONG_RESULT + 2 * len(a.request)
    }
    return [None if request in slow else request for request in example.script]


class Replay:
    """Verdicts follow from the replies alone, so equal replies are judged only once."""

    def __init__(self, manifest: Manifest, recording: Recording) -> None:
        self._manifest, self.recording = manifest, recording
        self._groups: dict[object, _Group] = {}
        # From the replies so far to the checks' next turn, or to their verdicts.
        self._known: dict[bytes, Turn | list[Verdict]] = {}
        self._known_bytes = 0

    def run(
        self, session: Session, scope: str, checks: tuple[Check, ...], case: int | None = None
    ) -> list[Verdict]:
        """Raises `Stop` if the code had to be stopped. `case` picks one of parametrize's."""
        group = self._groups.get((checks, case)) or self._group(checks, case)
        uses = {name: session.definition(scope, name).uses for name in session.survey.readings}
        transcript = Transcript(session, scope, group.topic + repr(uses).encode())
        while isinstance(known := self._known.get(transcript.state), Turn):
            transcript.take(known)
        if known is not None:
            return known
        conversation = Conversation(transcript, group.script)
        verdicts: list[Verdict] = []
        try:
            for check, examples in group.examples.items():
                after_failure = bool(verdicts and verdicts[-1].failed)
                verdicts.append(self._judge(conversation, check, examples, after_failure, uses))
        except wire.WireError:
            raise session.reject(scope) from None
        self._remember(transcript, verdicts)
        return verdicts

    def _group(self, checks: tuple[Check, ...], case: int | None) -> _Group:
        group = self._groups[checks, case] = _Group(b"%d" % len(self._groups))
        for check in checks:
            group.examples[check] = []
            for example in self.recording[check.name].examples:
                if case in (None, example.case):
                    group.examples[check].append((len(group.script), example))
                    group.script += [wire.NEXT_EXAMPLE, *_sent_ahead(example)]
        return group

    def _judge(
        self,
        conversation: Conversation,
        check: Check,
        examples: list[tuple[int, Example]],
        after_failure: bool,
        uses: Mapping[str, tuple[str, ...]],
    ) -> Verdict:
        recorded = self.recording[check.name]
        for position, example in examples:
            conversation.begin_example(position, after_failure)
            after_failure = False
            ending = replay_example(
                self._manifest, check, recorded, example, conversation.ask, uses
            )
            if ending.failed:
                seen = (example, ending.student.steps, ending.student.functions)
                return Verdict(check, recorded.evidence, ending.failed, ending.fault, *seen)
        return Verdict(check, recorded.evidence)

    def _remember(self, transcript: Transcript, verdicts: list[Verdict]) -> None:
        # A traceback is particular to its student, so nobody else would give these replies.
        raised = any(verdict.failed and verdict.failed.raised for verdict in verdicts)
        if raised or len(transcript.turns) > _MAX_REMEMBERED_TURNS:
            return
        if len(self._known) > _MAX_REMEMBERED or self._known_bytes > _MAX_REMEMBERED_BYTES:
            self._known.clear()
            self._known_bytes = 0
        self._known.update({state: turn for state, turn, _ in transcript.turns})
        self._known[transcript.state] = verdicts
        self._known_bytes += sum(len(s.request) + len(s.outcome) for v in verdicts for s in v.steps)
