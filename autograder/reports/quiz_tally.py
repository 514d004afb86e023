"""Counts a class's quiz answers by question, and within a question by scenario."""

from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence

from msgspec import Struct
from msgspec.structs import replace

from autograder.quiz import variants
from autograder.quiz.answers import letters
from autograder.reports.quiz_review import in_words
from autograder.results.model import Answer, Result
from autograder.spec.compiled import Key
from autograder.spec.manifest import Question


class Difficulty(Struct, frozen=True):
    """How the class did on a question or a scenario. The answers are in words."""

    name: str
    text: str
    graded: bool
    numeric: bool
    key: str
    right: int
    answered: int
    # Missing or malformed.
    unanswered: int
    commonest_wrong: str
    commonest_count: int
    # Where the class was given more than one.
    scenarios: "Sequence[Difficulty]" = ()


def difficulties(
    results: Sequence[Result], questions: Mapping[str, Question], keys: Mapping[str, Key]
) -> list[Difficulty]:
    """Hardest first; then the items that nobody answered, and the practice ones."""
    counts: dict[str, Counter[Answer]] = defaultdict(Counter)
    for result in results:
        for name, answer in result.answers.items():
            counts[name][answer] += 1
    return _ranked([_of_question(n, q, keys.get(n), counts[n]) for n, q in questions.items()])


def _ranked(items: list[Difficulty]) -> list[Difficulty]:
    return sorted(items, key=lambda i: (not i.graded, i.right / i.answered if i.answered else 2))


def _of_question(
    name: str, question: Question, key: Key | None, counts: Counter[Answer]
) -> Difficulty:
    whole = _counted(name, question, key, counts)
    by_scenario: dict[str, Counter[Answer]] = defaultdict(Counter)
    for answer, count in counts.items():
        if key and (own := key.variants.get(answer.variant)):
            by_scenario[own.scenario][answer] = count
    scenarios = []
    for scenario, given in by_scenario.items():
        assert key
        variant = next(iter(given)).variant
        form, own = question.variants[variant], key.variants[variant]
        row = _counted(f"{name}.{scenario}", question, key, given)
        right = _accepted(replace(question, choices=form.choices), own)
        right = "worked out from each student's numbers" if form.numbers else right
        scenarios.append(replace(row, text=form.text, key=right))
    if len(scenarios) == 1:
        return replace(whole, text=scenarios[0].text, key=scenarios[0].key)
    return replace(whole, scenarios=_ranked(scenarios))


def _counted(name: str, question: Question, key: Key | None, counts: Counter[Answer]) -> Difficulty:
    statuses: Counter[str] = Counter()
    wrong: Counter[str] = Counter()
    for answer, count in counts.items():
        statuses[answer.status] += count
        if answer.status == "wrong" and (words := _wrong(question, key, answer)):
            wrong[words] += count
    given, count = min(wrong.items(), key=lambda c: (-c[1], c[0]), default=("", 0))
    return Difficulty(
        name,
        question.text,
        question.graded,
        question.kind == "numeric",
        _accepted(question, key) if key else "",
        statuses["right"],
        statuses["right"] + statuses["wrong"],
        statuses["missing"] + statuses["malformed"],
        given,
        count,
    )


def _accepted(question: Question, key: Key) -> str:
    return " or ".join(_words(question, each) for each in key.accepted)


def _wrong(question: Question, key: Key | None, answer: Answer) -> str:
    """Words that are equal for the same slip in different variants."""
    if not (form := question.variants.get(answer.variant)):
        return _words(question, answer.given)
    if question.kind != "numeric":
        return _words(replace(question, choices=form.choices), variants.as_written(answer))
    right = float(variants.own_key(key, answer).accepted[0]) if key else 0
    if form.numbers and right:
        return f"{float(answer.given) / right:.3g} × the right answer"
    return answer.given


def _words(question: Question, given: str) -> str:
    """Where each student has other letters, they are left out."""
    if not question.variants or question.kind == "numeric":
        return "; ".join(in_words(question, given))
    choices = zip(letters(question), question.choices, strict=True)
    return "; ".join(choice for letter, choice in choices if letter in given)
