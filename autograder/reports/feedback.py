"""feedback/<student>.html: one self-contained page for one student."""

from collections.abc import Mapping, Sequence
from html import escape

from msgspec import Struct

from autograder.checks.kit import Key, Kit
from autograder.results.model import Result
from autograder.sources import Source


class ManualItem(Struct, frozen=True):
    """Something that a person marks. `score` is None until they have."""

    title: str
    score: float | None
    max_score: float
    answer: str = ""
    comment: str = ""


class Extra(Struct, frozen=True, kw_only=True):
    """What a gradebook adds to a result. `total` is final: credit and penalty are in it."""

    total: float | None
    max_total: float
    items: tuple[ManualItem, ...] = ()
    # By the name of the part.
    comments: dict[str, str] = {}
    extra_credit: float = 0.0
    # The points taken off, as a positive number.
    late_penalty: float = 0.0


def render(
    result: Result,
    sources: Sequence[Source],
    kit: Kit,
    keys: Mapping[str, Key] | None = None,
    extra: Extra | None = None,
) -> str:
    parts = "".join(f"<pre>{escape(part.message)}</pre>" for part in result.parts.values())
    return f"<!doctype html><meta charset=utf-8><h1>{result.score}</h1>{parts}"
