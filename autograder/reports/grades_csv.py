"""grades.csv: one row a student, safe to open in a spreadsheet."""

import csv
import io
import re
from collections.abc import Collection, Sequence

from autograder.results.model import Result
from autograder.results.scoring import known_score
from autograder.text import visible

# Where the list separator is a semicolon, a spreadsheet starts a new cell after each one, and
# takes no notice of the quotes round a line break.
_FORMULA = re.compile(r"""(^|;)(?=[\s"']*[-=+@－＝＋＠])""", re.MULTILINE)
_GUARD = re.compile(r"""(^|;)'(?=[\s"']*[-=+@－＝＋＠])""", re.MULTILINE)


def render(results: Sequence[Result], parts: Sequence[str], absent: Collection[str] = ()) -> str:
    """Makes the table. `absent` students are those kept from an earlier run."""
    absent = set(absent)
    header = ["student", "status", "score", "max_score", *parts]
    for columns, wanted in (
        (["adjustment", "comment"], any(r.adjustment or r.comment for r in results)),
        (["name", "lms_id", "late"], any(r.identity for r in results)),
        (["absent"], bool(absent)),
    ):
        header += columns if wanted else []
    text = io.StringIO()
    writer = csv.writer(text, lineterminator="\n")
    writer.writerow(header)
    for result in results:
        row = [
            guarded(result.student),
            result.status,
            *map(_score, (result.score, result.max_score)),
        ]
        row += [_score(known_score(result, name)) for name in parts]
        others = _other_cells(result) | {"absent": _flag(result.student in absent)}
        writer.writerow(row + [others.get(name, "") for name in header[len(row) :]])
    return text.getvalue()


def _other_cells(result: Result) -> dict[str, str]:
    cells = {
        "adjustment": "" if result.score is None else _score(result.adjustment),
        "comment": guarded(" ".join(result.comment.split())),
    }
    if who := result.identity:
        cells |= {"name": guarded(who.name), "lms_id": guarded(who.id), "late": _flag(who.late)}
    return cells


def _score(score: float | None) -> str:
    return "" if score is None else repr(round(float(score), 6))


def _flag(value: bool) -> str:
    return "true" if value else "false"


def guarded(text: str, one_line: bool = True) -> str:
    """Puts an apostrophe wherever a spreadsheet might take the text for a formula."""
    return _FORMULA.sub(r"\1'", visible(text, one_line=one_line))


def without_guards(text: str) -> str:
    """Takes out the apostrophes that `guarded` put in."""
    return _GUARD.sub(r"\1", text)
