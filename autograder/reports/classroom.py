"""report.html: what the class misunderstood, for the instructor."""

from collections.abc import Mapping, Sequence

from autograder.checks.kit import Key, Kit
from autograder.results.model import Result


def render(
    results: Sequence[Result], kit: Kit, keys: Mapping[str, Key], skipped: Sequence[str] = ()
) -> str:
    return f"<!doctype html><meta charset=utf-8><h1>{len(results)} submissions</h1>"
