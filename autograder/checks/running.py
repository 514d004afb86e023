"""Runs a check's body on one example, and says how it ended."""

import copy
import re
import textwrap
from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace
from pathlib import Path
from types import TracebackType
from typing import Any

import numpy as np

from autograder.checks.caller import Caller
from autograder.checks.compare import agrees, any_container
from autograder.checks.declare import PUBLIC_SOURCES, Check, blame
from autograder.checks.expectations import should_raise
from autograder.checks.failure import UNSAID, CheckFailed, CheckFault, StudentError
from autograder.checks.proxies import Solution, returned_none
from autograder.language import joined, phrase
from autograder.sandbox import wire
from autograder.sandbox.wire import Ask
from autograder.spec.compiled import Example, RecordedCheck
from autograder.spec.manifest import Manifest
from autograder.text import clipped
from autograder.values import codec
from autograder.values.stand_ins import Handle

# What Python raises when a value is not of the form that the code expects.
_MISFITS = (TypeError, AttributeError, LookupError, ValueError, ArithmeticError, StopIteration)
_DID_NOT_RAISE = re.compile(r"DID NOT RAISE (?:<class ')?([^']*)")
_MAX_MESSAGE = 1_000
_ONLY_DRAWN = "`reference` may be given drawn inputs only, not a student's result"


@dataclass(frozen=True)
class Ending:
    """How one example ended."""

    student: Caller
    failed: CheckFailed | None = None
    # The check itself broke: where, and how.
    fault: str = ""
    error: BaseException | None = None


# Runs one example again, on other replies.
Rerun = Callable[[Ask], Ending]


def run_example(
    manifest: Manifest,
    check: Check,
    values: dict[str, Any],
    case: int,
    student: Caller,
    reference: Caller,
) -> Ending:
    """`values` are the drawn arguments. It raises only if a child is stopped or lost."""
    if check.cases[case]:
        values |= copy.deepcopy(check.cases[case])
    for name, caller in (("student", student), ("reference", reference)):
        if name in check.fixtures:
            values[name] = Solution(manifest, caller)
    joint = manifest.parts.get(check.terms.part)
    lenient = any(map(manifest.returns, joint.joins if joint else [check.terms.part]))
    token = any_container.set(lenient)
    error: BaseException | None = None
    try:
        with np.errstate(all="ignore"):
            check.body(**values)
    except BaseException as raised:
        # pytest's outcomes are no Exceptions, and importing them would slow the checker down.
        if isinstance(raised, KeyboardInterrupt):
            raise
        error = raised
    finally:
        any_container.reset(token)
    for caller in (student, reference):
        if caller.error and not isinstance(caller.error, CheckFailed | CheckFault):
            raise caller.error
    error = student.error or reference.error or error
    student.close()
    reference.close()
    return (
        replace(_ending(check, error, student, reference), error=error)
        if error
        else Ending(student)
    )


def replay_example(
    manifest: Manifest,
    check: Check,
    recorded: RecordedCheck,
    example: Example,
    ask: Ask,
    uses: Mapping[str, tuple[str, ...]] | None = None,
) -> Ending:
    """Runs an example against a student, with the reference's recorded answers."""
    student = Caller(ask, recorded.in_place, recorded.operations)
    reference = Caller(recorded_answers(example), recorded.in_place)
    student.uses = uses or {}
    values = codec.decode_trusted(example.arguments)
    return run_example(manifest, check, values, example.case, student, reference)


def recorded_answers(example: Example) -> Ask:
    """Answers in the reference's place."""
    answers = iter(example.answers)

    def ask(request: bytes) -> bytes:
        answer = next(answers, None)
        if answer is None:
            raise CheckFault("a check must use `reference` in the same way for every student")
        if request != answer.request and not _nearly_same(request, answer.request):
            raise CheckFault(_ONLY_DRAWN)
        return answer.outcome

    return ask


def _nearly_same(*requests: bytes) -> bool:
    """Arguments that a check computes may differ in their last bits from machine to machine."""
    read = codec.trusted_decoder(wire.Request, lambda stand_in: repr(vars(stand_in)))
    first, second = ([r.target, r.action, r.args, r.kwargs] for r in map(read, requests))
    return agrees(first, second, rtol=1e-9)


