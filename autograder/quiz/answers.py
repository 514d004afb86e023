"""Reads quiz answers as people type them, and marks them."""

import math
import re
import string
import unicodedata
from collections.abc import Iterable, Mapping
from contextlib import suppress
from functools import lru_cache
from typing import Any

import numpy as np

from autograder.checks.numeric import numbers
from autograder.language import phrase
from autograder.results.model import Answer
from autograder.spec.compiled import Key
from autograder.spec.manifest import Question
from autograder.values.display import shown

_MAX_TYPED = 600
_SEPARATORS = re.compile(r"[,;/&+|、]|\band\b|以及|还有|和|与|及|跟")
_LABELLED = re.compile(r"\W*([a-z])(?:\s*[.):、。,]\s*|\s+|(?=[^\x00-\x7f]))(.+)", re.S)
_NUMBER = re.compile(r"([-+]?(?:\d+\.?\d*|\.\d+)(?:e[-+]?\d+)?)(?:/(\d+\.?\d*))?")
# "I choose ...", "the answer is ...", "about ...", "option ...".
_PREAMBLE = re.compile(
    r"^\W*(?:我的?|正确的?|应该?)?(?:答案?|选[择项]?|结果|大?约|等于)(?:选项|是|为|选|等于)?[\s:]*"
)
_OPTION = re.compile(r"(?<=[a-z])\s*选?项|选项|问题。?$")
_DIGITS = dict(zip("零〇一二两三四五六七八九", "001223456789", strict=True))
_UNITS = {"千": 1000, "百": 100, "十": 10}
_NUMERAL = re.compile(r"(?:(\d)千)?(?:0?(\d)百)?(?:0?(\d?)十)?(0?\d)?")
_QUOTES = str.maketrans(dict.fromkeys("“”‘’「」『』'", '"') | {"、": ","})
# A hyphen between words, and a point that is not in a number, are punctuation too.
_PUNCTUATION = re.compile(
    r"[\s,;:!?_'\"`()\[\]。、“”‘’「」【】《》]|\.(?!\d)|(?<=[^\W\d])-(?=[^\W\d]{2})"
)
_ENTRY = re.compile(r'"(\w+)"\s*:')


@lru_cache(512)
def folded(text: str) -> str:
    """Without case, width, spacing or punctuation."""
    return re.sub(r"[\W_]+", "", unicodedata.normalize("NFKC", text).casefold())


def letters(question: Question) -> str:
    """Those of its choices."""
    return string.ascii_lowercase[: len(question.choices)]


def read_answer(question: Question, value: Any, wordings: Mapping[str, tuple[str, ...]]) -> Answer:
    """The letters or the number that `value` stands for, not yet marked."""
    items = value.ravel().tolist() if isinstance(value, np.ndarray) else value
    items = items if isinstance(items, list) else [items]
    items = [item for item in items if not _is_blank(item)]
    if not items:
        return Answer("missing")
    typed = ", ".join(shown(item) if isinstance(item, int) else str(item) for item in items[:30])[
        :80
    ]
    if question.kind == "numeric":
        number = _number(items[0]) if len(items) == 1 else None
        if number is None:
            remark = phrase(
                "{typed} is not a number. Write it like 2.5, with a point.", typed=repr(typed)
            )
            return Answer("malformed", typed, remark)
        return Answer("answered", f"{number:.10g}")
    chosen = [_choices(question, item, wordings) for item in items]
    if not all(chosen):
        remark = phrase(
            "{typed} is none of the choices. Give a letter from a to {last}.",
            typed=repr(typed),
            last=letters(question)[-1],
        )
        return Answer("malformed", typed, remark)
    given = "".join(sorted(set("".join(chosen))))
    if question.kind == "single" and len(given) > 1:
        return Answer("malformed", typed, phrase("Choose one answer only."))
    return Answer("answered", given)


def _is_blank(item: Any) -> bool:
    return (
        item is None or item is ... or (isinstance(item, str) and not item.strip(" .?\u3000。？"))
    )


def _number(value: Any) -> float | None:
    number = math.nan
    if isinstance(value, str) and len(value) <= _MAX_TYPED:
        text = unicodedata.normalize("NFKC", value).casefold().replace("−", "-").replace("。", ".")
        text = _in_digits(_PREAMBLE.sub("", text).strip().removesuffix("."))
        if match := _NUMBER.fullmatch("/".join(piece.strip() for piece in text.split("/"))):
            with suppress(ZeroDivisionError):
                number = float(match[1]) / float(match[2] or 1)
    elif not isinstance(value, bool) and (array := numbers(value)) is not None and not array.ndim:
        number = math.nan if array.imag else float(array)
    return number if math.isfinite(number) else None


