"""Counts what a class did: scores, parts and mistakes."""

from collections import Counter
from collections.abc import Mapping, Sequence

from msgspec import Struct

from autograder.results.model import Failure, PartResult, PartStatus, Result
from autograder.spec.manifest import QUIZ

BINS = 10


class Group(Struct):
    """Students who went wrong in one way. The first one's part is the example."""

    example: PartResult
    parts: list[str]
    students: list[str]
    # How many of them were given each hint. A hint may quote the student's own names.
    hints: Counter[str]


class Rate(Struct, frozen=True):
    part: str
    passed: int
    failed: int
    # Unattempted, or blocked by another part.
    not_run: int

    @property
    def total(self) -> int:
        return self.passed + self.failed + self.not_run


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


def parts_with(result: Result, status: PartStatus) -> list[str]:
    """The names of the student's parts that have this status."""
    return [name for name, part in result.parts.items() if part.status == status]


def is_blank(result: Result) -> bool:
    """Whether the work was read, and no part that the grader checks was attempted."""
    checked = [part for part in result.parts.values() if part.max_score and not part.by_hand]
    untouched = (p.status in ("unattempted", "blocked") and not p.mistake for p in checked)
    return bool(checked) and not result.message and all(untouched)


def groups(results: Sequence[Result]) -> tuple[list[Group], list[Group]]:
    """The named mistakes and the unrecognised failures, each commonest first."""
    named: dict[tuple[str, ...], Group] = {}
    unnamed: dict[tuple[str, ...], Group] = {}
    for result in results:
        hinted = set()
        for name, part in result.parts.items():
            key: tuple[str, ...]
            if part.mistake:
                found, key = named, (part.mistake, part.mistake_title)
            elif part.status in ("error", "timeout") or (part.status == "failed" and name != QUIZ):
                # Equal behaviour is not enough: all errors of one type have the same.
                failure = part.failure or Failure(part.status)
                found, key = unnamed, (name, failure.problem, failure.got, part.behaviour)
            else:
                continue
            group = found.get(key) or found.setdefault(key, Group(part, [], [], Counter()))
            if name not in group.parts:
                group.parts.append(name)
            if result.student not in group.students[-1:]:
                group.students.append(result.student)
            if part.hint and (key, part.hint) not in hinted:
                hinted.add((key, part.hint))
                group.hints[part.hint] += 1
    return _ranked(named), _ranked(unnamed)


def _ranked(found: Mapping[tuple[str, ...], Group]) -> list[Group]:
    return [found[key] for key in sorted(found, key=lambda key: (-len(found[key].students), key))]