def _ending(check: Check, error: BaseException, student: Caller, reference: Caller) -> Ending:
    last = wire.outcome(student.steps[-1].outcome) if student.steps else None
    if isinstance(error, StudentError):
        raised = error.raised
        return Ending(student, CheckFailed(f"{raised.type}: {raised.text}", raised=raised))
    if isinstance(error, CheckFailed):
        failed = replace(error)
    elif isinstance(error, AssertionError) or type(error).__name__ == "Failed":
        failed = _from_assertion(check, error)
    elif isinstance(error, _MISFITS) and last and not _is_lenient(student):
        # The same check went through on the reference's results, so it is this one that differs.
        problem = phrase("The result is not in the form that the task asks for.")
        failed = CheckFailed(
            problem, fuller_problem=joined("\n", problem, _line(check, error), _named(error))
        )
    else:
        cause = (
            error if isinstance(error, Exception) else RuntimeError("a check cannot skip or exit")
        )
        fault = f"{check.path.name}, {check.name}, {blame(cause, check.path)}"
        return Ending(student, CheckFailed(phrase("This does not hold.")), fault)
    is_plot = last and wire.read_request(student.steps[-1].request).form == "plot"
    if last and not is_plot and not isinstance(error, CheckFailed):
        failed.got = last.value
        if reference.steps and reference.steps[-1].request == student.steps[-1].request:
            want = wire.outcome(reference.steps[-1].outcome).value
            if not isinstance(want, Handle) and not _is_worded(error):
                failed.expected = want
    if last and last.value is None and not failed.mistake and _was_due(failed, error, student):
        failed = returned_none(last)
    if last and failed.got is not UNSAID:
        failed.got_is_own = _is_from(failed.got, last.value)
    return Ending(student, failed)


def _is_from(got: Any, returned: Any) -> bool:
    """Whether `got` is what the student's last call returned, or one of its results."""
    results = list(returned[:10]) if isinstance(returned, tuple | list) else []
    return got is returned or any(
        agrees(got, result, rtol=0, atol=0) for result in [returned, *results]
    )


def _is_lenient(student: Caller) -> bool:
    """Whether every result came in a declared form, which leaves a check no cause to raise."""
    return all(
        wire.read_request(step.request).form in ("numbers", "plot") for step in student.steps
    )


def _was_due(failed: CheckFailed, error: BaseException, student: Caller) -> bool:
    """Whether the None that the last call returned is what the check fell over."""
    if wire.read_request(student.steps[-1].request).action != "call":
        return False
    compared = failed.got is None and failed.expected is not None and failed.expected is not UNSAID
    return compared or (isinstance(error, _MISFITS) and "'NoneType'" in str(error))


def _is_worded(error: BaseException) -> bool:
    return bool(str(error).strip())


def _from_assertion(check: Check, error: BaseException) -> CheckFailed:
    said, plain = str(error).strip(), phrase("This does not hold.")
    if not _is_worded(error):
        return CheckFailed(plain, fuller_problem=joined("\n", plain, _line(check, error)))
    if found := _DID_NOT_RAISE.match(said):
        return CheckFailed(should_raise(found[1]))
    first, step = said.partition("\n")[0], _own_step(check, error)
    constants = step.tb_frame.f_code.co_consts if step else ()
    if any(isinstance(text, str) and text.partition("\n")[0] == first for text in constants):
        return CheckFailed(phrase(first))
    # A message that was put together may hold the right answer.
    by_library = not step or step.tb_next
    return CheckFailed(plain, fuller_problem=clipped(said if by_library else first, _MAX_MESSAGE))


def _named(error: BaseException) -> str:
    return clipped(f"{type(error).__name__}: {error}", _MAX_MESSAGE)


def _own_step(check: Check, error: BaseException) -> TracebackType | None:
    """The innermost frame that is the author's."""
    found, step = None, error.__traceback__
    while step:
        folder = Path(step.tb_frame.f_code.co_filename).parent
        # The public and the staff's folder are both named after the assignment.
        is_ours = step.tb_frame.f_globals.get("__package__") == __package__
        found = step if folder.name == check.path.parent.name and not is_ours else found
        step = step.tb_next
    return found


def _line(check: Check, error: BaseException) -> str:
    """The statement that failed, if students can read it anyway."""
    step: Any = _own_step(check, error)
    if check.hidden or not step:
        return ""
    code = step.tb_frame.f_code
    first, last, *_columns = list(code.co_positions())[step.tb_lasti // 2]
    lines = PUBLIC_SOURCES.get(code.co_filename, "").splitlines(keepends=True)[
        (first or 1) - 1 : last
    ]
    return clipped(textwrap.dedent("".join(lines)).strip(), _MAX_MESSAGE)
