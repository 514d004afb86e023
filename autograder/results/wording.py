"""A result's texts. They are stored in English, as templates and values, and translated last."""

from collections.abc import Callable, Iterator
from typing import Literal

from msgspec.structs import replace

from autograder.language import Phrase, _, phrase, speaking
from autograder.results.model import Failure, PartResult, Place, Result, Variable, Wording

Role = Literal["check", "call", "problem", "error", "value", "place"]


def where(place: Place) -> Phrase:
    """The file, cell and line."""
    if place.cell is None:
        return phrase("{file}, line {line}", file=place.file, line=place.line)
    values = {"file": place.file, "cell": place.cell, "line": place.line}
    return phrase("{file}, cell {cell}, line {line}", **values)


def lines(failure: Failure) -> Iterator[tuple[Role, str]]:
    """A failure as a student reads it, in the language in use, wherever it is plain text."""
    if failure.check:
        yield "check", _("Check: {title}").format(title=failure.check)
    if failure.call:
        yield "call", failure.call
    yield "problem", failure.problem
    if failure.error:
        yield "error", failure.error
    if failure.expected:
        yield "value", _("Expected: {value}").format(value=failure.expected)
    if failure.got:
        yield "value", _("Got: {value}").format(value=failure.got)
    for place in failure.traceback:
        yield "place", f"{_(where(place))}: {place.code}"


def suspects(part: PartResult) -> tuple[Place, ...]:
    """The lines to look at."""
    return (part.suspect, *part.other_suspects) if part.suspect else ()


def suspicion(part: PartResult) -> str:
    """What is known of those lines, in the language in use."""
    if part.together:
        return _("One small change at each of these lines is enough to put this right.")
    if part.other_suspects:
        return _("One small change at any one of these lines is enough to put this right.")
    return _("One small change at this line is enough to put this right.")


def variable(seen: Variable) -> str:
    """Its shape and its values, in the language in use."""
    if not seen.first:
        return _("{name} has shape {shape}").format(name=seen.name, shape=seen.shape)
    text = f"{seen.name} = {seen.first}"
    if seen.shape:
        text = _("{text}, shape {shape}").format(text=text, shape=seen.shape)
    return _("{text}; last {value}").format(text=text, value=seen.last) if seen.last else text


def message(part: PartResult) -> str:
    """The hint and the failure together."""
    failure = [text for _role, text in lines(part.failure)] if part.failure else []
    hint = f"{part.mistake_title} {part.hint}".strip()
    located = [f"{_(where(place))}: {place.code}" for place in suspects(part)]
    located[:0] = [suspicion(part)] if located else []
    return "\n".join(filter(None, [hint, *located, part.pattern, *failure]))


def stored(result: Result) -> Result:
    """The result as plain data, in English, with what is needed to translate it."""
    wordings = dict(result.wordings)

    def plain(text: str) -> str:
        if not isinstance(text, Phrase):
            return text
        if text.values:
            wordings[str(text)] = _wording(text)
        return str(text)

    with speaking({}):
        return replace(_reworded(result, plain), wordings=wordings)


def in_language(result: Result) -> Result:
    """A stored result in the language in use."""
    return replace(_reworded(result, lambda text: _(as_phrase(result, text))), wordings={})


def as_phrase(result: Result, text: str) -> str:
    """One text of a stored result, with the template and values that it was made from."""
    return _phrase(result.wordings[text]) if text in result.wordings else text


def _wording(said: Phrase) -> Wording:
    values = {name: _wording(v) if isinstance(v, Phrase) else v for name, v in said.values.items()}
    return Wording(said.template, values)


def _phrase(wording: Wording) -> Phrase:
    values = {
        name: _phrase(v) if isinstance(v, Wording) else v for name, v in wording.values.items()
    }
    return phrase(wording.template, **values)


def _reworded(result: Result, change: Callable[[str], str]) -> Result:
    """The result with `change` applied to each text that is ours or an author's."""
    return replace(
        result,
        message=change(result.message),
        notes=tuple(map(change, result.notes)),
        parts={name: _reworded_part(part, change) for name, part in result.parts.items()},
        answers={
            name: replace(answer, remark=change(answer.remark)) if answer.remark else answer
            for name, answer in result.answers.items()
        },
    )


def _reworded_part(part: PartResult, change: Callable[[str], str]) -> PartResult:
    if part.notes:
        part = replace(part, notes=tuple(map(change, part.notes)))
    if not (failure := part.failure):
        return part
    part = replace(
        part,
        mistake_title=change(part.mistake_title),
        hint=change(part.hint),
        pattern=change(part.pattern),
        failure=replace(failure, check=change(failure.check), problem=change(failure.problem)),
    )
    return replace(part, message=message(part))
