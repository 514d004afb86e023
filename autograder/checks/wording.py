"""Puts calls, values, exceptions and stops into the words that a student reads."""

import math
import signal
from collections.abc import Sequence
from typing import Any

import numpy as np

from autograder.checks.compare import UNSAID, kind_of, numbers
from autograder.language import _
from autograder.results.model import Failure, PartStatus, Place
from autograder.sandbox import scratch, wire
from autograder.sandbox.session import Stop
from autograder.sandbox.values import File
from autograder.sandbox.wire import Raised

_MAX_SHOWN = 12
_ONE_LINE = 88


def literal(value: Any) -> str:
    """Exact, so that pasting it repeats the call."""
    if isinstance(value, File):
        return repr(value.name)
    if isinstance(value, np.ndarray):
        if not value.size:
            return f"np.zeros({value.shape})"
        text = repr(value.tolist()).replace("nan", "np.nan").replace("inf", "np.inf")
        return f"np.array({text})"
    if isinstance(value, list):
        return f"[{', '.join(map(literal, value))}]"
    if isinstance(value, tuple):
        return f"({', '.join(map(literal, value))}{',' * (len(value) == 1)})"
    if isinstance(value, set) and value:
        return "{" + ", ".join(sorted(map(literal, value))) + "}"
    if isinstance(value, dict):
        return "{" + ", ".join(f"{literal(k)}: {literal(v)}" for k, v in value.items()) + "}"
    return (
        f"float('{value}')"
        if isinstance(value, float) and not math.isfinite(value)
        else repr(value)
    )


def pasteable(call: bytes, name: str, parameters: Sequence[str]) -> str:
    """Positional, as in grading, with each argument labelled where there is room."""
    values = wire.decode(call, wire.Call).args or ()
    args = [literal(arg) for arg in values]
    files = [
        f"with open({file.name!r}, 'w', encoding='utf-8') as file:\n    file.write({file.text!r})"
        for file in values
        if isinstance(file, File)
    ]
    if len(line := f"{name}({', '.join(args)})") <= _ONE_LINE:
        return "\n".join([*files, line])
    labels = [*parameters, *[""] * len(args)]
    lines = [
        f"    {arg},  # {label}".rstrip(" #") for arg, label in zip(args, labels, strict=False)
    ]
    return "\n".join([*files, f"{name}(", *lines, ")"])


def shown(value: Any, depth: int = 0) -> str:
    """Short, with enough digits to show any difference that counts."""
    if value is UNSAID:
        return ""
    if isinstance(value, np.ndarray):
        if value.size > 3 * _MAX_SHOWN and value.ndim > 1 and depth == 0 and len(value) > 2:
            return f"[{shown(value[0], 1)}, {shown(value[1], 1)}, ...]  ({kind_of(value)})"
        value = value.tolist()
    if isinstance(value, float):
        return f"{value + 0.0:.8g}"
    if not isinstance(value, list | tuple):
        return repr(value)[:200] if not isinstance(value, dict) or depth == 0 else "{...}"
    if depth > 2:
        return "[...]"
    if len(value) <= _MAX_SHOWN:
        return f"[{', '.join(shown(item, depth + 1) for item in value)}]"[:600]
    ends = [shown(item, depth + 1) for item in (*value[:4], *value[-2:])]
    return f"[{', '.join([*ends[:4], '...', *ends[4:]])}]"[:600]


def first_difference(got: Any, want: Any) -> str:
    """For values too long to be shown whole."""
    theirs, ours = numbers(got), numbers(want)
    if theirs is None or ours is None or theirs.shape != ours.shape or ours.size <= _MAX_SHOWN:
        return ""
    with np.errstate(all="ignore"):
        off = ~(abs(theirs - ours) <= 1e-6 * abs(ours).max())
    index = np.unravel_index(off.argmax(), ours.shape)
    return _("The first difference is at {index}: {got} in place of {expected}.").format(
        index=[int(i) for i in index],
        got=shown(float(theirs[index])),
        expected=shown(float(ours[index])),
    )


def where(place: Place) -> str:
    if place.cell is None:
        return _("{file}, line {line}").format(file=place.file, line=place.line)
    text = _("{file}, cell {cell}, line {line}")
    return text.format(file=place.file, cell=place.cell, line=place.line)


def root_cause(raised: Raised) -> Raised:
    while raised.cause:
        raised = raised.cause
    return raised


def exception_failure(raised: Raised) -> Failure:
    cause = root_cause(raised)
    problem = f"{cause.type}: {cause.text}".rstrip(": ")
    if cause is not raised:
        text = _("{name} could not be defined. {error}")
        problem = text.format(name=raised.name, error=problem)
    return Failure(problem, traceback=(*raised.traceback, *cause.traceback * (cause is not raised)))


def stop_status(stop: Stop) -> PartStatus:
    return "timeout" if stop.reason in ("busy", "asleep") else "error"


def stop_failure(stop: Stop, seconds: float) -> Failure:
    problem = {
        "busy": _(
            "It was still running after {seconds:g} seconds, and was stopped. "
            "Look for a loop that never ends."
        ),
        "asleep": _(
            "It waited for {seconds:g} seconds, and was stopped. Take out any sleep or pause."
        ),
        "exit": _("It ended the Python process (exit code {code}) instead of returning."),
        "crash": _("It crashed the Python process ({signal})."),
        "files": _("It wrote more than {files} files or {megabytes} MB, and was stopped."),
        "oversized": _("It returned far more data than any answer holds."),
        "garbled": _("It sent the checker something that is not an answer."),
    }[stop.reason].format(
        seconds=seconds,
        code=stop.code,
        signal=signal.strsignal(-stop.code) if stop.code < 0 else "",
        files=scratch.MAX_FILES,
        megabytes=scratch.MAX_BYTES >> 20,
    )
    return Failure(problem, traceback=stop.traceback)


def message(hint: str, failure: Failure | None) -> str:
    """All of it as plain text."""
    if failure is None:
        return hint
    lines = [hint, failure.check and _("Check: {title}").format(title=failure.check)]
    lines += [failure.call, failure.problem]
    lines += [failure.expected and _("Expected: {value}").format(value=failure.expected)]
    lines += [failure.got and _("Got: {value}").format(value=failure.got)]
    lines += [f"{where(place)}: {place.code}" for place in failure.traceback]
    return "\n".join(filter(None, lines))
