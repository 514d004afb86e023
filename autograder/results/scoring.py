"""The scoring rule, as pure functions."""

from collections.abc import Iterable, Mapping
from typing import NamedTuple

from msgspec.structs import replace

from autograder.results.model import Override, PartResult, Result


class CheckScore(NamedTuple):
    points: float
    passed: bool
    edge: bool
    evidence: bool


def part_score(max_score: float, marks: Iterable[CheckScore]) -> float:
    """A failed edge costs its points. Any other failure caps the part at half, and leaves
    nothing unless some comparison with the reference, on drawn inputs, was passed."""
    marks = list(marks)
    score = max_score - sum(mark.points for mark in marks if not mark.passed)
    if all(mark.passed or mark.edge for mark in marks):
        return score
    if not any(mark.passed and mark.evidence and not mark.edge for mark in marks):
        return 0.0
    return min(score, max_score / 2)


def total(parts: Mapping[str, PartResult]) -> float:
    return round(sum(part.score for part in parts.values()), 6)


def known_score(result: Result, name: str) -> float | None:
    """A part's score, or None if it has not been graded or marked."""
    part = result.parts.get(name)
    return part.score if part and part.status != "unmarked" else None


def capped(overrides: Mapping[str, Override], points: Mapping[str, float]) -> dict[str, Override]:
    """The overrides of the present parts, none above what its part is now worth."""
    return {
        name: replace(override, score=min(override.score, points[name]))
        for name, override in overrides.items()
        if name in points
    }


def overridden(
    result: Result, overrides: Mapping[str, Override], points: Mapping[str, float]
) -> Result:
    """Applies overrides. Work that could not be graded gets a score once every part has one."""
    parts = dict(result.parts)
    for name in (name for name in points if name in overrides):
        part = parts.get(name) or PartResult("unattempted", 0.0, points[name])
        parts[name] = replace(part, score=overrides[name].score, override=overrides[name])
    if not overrides or not parts.keys() >= points.keys():
        return replace(result, parts=parts)
    return replace(result, status="graded", parts=parts, score=total(parts))
