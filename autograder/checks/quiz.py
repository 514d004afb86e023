"""Reads quiz answers as people type them, and marks them."""

import math
import re
import string
import unicodedata
from collections.abc import Mapping
from contextlib import suppress
from typing import Any

import numpy as np

from autograder.checks.compare import numbers
from autograder.checks.kit import Key
from autograder.course.manifest import Question
from autograder.language import _
from autograder.results.model import Answer

_SEPARATORS = re.compile(r"[,;/&+|、]|\band\b|和|与|及")
_LABELLED = re.compile(r"\W*([a-z])\s*[.):、]\s*(.+)", re.S)
_NUMBER = re.compile(r"([-+]?(?:\d+\.?\d*|\.\d+)(?:e[-+]?\d+)?)(?:/(\d+\.?\d*))?")


def folded(text: str) -> str:
    """Without case, width, spacing or punctuation."""
    return re.sub(r"[\W_]+", "", unicodedata.normalize("NFKC", text).casefold())


def letters(question: Question) -> str:
    return string.ascii_lowercase[: len(question.choices)]


def read_answer(question: Question, value: Any, wordings: Mapping[str, tuple[str, ...]]) -> Answer:
    items = value.ravel().tolist() if isinstance(value, np.ndarray) else value
    items = items if isinstance(items, list) else [items]
    items = [item for item in items if item is not None and str(item).strip(" .?")]
    if not items:
        return Answer("missing")
    typed = ", ".join(str(getattr(item, "description", item)) for item in items[:30])[:80]
    if question.kind == "numeric":
        number = _number(items[0]) if len(items) == 1 else None
        if number is None:
            remark = _("{typed} is not a number. Write it like 2.5, with a point.")
            return Answer("malformed", typed, remark.format(typed=repr(typed)))
        return Answer("answered", f"{number:.10g}")
    chosen = [_choices(question, item, wordings) for item in items]
    if not all(chosen):
        remark = _("{typed} is none of the choices. Give a letter from a to {last}.")
        remark = remark.format(typed=repr(typed), last=letters(question)[-1])
        return Answer("malformed", typed, remark)
    given = "".join(sorted(set("".join(chosen))))
    if question.kind == "single" and len(given) > 1:
        return Answer("malformed", typed, _("Choose one answer only."))
    return Answer("answered", given)


def _number(value: Any) -> float | None:
    number = math.nan
    if isinstance(value, str):
        text = unicodedata.normalize("NFKC", value).casefold().replace("−", "-").replace("。", ".")
        if match := _NUMBER.fullmatch(re.sub(r"\s*/\s*", "/", text.strip())):
            with suppress(ZeroDivisionError):
                number = float(match[1]) / float(match[2] or 1)
    elif not isinstance(value, bool) and (array := numbers(value)) is not None and not array.ndim:
        number = float(array)
    return number if math.isfinite(number) else None


def _choices(question: Question, value: Any, wordings: Mapping[str, tuple[str, ...]]) -> str:
    """The letters that `value` names; none if any of it is not a choice."""
    if not isinstance(value, str):
        return ""
    text = unicodedata.normalize("NFKC", value).casefold()
    word = folded(text)
    if len(word) == 1 and word in letters(question):
        return word
    by_wording = {
        folded(wording): letter
        for letter, choice in zip(letters(question), question.choices, strict=True)
        for wording in (choice, *wordings.get(choice, ()))
    }
    if word in by_wording:
        return by_wording[word]
    if (match := _LABELLED.fullmatch(text)) and by_wording.get(folded(match[2])) == match[1]:
        return match[1]
    # "supervised" for "Supervised learning"; but "a" and "b" are letters, and never beginnings.
    begun = {letter for wording, letter in by_wording.items() if wording.startswith(word)}
    pieces = [piece for piece in _SEPARATORS.split(text) if folded(piece)]
    if pieces and pieces != [text]:
        found = [_choices(question, piece, wordings) for piece in pieces]
        return "".join(found) if all(found) else ""
    if set(word) <= set(letters(question)):
        return word
    return begun.pop() if len(begun) == 1 and len(word) >= (6 if word.isascii() else 2) else ""


def is_right(question: Question, given: str, key: Key) -> bool:
    """A select-all item is all or nothing, so ticking everything earns nothing."""
    if question.kind != "numeric":
        return given in key.accepted
    return any(abs(float(given) - float(right)) <= key.tolerance + 1e-12 for right in key.accepted)


def mark(
    questions: Mapping[str, Question],
    table: Mapping[Any, Any],
    wordings: Mapping[str, tuple[str, ...]],
    keys: Mapping[str, Key],
) -> dict[str, Answer]:
    """Items with no key stay `answered`. Practice items carry their own, and say why."""
    typed = {folded(str(name)): value for name, value in table.items() if value is not None}
    answers = {}
    for name, question in questions.items():
        answer = read_answer(question, typed.get(folded(name)), wordings)
        key = keys.get(name)
        if not question.graded:
            accepted = (read_answer(question, question.answer, {}).given,)
            key = Key(accepted, 0.005, question.explanation)
        if key and answer.status == "answered":
            right = is_right(question, answer.given, key)
            remark = "" if question.graded else _(question.explanation)
            answer = Answer("right" if right else "wrong", answer.given, remark)
        answers[name] = answer
    return answers
