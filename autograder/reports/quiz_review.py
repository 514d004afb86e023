"""Quiz answers in words. Only what `review` returns reaches a student's page."""

import string
from collections.abc import Mapping

from msgspec import Struct

from autograder.language import _
from autograder.quiz import variants
from autograder.results.model import Answer, AnswerStatus
from autograder.spec.compiled import Key
from autograder.spec.manifest import Question

Words = tuple[str, ...]


class Item(Struct, frozen=True):
    name: str
    text: str
    practice: bool
    status: AnswerStatus
    given: Words
    accepted: tuple[Words, ...] = ()
    remark: str = ""


def in_words(question: Question, answer: str) -> Words:
    """One entry for each choice that the letters name, or the number."""
    if question.kind == "numeric":
        return (answer,) if answer else ()
    choices = zip(string.ascii_lowercase, question.choices, strict=False)
    return tuple([f"({letter}) {_(choice)}" for letter, choice in choices if letter in answer])


def review(
    questions: Mapping[str, Question], answers: Mapping[str, Answer], keys: Mapping[str, Key]
) -> list[Item]:
    """A graded item with no key here is only `answered`, whatever its mark."""
    return [
        _item(name, asked, answer, variants.own_key(keys[name], answer) if name in keys else None)
        for name, question in questions.items()
        if (answer := answers.get(name)) and (question.graded or answer.status != "missing")
        if (asked := variants.asked(question, answer))
    ]


def _item(name: str, question: Question, answer: Answer, key: Key | None) -> Item:
    status, malformed = answer.status, answer.status == "malformed"
    # The remark on a malformed answer quotes it.
    given = (answer.remark,) if malformed else in_words(question, answer.given)
    if not question.graded:
        why = "" if malformed else _(question.explanation)
        return Item(name, _(question.text), True, status, given, remark=why)
    if key is None:
        status = "answered" if status in ("right", "wrong") else status
        return Item(name, _(question.text), False, status, given)
    accepted = () if status == "right" else tuple(in_words(question, a) for a in key.accepted)
    return Item(name, _(question.text), False, status, given, accepted, _(key.explanation))
