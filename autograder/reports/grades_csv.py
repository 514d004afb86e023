"""grades.csv: one row a student, safe to open in a spreadsheet."""

import csv
import io
import re
from collections.abc import Sequence

from autograder.results.model import Result
from autograder.text import visible

# Where the list separator is a semicolon, a spreadsheet starts a new cell after each one.
_FORMULA = re.compile(r'(^|;)(?=[\s"]*[-=+@－＝＋＠])')


def render(results: Sequence[Result], parts: Sequence[str]) -> str:
    from_lms = any(result.identity for result in results)
    text = io.StringIO()
    writer = csv.writer(text, lineterminator="\n")
    header = ["student", "status", "score", "max_score", *parts]
    writer.writerow([*header, "name", "lms_id", "late"] if from_lms else header)
    for result in results:
        row = [_text(result.student), result.status, _score(result.score), _score(result.max_score)]
        row += [_score(result.parts[name].score) if name in result.parts else "" for name in parts]
        if who := result.identity:
            row += [_text(who.name), _text(who.id), "true" if who.late else "false"]
        elif from_lms:
            row += ["", "", ""]
        writer.writerow(row)
    return text.getvalue()


def _score(score: float | None) -> str:
    return "" if score is None else repr(round(float(score), 6))


def _text(text: str) -> str:
    return _FORMULA.sub(r"\1'", visible(text, one_line=True))
