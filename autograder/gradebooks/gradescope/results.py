"""A result as Gradescope's results.json. Students read what is visible at once, and resubmit."""

from collections.abc import Iterable, Iterator, Mapping
from typing import Any

from autograder.language import _
from autograder.reports import quiz_review
from autograder.results.model import PartResult, Result, Status
from autograder.spec.compiled import Key
from autograder.spec.manifest import Question
from autograder.text import visible

Json = dict[str, Any]


def graded(
    result: Result,
    guessable: Mapping[str, PartResult | None],
    revealed: Mapping[str, PartResult],
    questions: Mapping[str, Question],
    keys: Mapping[str, Key],
) -> Json:
    """Reports graded work. `revealed` holds parts judged again, with hidden answers shown.

    Of the parts that are `guessable`, only the verdict that they get at home is shown at once.
    """
    tests = []
    for name, part in result.parts.items():
        if part.by_hand:
            # Its points come from Gradescope's own rubric.
            tests += [_test(name, part)] if part.failure else []
            continue
        score = {"score": part.score, "max_score": part.max_score}
        if name in guessable:
            if at_home := guessable[name]:
                title = _("{part}: every question answered").format(part=name)
                tests.append(_test(title, at_home))
            items = () if part.checks else quiz_review.review(questions, result.answers, keys)
            tests.append(
                _test(name, revealed.get(name, part), _review(items), held_back=True) | score
            )
            continue
        tests.append(_test(name, part) | score)
        if name in revealed and revealed[name].message != part.message:
            title = _("{part}: the expected answer").format(part=name)
            tests.append(_test(title, revealed[name], held_back=True))
    lines = list(result.notes)
    if guessable:
        lines.append(_("The quiz's score and your total are shown once grades are published."))
    return _report("graded", lines, tests) | {"score": result.score}


def unreadable(result: Result) -> Json:
    """Reports why the work could not be read."""
    lines = [_("Your work could not be read, so it has no score. Put this right and submit again.")]
    return _unscored("unreadable", [*lines, result.message])


def grader_error() -> Json:
    """Reports a fault of ours, without the cause, which may quote a hidden check."""
    text = _("The grader failed, so your work has no score yet. Please tell the course staff.")
    return _unscored("grader_error", [text])


def _unscored(status: Status, lines: Iterable[str]) -> Json:
    """Gradescope rejects a report without a score, and would then show none of its text."""
    placeholder = _("The 0 that Gradescope shows is not your grade.")
    return _report(status, [*lines, placeholder], []) | {"score": 0}


def _report(status: Status, lines: Iterable[str], tests: list[Json]) -> Json:
    return _output(lines) | {
        "visibility": "visible",
        "stdout_visibility": "hidden",
        "extra_data": {"status": status},
        "tests": tests,
    }


def _test(name: str, part: PartResult, more: Iterable[str] = (), held_back: bool = False) -> Json:
    return _output([part.message, *part.notes, *more]) | {
        "name": name,
        "name_format": "text",
        "status": "passed" if part.status == "passed" else "failed",
        "visibility": "after_published" if held_back else "visible",
    }


def _output(lines: Iterable[str]) -> Json:
    # Left unsaid, the format of the top-level output is a kind of HTML.
    return {"output": visible("\n".join(filter(None, lines))), "output_format": "text"}


def _review(items: Iterable[quiz_review.Item]) -> Iterator[str]:
    for item in items:
        if item.practice:
            continue
        yield f"\n{'✓' if item.status == 'right' else '✗'} {item.name}: {item.text}"
        if item.given:
            yield _("Your answer: {answer}").format(answer="; ".join(item.given))
        for words in item.accepted:
            yield _("Right answer: {answer}").format(answer="; ".join(words))
        yield item.remark
