"""grades.csv: one row a student, safe to open in a spreadsheet."""

import csv
import io
import re
from collections.abc import Collection, Sequence

from autograder.results.model import Result
from autograder.text import visible

# Where the list separator is a semicolon, a spreadsheet starts a new cell after each one.
_FORMULA = re.compile(r'(^|;)(?=[\s"]*[-=+@－＝＋＠])')


def render(results: Sequence[Result], parts: Sequence[str], absent: Collection[str] = ()) -> str:
    """The table. `absent` students are those kept from an earlier run."""
    absent = set(absent)
    from_lms = any(result.identity for result in results)
    text = io.StringIO()
    writer = csv.writer(text, lineterminator="\n")
    header = ["student", "status", "score", "max_score", *parts]
    header += ["name", "lms_id", "late"] if from_lms else []
    writer.writerow([*header, "absent"] if absent else header)
    for result in results:
        row = [_text(result.student), result.status, _score(result.score), _score(result.max_score)]
        row += [_score(result.parts[name].score) if name in result.parts else "" for name in parts]
        if who := result.identity:
            row += [_text(who.name), _text(who.id), _flag(who.late)]
        elif from_lms:
            row += ["", "", ""]
        writer.writerow([*row, _flag(result.student in absent)] if absent else row)
    return text.getvalue()


def _score(score: float | None) -> str:
    return "" if score is None else repr(round(float(score), 6))


def _flag(value: bool) -> str:
    return "true" if value else "false"


def _text(text: str) -> str:
    return _FORMULA.sub(r"\1'", visible(text, one_line=True))
