"""Turns a failed check, an exception or a stop into a finding."""

import signal

from autograder.checks.failure import UNSAID, CheckFailed
from autograder.diagnosis.diagnose import Diagnosis
from autograder.diagnosis.exceptions import in_plain_words
from autograder.language import N_, joined, phrase
from autograder.loading.survey import Raised
from autograder.results.model import Failure, PartResult, PartStatus
from autograder.sandbox import scratch, wire
from autograder.sandbox.session import Stop
from autograder.text import clipped
from autograder.values.display import shown

_MAX_ERROR_TEXT = 300
_STOPS = {
    "busy": N_(
        "It was still running after {seconds:g} seconds, and was stopped. "
        "Look for a loop that never ends."
    ),
    "endless": N_(
        "It is in a loop that never ends, and was stopped. "
        "The values that could end the loop do not change, or they go round in a circle."
    ),
    "asleep": N_(
        "It waited for {seconds:g} seconds, and was stopped. Take out any sleep or pause."
    ),
    "exit": N_("It ended the Python process (exit code {code}) instead of returning."),
    "crash": N_("It crashed the Python process ({signal})."),
    "files": N_("It wrote more than {files} files or {megabytes} MB, and was stopped."),
    "oversized": N_("It returned far more data than any answer holds."),
    "garbled": N_("It sent the checker something that is not an answer."),
}


def of_exception(raised: Raised, seen: wire.Inspection | None = None) -> Failure:
    """An exception, after the one that caused it, if a definition failed."""
    root = raised.root
    error = f"{root.type}: {clipped(root.text, _MAX_ERROR_TEXT)}".rstrip(": ")
    if root is raised:
        problem = in_plain_words(raised, seen or wire.Inspection())
        return Failure(problem, traceback=raised.traceback, error=error)
    cause = in_plain_words(root, wire.Inspection())
    problem = phrase("{name} could not be defined. {error}", name=raised.name, error=cause)
    return Failure(problem, traceback=(*raised.traceback, *root.traceback), error=error)


def of_stop(stop: Stop, seconds: float) -> Failure:
    """Code that had to be stopped."""
    problem = phrase(
        _STOPS[stop.reason],
        seconds=seconds,
        code=stop.code,
        signal=(signal.strsignal(-stop.code) or "") if stop.code < 0 else "",
        files=scratch.MAX_FILES,
        megabytes=scratch.MAX_BYTES >> 20,
    )
    return Failure(problem, traceback=stop.traceback)


def stop_status(stop: Stop) -> PartStatus:
    """The status of a part that was stopped."""
    return "timeout" if stop.reason in ("busy", "endless", "asleep") else "error"


def of_check(failed: CheckFailed, with_answer: bool) -> Failure:
    """Without the answer, it holds only what is sure to give nothing away."""
    if failed.raised:
        return of_exception(failed.raised)
    got, expected = ("" if v is UNSAID else shown(v) for v in (failed.got, failed.expected))
    if with_answer:
        return Failure(failed.fuller_problem or failed.problem, expected=expected, got=got)
    if not expected and not failed.fuller_problem:
        return Failure(failed.problem, got=got)
    withheld = phrase("This is a grading input, so its answer is not shown yet.")
    # A check may have swapped the two, or worked the answer into what it compares.
    return Failure(joined(" ", failed.problem, withheld), got=got if failed.got_is_own else "")


def recorded_value(outcome: bytes) -> str:
    """What the reference returned, briefly."""
    return shown(wire.outcome(outcome).value)


def part(status: PartStatus, failure: Failure, diagnosis: Diagnosis | None = None) -> PartResult:
    """A part's result, with no points yet."""
    diagnosis = diagnosis or Diagnosis()
    found = diagnosis.named
    return PartResult(
        status,
        0.0,
        0.0,
        mistake=found.mistake if found else None,
        mistake_title=found.title if found else "",
        hint=found.hint if found else "",
        failure=failure,
        behaviour=diagnosis.behaviour,
        curve=diagnosis.curve,
        pattern=diagnosis.pattern,
    )