def _in_digits(text: str) -> str:
    """Chinese numerals, such as 二百六十, 负零点八 and 四分之一, as Python would write them."""
    if text.isascii():
        return text
    sign = "-" if text.startswith(("负", "-")) else ""
    text = "".join(_DIGITS.get(c, c) for c in text[len(sign) :])
    terms = [term.partition("点") for term in reversed(text.split("分之"))]
    return sign + "/".join(_whole(whole) + "." * bool(point) + rest for whole, point, rest in terms)


def _whole(text: str) -> str:
    match = _NUMERAL.fullmatch(text)
    if not match or not (units := [unit for name, unit in _UNITS.items() if name in text]):
        return text
    terms = zip(match.groups(), _UNITS.values(), strict=False)
    total = sum(int(digit or 1) * unit for digit, unit in terms if digit is not None)
    # 二百六 is 260, and 二百零六 is 206.
    last = match[4] or "0"
    return str(total + int(last) * (1 if len(last) == 2 else units[-1] // 10))


def _choices(question: Question, value: Any, wordings: Mapping[str, tuple[str, ...]]) -> str:
    """The letters that `value` names; none if any of it is not a choice."""
    if not isinstance(value, str) or len(value) > _MAX_TYPED:
        return ""
    text = unicodedata.normalize("NFKC", value).casefold()
    word = folded(text)
    if len(word) == 1 and word in letters(question) and _gist(text) == word:
        return word
    pairs = tuple(
        (wording, letter)
        for letter, choice in zip(letters(question), question.choices, strict=True)
        for wording in (choice, *wordings.get(choice, ()))
    )
    if worded := _by_wording(value, pairs):
        return worded if len(worded) == 1 else ""
    if (match := _LABELLED.fullmatch(text)) and match[1] in _by_wording(match[2], pairs):
        return match[1]
    # Only what has no operator in it can be a part of a wording, or several run together.
    by_wording = {
        folded(w): letter for w, letter in pairs if _by_wording(folded(w), pairs) == letter
    }
    bare = _OPTION.sub(" ", _PREAMBLE.sub("", text))
    if bare != text and (found := _choices(question, bare, wordings)):
        return found
    if several := _several(word, by_wording):
        return several
    # "supervised" for "Supervised learning"; but "a" and "b" are letters, and never beginnings.
    begun = {letter for wording, letter in pairs if _gist(wording).startswith(_gist(text))}
    pieces = [piece for piece in _SEPARATORS.split(text) if folded(piece)]
    if pieces and pieces != [text]:
        each = [_choices(question, piece, wordings) for piece in pieces]
        return "".join(each) if all(each) else ""
    if set(word) <= set(letters(question)):
        return word
    return begun.pop() if len(begun) == 1 and len(word) >= (6 if word.isascii() else 2) else ""


def _by_wording(typed: str, pairs: tuple[tuple[str, str], ...]) -> str:
    """The letters of the wordings that are nearest to what was typed, if any is near."""
    for simplified in (_unspaced, lambda text: _unspaced(text).casefold(), _gist):
        if found := {letter for text, letter in pairs if simplified(text) == simplified(typed)}:
            return "".join(sorted(found))
    return ""


@lru_cache(512)
def _unspaced(text: str) -> str:
    return "".join(unicodedata.normalize("NFKC", text).split())


@lru_cache(512)
def _gist(text: str) -> str:
    """Without case, spacing or a sentence's punctuation. Signs and operators stay."""
    return _PUNCTUATION.sub("", unicodedata.normalize("NFKC", text).casefold())


def _several(word: str, by_wording: Mapping[str, str]) -> str:
    """Wordings one after another. They may hold commas, so the text cannot be split at those."""
    found = ""
    for wording in sorted(by_wording, key=len, reverse=True):
        # A number or a letter may be part of anything.
        if len(wording.encode()) > 5 and not wording.isdigit() and wording in word:
            word, found = word.replace(wording, ","), found + by_wording[wording]
    return found if len(found) > 1 and not _SEPARATORS.sub("", word) else ""


def table_as_text(lines: Iterable[str]) -> dict[str, object]:
    """The entries of a table that Python cannot run, a line at a time."""
    table: dict[str, object] = {}
    for line in lines:
        code = line[:_MAX_TYPED].partition("#")[0]
        code = unicodedata.normalize("NFKC", code).translate(_QUOTES).strip()
        pieces = _ENTRY.split(code)
        for name, typed in zip(pieces[1::2], pieces[2::2], strict=True):
            value = typed.replace('"', "").strip(" ,;。}")
            table[name] = None if value == "None" else value
        if code.startswith("}") or code.endswith("}"):
            break
    return table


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
            remark = "" if question.graded else question.explanation
            answer = Answer("right" if right else "wrong", answer.given, remark)
        answers[name] = answer
    return answers
