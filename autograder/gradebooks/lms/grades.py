"""Makes the file of grades to upload. It holds only the rows that were filled in."""

import html
import re
from collections import defaultdict
from decimal import ROUND_HALF_UP, Decimal

from autograder.gradebooks.lms.matching import Gradebook
from autograder.gradebooks.lms.sheet import Seat, Sheet
from autograder.gradebooks.lms.summary import Upload, counted, why_no_score
from autograder.gradebooks.lms.table import encoded
from autograder.reports.pages import points
from autograder.results.model import Result

REPLACED = "Replaced an earlier grade"
LATE = "Marked late by the LMS"
DRAFT = "Graded, but only a draft"
CHANGED = "Marked before the answer changed"
NO_SUBMISSION = "No submission, so left as they were"
NO_SCORE = "No score, so left as they were"
LEFT_ALONE = "Graded, but left as they were"
NO_ROW = "No row in the gradebook"
_HEADINGS = REPLACED, LATE, DRAFT, CHANGED, NO_SUBMISSION, NO_SCORE, LEFT_ALONE, NO_ROW
# The brackets let a later export replace its own comment, and keep what staff wrote around it.
_OWN_COMMENT = re.compile(r"\[autograder: [^\]]*\]")


def fill(book: Gradebook) -> Upload:
    """Puts each score in its student's cell, scaled to the gradebook's points."""
    sheet = book.sheet
    lists: dict[str, list[str]] = defaultdict(list)
    filled: list[Seat] = []
    for result, match in book.matches:
        if not match.seats:
            lists[NO_ROW].append(": ".join(filter(None, (result.student, match.problem))))
        elif result.score is None or result.max_score <= 0:
            lists[NO_SCORE].append(f"{result.student}: {why_no_score(result)}")
        elif match.problem:
            grade = _grade(result.score / result.max_score, sheet)
            lists[LEFT_ALONE].append(f"{result.student} earned {grade}: {match.problem}")
        else:
            grade = _grade(result.score / result.max_score, sheet)
            for seat in match.seats:
                who = f"{result.student}, {seat.label}" if match.seats[1:] else result.student
                if obstacle := _obstacle(grade, seat, sheet):
                    lists[LEFT_ALONE].append(f"{who} earned {grade}: {obstacle}")
                    continue
                for heading, remark in _remarks(result, grade, seat, sheet).items():
                    lists[heading].append(who + remark)
                _enter(result, grade, seat, sheet)
                filled.append(seat)
    claimed = {seat for _, match in book.matches for seat in match.seats}
    lists[NO_SUBMISSION] = [seat.label for seat in sheet.seats if seat not in claimed]
    # An LMS would take any other cell as a change, and undo what staff marked since the export.
    rows = sorted((seat.row for seat in filled), key=lambda row: row.line)
    return Upload(
        encoded(book.table, rows, sheet.uploaded, sheet.delimiter),
        f"{counted(len(filled), 'grade')} out of {sheet.points:g} for the column "
        f'"{book.table.header[sheet.column]}" in {sheet.lms.title()}',
        {heading: lists[heading] for heading in _HEADINGS},
        sheet.note,
    )


def _obstacle(grade: str, seat: Seat, sheet: Sheet) -> str:
    if _number(grade) > sheet.ceiling:
        return f"above the maximum grade, {sheet.ceiling:g}"
    return seat.protected


def _remarks(result: Result, grade: str, seat: Seat, sheet: Sheet) -> dict[str, str]:
    """The lists that a filled row belongs in, each with what follows the student's name."""
    remarks = {}
    earlier = seat.row[sheet.column]
    # Blackboard writes "Needs Grading" where there is no grade yet.
    is_empty = not earlier or earlier.casefold() in (
        "needs grading",
        "needs marking",
        "in progress",
    )
    if not is_empty and not _is_same_number(earlier, grade):
        remarks[REPLACED] = f": {earlier} is now {grade}"
    if seat.is_late or (result.identity and result.identity.late):
        remarks[LATE] = ""
    if seat.is_draft:
        remarks[DRAFT] = ""
    if changed := [name for name, answer in result.written.items() if answer.changed]:
        remarks[CHANGED] = f": {', '.join(changed)}"
    return remarks


def _enter(result: Result, grade: str, seat: Seat, sheet: Sheet) -> None:
    seat.row.cells[sheet.column] = grade
    if sheet.comments is not None:
        from_staff = _OWN_COMMENT.sub("", seat.row[sheet.comments]).strip()
        seat.row.cells[sheet.comments] = f"{from_staff} {_comment(result)}".strip()


def _comment(result: Result) -> str:
    """Each part's score and mistake, and what staff added, as HTML."""
    parts = [
        f"{name} {points(part.score)}/{points(part.max_score)}"
        + (f" ({part.mistake_title.rstrip('.。')})" if part.mistake_title else "")
        for name, part in result.parts.items()
    ]
    if result.adjustment:
        parts.append(f"adjustment {result.adjustment:+g}")
    if result.comment:
        parts.append(" ".join(result.comment.split()))
    text = "; ".join([f"{points(result.score or 0)}/{points(result.max_score)}", *parts])
    return f"[autograder: {html.escape(text, quote=False).replace(']', '&#93;')}]"


def _grade(share: float, sheet: Sheet) -> str:
    # Through text, so that an exact half is not rounded down for its binary form.
    exact = Decimal(f"{share * sheet.points:.8f}")
    grade = exact.quantize(Decimal("0.01"), ROUND_HALF_UP)
    # Rounding must not lift full marks above a maximum such as 3.335.
    if exact <= (ceiling := Decimal(str(sheet.ceiling))):
        grade = min(grade, ceiling)
    return str(grade).replace(".", sheet.decimal_mark)


def _number(text: str) -> float:
    return float(text.replace(",", "."))


def _is_same_number(one: str, other: str) -> bool:
    try:
        return _number(one) == _number(other)
    except ValueError:
        return False
