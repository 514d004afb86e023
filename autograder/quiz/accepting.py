"""Reads a further answer that staff accept, for each variant that it applies to."""

import ast
import math
import operator
from collections.abc import Callable, Mapping
from contextlib import suppress

from msgspec.structs import replace

from autograder.errors import UserError
from autograder.quiz import answers as quiz
from autograder.quiz import variants
from autograder.results.model import Answer
from autograder.spec.compiled import Key
from autograder.spec.manifest import Question

Wordings = Mapping[str, tuple[str, ...]]

_OPERATORS: dict[type, Callable[..., float]] = {
    ast.Add: operator.add,
    ast.Sub: operator.sub,
    ast.Mult: operator.mul,
    ast.Div: operator.truediv,
    ast.Pow: math.pow,
    ast.USub: operator.neg,
}


def read(
    name: str, question: Question, key: Key, scenario: str, typed: str, wordings: Wordings
) -> dict[str, str]:
    """The letters or number, by item or by item/variant. With no `scenario`, it is for all."""
    if not question.variants:
        answer = quiz.read_answer(question, typed, wordings)
        if answer.status != "answered":
            raise UserError(answer.remark or "The answer is empty.")
        return {name: answer.given}
    chosen = {v: own for v, own in key.variants.items() if scenario in ("", own.scenario)}
    if question.kind == "numeric":
        found = _numbers(name, question, chosen, typed)
    else:
        found = {v: given for v in chosen if (given := _choices(question, v, typed, wordings))}
    if not found:
        choices = dict.fromkeys(c for v in chosen for c in question.variants[v].choices)
        listed = "".join(f"\n  {choice}" for choice in choices)
        raise UserError(f"Each student has other letters. Give the words of a choice:{listed}")
    return {f"{name}/{variant}": given for variant, given in found.items()}


def widened(keys: Mapping[str, Key], accepted: Mapping[str, tuple[str, ...]]) -> dict[str, Key]:
    """The keys with further answers, which are by item or by item/variant."""

    def one(name: str, key: Key) -> Key:
        own = {variant: one(f"{name}/{variant}", each) for variant, each in key.variants.items()}
        return replace(key, accepted=key.accepted + accepted.get(name, ()), variants=own)

    items = {entry.partition("/")[0] for entry in accepted}
    return {name: one(name, key) if name in items else key for name, key in keys.items()}


def _choices(question: Question, variant: str, typed: str, wordings: Wordings) -> str:
    """The author's letters, if `typed` means the same choices in any order."""
    letters, meanings = quiz.letters(question), set()
    for order in (letters, letters[1:] + letters[:1]):
        asked = variants.asked(question, Answer("missing", variant=variant, order=order))
        answer = quiz.read_answer(asked or question, typed, wordings)
        given = answer.given if answer.status == "answered" else ""
        meanings.add(variants.as_written(Answer("answered", given, order=order)))
    return meanings.pop() if len(meanings) == 1 else ""


def _numbers(name: str, question: Question, keys: Mapping[str, Key], typed: str) -> dict[str, str]:
    if (plain := quiz.read_answer(question, typed, {})).status == "answered":
        if len(keys) > 1:
            raise UserError(
                f"The variants of {name} have different answers. Give a formula, such as "
                f'"2 * answer", or name one scenario, such as {name}.{variants.ORIGINAL}.'
            )
        return dict.fromkeys(keys, plain.given)
    found = {}
    for variant, key in keys.items():
        values = key.values | {"answer": key.accepted[0]}
        # It says nothing of a variant that lacks one of its names, or where it has no value.
        with suppress(SyntaxError, KeyError, ValueError, ArithmeticError):
            if math.isfinite(number := _value(ast.parse(typed.strip(), mode="eval").body, values)):
                found[variant] = f"{number:.10g}"
    if not found:
        raise UserError(
            f"{typed!r} is not a formula for {name}. Use numbers, + - * / **, `answer`, "
            "and the names that the scenario has in braces."
        )
    return found


def _value(node: ast.expr, values: Mapping[str, str]) -> float:
    match node:
        case ast.Constant(int() | float() as number):
            return float(number)
        case ast.Name(name):
            return float(values[name])
        case ast.UnaryOp(sign, operand):
            return _OPERATORS[type(sign)](_value(operand, values))
        case ast.BinOp(left, sign, right):
            return _OPERATORS[type(sign)](_value(left, values), _value(right, values))
    raise ValueError(ast.unparse(node))
