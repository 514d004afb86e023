"""Counts what a class did: scores, parts, mistakes and quiz answers."""

from collections import Counter
from collections.abc import Mapping, Sequence
from itertools import chain

from msgspec import Struct

from autograder.results.model import PartResult, Result
from autograder.spec.manifest import QUIZ, Question

BINS = 10


class Group(Struct):
    """Students who went wrong in one way. The first one's part is the example."""

    example: PartResult
    parts: list[str]
    students: list[str]


class Rate(Struct, frozen=True):
    part: str
    passed: int
    failed: int
    # Unattempted, or blocked by another part.
    not_run: int

    @property
    def total(self) -> int:
        return self.passed + self.failed + self.not_run


class Difficulty(Struct, frozen=True):
    name: str
    question: Question
    right: int
    answered: int
    # Missing or malformed.
    unanswered: int
    commonest_wrong: str
    commonest_count: int


def distribution(results: Sequence[Result]) -> list[int]:
    """Students in each tenth of the maximum, and then those with full marks."""
    counts = [0] * (BINS + 1)
    for result in results:
        if result.score is not None and result.max_score:
            tenth = int(BINS * result.score / result.max_score + 1e-9)
            counts[min(max(tenth, 0), BINS)] += 1
    return counts


def rates(results: Sequence[Result], parts: Sequence[str]) -> list[Rate]:
    found = []
    for name in parts:
        counts = Counter(
            part.status
            for result in results
            # A result with a message was never checked: any scores in it were set by staff.
            if not result.message and (part := result.parts.get(name))
        )
        not_run = counts["unattempted"] + counts["blocked"]
        failed = counts.total() - counts["passed"] - not_run
        found.append(Rate(name, counts["passed"], failed, not_run))
    return found


def groups(results: Sequence[Result]) -> tuple[list[Group], list[Group]]:
    """The named mistakes and the unrecognised failures, each commonest first."""
    named: dict[str, Group] = {}
    unnamed: dict[str, Group] = {}
    for result in results:
        for name, part in result.parts.items():
            if part.mistake:
                found, key = named, part.mistake
            elif part.status in ("error", "timeout") or (part.status == "failed" and name != QUIZ):
                # What was stopped has no behaviour, only a reason.
                reason = part.failure.problem if part.failure else part.status
                found, key = unnamed, f"{name} {part.behaviour or reason}"
            else:
                continue
            group = found.get(key) or found.setdefault(key, Group(part, [], []))
            if name not in group.parts:
                group.parts.append(name)
            if result.student not in group.students[-1:]:
                group.students.append(result.student)
    return _ranked(named), _ranked(unnamed)


def _ranked(found: Mapping[str, Group]) -> list[Group]:
    return [found[key] for key in sorted(found, key=lambda key: (-len(found[key].students), key))]


def difficulties(results: Sequence[Result], questions: Mapping[str, Question]) -> list[Difficulty]:
    """Hardest first; then the items that nobody answered, and the practice ones."""
    statuses: dict[str, Counter[str]] = {name: Counter() for name in questions}
    wrong: dict[str, Counter[str]] = {name: Counter() for name in questions}
    for (name, answer), count in Counter(chain(*(r.answers.items() for r in results))).items():
        if name in questions:
            statuses[name][answer.status] += count
            if answer.status == "wrong":
                wrong[name][answer.given] += count
    items = []
    for name, question in questions.items():
        counts = statuses[name]
        given, count = min(wrong[name].items(), key=lambda c: (-c[1], c[0]), default=("", 0))
        answered = counts["right"] + counts["wrong"]
        unanswered = counts["missing"] + counts["malformed"]
        items.append(
            Difficulty(name, question, counts["right"], answered, unanswered, given, count)
        )
    return sorted(
        items, key=lambda i: (not i.question.graded, i.right / i.answered if i.answered else 2)
    )
