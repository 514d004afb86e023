"""Gives each student id its own quiz: a variant of each question, with its choices in an order.

Nothing but the id and the variants' names goes into the draw, so every machine draws the same.
"""

import hashlib
import string
from collections.abc import Mapping
from typing import Any

from msgspec.structs import replace

from autograder.language import phrase
from autograder.quiz import answers as quiz
from autograder.results.model import Answer
from autograder.spec.compiled import Key
from autograder.spec.manifest import STUDENT_ID, Question
from autograder.values.display import shown

# The id in the reference. It gets the questions of quiz.toml, as they are written there.
STAFF = "staff"
# The name of the scenario that quiz.toml holds.
ORIGINAL = "original"
_MAX_ID = 100


def hashed(*texts: str) -> str:
    """Handouts that are out depend on this, so it may never change."""
    return hashlib.sha256("\n".join(texts).encode(errors="replace")).hexdigest()[:12]


def are_used(questions: Mapping[str, Question]) -> bool:
    """Whether this quiz has variants."""
    return any(question.variants for question in questions.values())


def version(questions: Mapping[str, Question]) -> str:
    """Changes when an id may get other questions. It stays when a text is reworded."""
    each = (f"{n} {len(q.choices)} {v}" for n, q in questions.items() for v in q.variants)
    return hashed(*sorted(each))[:6]


def folded_id(typed: str) -> str:
    """Without case, spacing, punctuation, or the zeros that a number cannot start with."""
    plain = quiz.folded(typed)
    return (plain.lstrip("0") or "0") if plain.isdigit() else plain


def id_in(table: Mapping[str, Any]) -> str:
    """The id in a table of answers, as it was typed. It is empty if there is none."""
    wanted = quiz.folded(STUDENT_ID)
    given = (v for name, v in table.items() if quiz.folded(name) == wanted and v is not None)
    value = next(given, "")
    if isinstance(value, float):
        value = int(value) if value.is_integer() else str(value)
    typed = shown(value) if type(value) is int else value if isinstance(value, str) else ""
    typed = " ".join(typed.split())[:_MAX_ID]
    return typed if folded_id(typed) else ""


def drawn(name: str, question: Question, student_id: str) -> Answer:
    """The variant and the order of choices that this id gets, with no answer yet."""
    who, letters = folded_id(student_id), quiz.letters(question)
    if who == STAFF:
        return Answer("missing", variant=hashed(name, ORIGINAL), order=letters)
    # Each variant has a rank of its own, so a new one leaves most ids with the one they had.
    variant = min(question.variants, key=lambda variant: hashed(who, variant))
    order = "".join(sorted(letters, key=lambda letter: hashed(who, name, letter)))
    return Answer("missing", variant=variant, order=order)


def asked(question: Question, answer: Answer) -> Question | None:
    """The question as the student saw it. None if that is not known."""
    if not question.variants:
        return question
    variant = question.variants.get(answer.variant)
    if not variant or len(answer.order) != len(variant.choices):
        return None
    choices = tuple(variant.choices[string.ascii_lowercase.index(c)] for c in answer.order)
    return Question(
        question.kind, phrase(variant.text, **variant.numbers), choices, question.points
    )


def own_key(key: Key, answer: Answer) -> Key:
    """The key of the student's variant, in the letters that they saw."""
    if not (found := key.variants.get(answer.variant)):
        return key
    accepted = found.accepted
    if answer.order:
        pairs = list(zip(string.ascii_lowercase, answer.order, strict=False))
        accepted = tuple("".join(own for own, c in pairs if c in one) for one in accepted)
    return Key(accepted, found.tolerance, phrase(found.explanation, **found.values))


def is_right(question: Question, answer: Answer, key: Key) -> bool:
    """Whether `key` accepts a well-formed answer to the student's own variant."""
    return quiz.is_right(question, answer.given, own_key(key, answer))


def as_written(answer: Answer) -> str:
    """A well-formed answer in the letters that its choices have in the author's files."""
    if not answer.order:
        return answer.given
    pairs = zip(string.ascii_lowercase, answer.order, strict=False)
    return "".join(sorted(written for own, written in pairs if own in answer.given))


def mark(
    questions: Mapping[str, Question],
    table: Mapping[str, Any],
    wordings: Mapping[str, tuple[str, ...]],
    keys: Mapping[str, Key],
) -> dict[str, Answer]:
    """Marks the table's answers to its id's questions. With no id, those stay `answered`."""
    if not are_used(questions):
        return quiz.mark(questions, table, wordings, keys)
    if not (student_id := id_in(table)):
        return quiz.mark(questions, table, wordings, {})
    draws = {n: drawn(n, q, student_id) for n, q in questions.items() if q.variants}
    own = {name: asked(questions[name], draw) or questions[name] for name, draw in draws.items()}
    own_keys = {name: own_key(key, draws[name]) for name, key in keys.items()}
    marked = quiz.mark({**questions, **own}, table, wordings, own_keys)
    for name, draw in draws.items():
        marked[name] = replace(marked[name], variant=draw.variant, order=draw.order)
    return marked
