"""Answers every variant of the quiz in every way, to see that just what it claims is right."""

import itertools
import re
from collections.abc import Iterator, Mapping

from msgspec.structs import replace

from autograder.quiz import answers as quiz
from autograder.quiz import variants
from autograder.results.model import Answer
from autograder.spec.compiled import Key, PublicSpec
from autograder.spec.manifest import Question

_BY_PLACE = re.compile(
    r"\b(?:of the (?:above|below)|(?:first|second|third|last) (?:choice|option)"
    r"|(?:choice|option) [a-z]\b(?! \w))|(?<!\S)\([a-f]\)",
    re.I,
)
# Beyond this, only the choices by themselves and the claimed sets are tried.
_MOST_FOR_EVERY_SET = 6


def quiz_slips(spec: PublicSpec, keys: Mapping[str, Key]) -> Iterator[str]:
    """A sentence for each, and at most one for a scenario."""
    for name, question in spec.questions.items():
        found: dict[str, str] = {}
        claims: dict[object, set[object]] = {}
        for variant in question.variants:
            # Moved on by one place, no choice has the letter that its author gave it.
            letters = quiz.letters(question)
            draw = Answer("missing", variant=variant, order=letters[1:] + letters[:1])
            asked, claimed = variants.asked(question, draw), keys[name].variants[variant]
            assert asked
            written = dict(zip(letters, question.variants[variant].choices, strict=True))
            right: set[object] = {
                frozenset(map(written.get, a)) if written else a for a in claimed.accepted
            }
            slips = list(_of_variant(spec, asked, variants.own_key(keys[name], draw), right))
            if claims.setdefault((asked.text, frozenset(asked.choices)), {*right}) != right:
                slips.append("reads just as another variant does, but has other answers")
            if slips:
                found.setdefault(claimed.scenario, f"{slips[0]}: {asked.text}")
        yield from (f"The quiz's {name}.{scenario} {slip}" for scenario, slip in found.items())
        if len(claims) > 1 and set.intersection(*claims.values()):
            yield f"One answer is right for every variant of {name}, so it can be passed round"


def _of_variant(spec: PublicSpec, asked: Question, key: Key, right: set[object]) -> Iterator[str]:
    def earns(typed: object) -> bool:
        marked = quiz.mark({"q": asked}, {"q": typed}, spec.wordings, {"q": key})
        return marked["q"].status == "right"

    if asked.kind == "numeric":
        number = float(key.accepted[0])
        for other in (0, -number, number * 2, number / 2):
            if earns(other) and f"{other + 0:.10g}" not in right:
                yield f"claims {number:g}, but its tolerance lets {other:g} pass too"
        return
    if match := _BY_PLACE.search(" ".join([asked.text, *asked.choices, key.explanation])):
        yield f'says "{match[0]}", but each student has the choices in another order'
    choices = dict(zip(quiz.letters(asked), asked.choices, strict=True))
    for letter, choice in choices.items():
        for wording in (choice, *spec.wordings.get(choice, ())):
            read = quiz.read_answer(replace(asked, kind="single"), wording, spec.wordings)
            if (read.status, read.given) != ("answered", letter):
                yield f"has a choice that cannot be told from another, {wording!r}"
    sizes = range(1, len(choices) + 1 if len(choices) <= _MOST_FOR_EVERY_SET else 2)
    tried = {"".join(c) for size in sizes for c in itertools.combinations(choices, size)}
    for letters in sorted(tried | set(key.accepted)):
        if earns(list(letters)) != (frozenset(map(choices.get, letters)) in right):
            yield f"does not mark {[choices[c] for c in letters]} as it claims"
    if all(map(earns, choices)):
        yield "accepts every choice"
