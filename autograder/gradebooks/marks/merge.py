"""Merges markers' sheets into a results folder. Only the cells that a marker changed count."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from dataclasses import replace as replace_field
from pathlib import Path

from autograder.course.prepare import Prepared
from autograder.errors import UserError
from autograder.gradebooks.marks import sheet as sheets
from autograder.gradebooks.marks.cells import StudentCells
from autograder.gradebooks.marks.sheet import FilledRow
from autograder.grading import batch
from autograder.reports.summary import Summary, named
from autograder.results.marks import Entry
from autograder.results.store import Adjustments, Store
from autograder.storage import write_whole
from autograder.text import clipped

_MOST_CONFLICTS = 50


@dataclass(frozen=True)
class Edit:
    """A cell that a marker changed. An empty `value` takes the entry away."""

    row: FilledRow
    column: str
    value: str

    def saw(self, *facts: str) -> bool:
        """Whether these facts held when the marker's sheet was written."""
        return self.row.student.stamp(*facts) in self.row.stamps

    @property
    def is_current(self) -> bool:
        """False for a mark that was given to an earlier answer than the present one."""
        answer = self.row.student.answer(self.column)
        return not answer or not self.row.stamps or self.saw(answer)

    def entry(self) -> Entry:
        """What is stored for it."""
        answer = self.row.student.answer(self.column) if self.is_current else "an earlier one"
        return Entry(self.value, str(self.row.path.resolve()), answer)

    def __str__(self) -> str:
        return f"{_quoted(self.value)} in {self.row.path}, line {self.row.line}"


@dataclass
class Merged:
    """What a set of sheets would change. Each conflict and remark is a sentence."""

    edits: list[Edit] = field(default_factory=list)
    conflicts: list[str] = field(default_factory=list)
    remarks: list[str] = field(default_factory=list)


def merged(rows: Iterable[FilledRow], overrule: bool = False) -> Merged:
    """Compares the rows with one another and with what is stored. It changes nothing."""
    by_cell: dict[tuple[str, str], list[Edit]] = {}
    for edit in (edit for row in rows for edit in _edits(row)):
        by_cell.setdefault((edit.row.student.result.student, edit.column), []).append(edit)
    outcome = Merged()
    for (name, column), edits in by_cell.items():
        # Of equal marks, one that was given to the present answer is kept.
        edit = max(edits, key=lambda each: each.is_current)
        student, new = edit.row.student, edit.entry()
        old, shown = student.entries.get(column), student.value(column)
        if len({each.value for each in edits}) > 1:
            outcome.conflicts.append(f"{name}, {column}: {', but '.join(map(str, edits))}")
        elif new.value == shown or (old and old.value == new.value and not edit.is_current):
            continue
        # A stored mark that is not shown was given to an earlier answer.
        elif not old or (edit.saw(column, shown) if shown else edit.is_current):
            outcome.edits.append(edit)
        # A marker may correct their own sheet, and read it in again.
        elif overrule or (old.sheet, old.answer) == (new.sheet, new.answer):
            outcome.edits.append(edit)
            outcome.remarks.append(f"{name}, {column}: {edit} replaces {_quoted(old.value)}.")
        else:
            stored = f"{_quoted(old.value)} is stored, from {Path(old.sheet).name}"
            outcome.conflicts.append(f"{name}, {column}: {edit}, but {stored}")
    return outcome


def _edits(row: FilledRow) -> Iterator[Edit]:
    for column, value in row.values.items():
        edit = Edit(row, column, value)
        if not edit.saw(column, value) and (value or row.stamps):
            yield edit


def _quoted(value: str) -> str:
    return repr(clipped(value, 40)) if value else "an emptied cell"


def _students(store: Store) -> list[StudentCells]:
    marks = store.adjustments().marks
    return [StudentCells(result, marks.get(result.student, {})) for result in store.results()]


def read_sheets(store: Store, paths: Sequence[Path], overrule: bool = False) -> Summary:
    """Stores what the sheets change, and regrades. Any conflict refuses them all."""
    remarks, count = [], 0

    def change(adjustments: Adjustments, _prepared: Prepared) -> None:
        nonlocal count
        students, rows = _students(store), []
        for path in paths:
            sheet = sheets.read(path, students)
            rows += sheet.rows
            if sheet.other_columns:
                remarks.append(
                    f"These columns of {path} were not read: {named(sheet.other_columns)}."
                )
        outcome = merged(rows, overrule)
        if outcome.conflicts:
            raise UserError(_refusal(outcome.conflicts))
        remarks.extend(outcome.remarks)
        count = len(outcome.edits)
        for edit in outcome.edits:
            own = adjustments.marks.setdefault(edit.row.student.result.student, {})
            if edit.value:
                own[edit.column] = edit.entry()
            else:
                del own[edit.column]

    summary = batch.adjust(store, change)
    reading = f"Took {count} new or changed {'cell' if count == 1 else 'cells'}."
    return replace_field(summary, reading=reading, warnings=[*remarks, *summary.warnings])


def _refusal(conflicts: Sequence[str]) -> str:
    lines = [f"  {conflict}." for conflict in conflicts[:_MOST_CONFLICTS]]
    if len(conflicts) > _MOST_CONFLICTS:
        lines.append(f"  and {len(conflicts) - _MOST_CONFLICTS} more.")
    advice = "Make the sheets agree. To let a sheet replace what is stored, add --overrule."
    return "\n".join(["Nothing was changed, because these cells disagree:", *lines, advice])


def write_sheet(store: Store, path: Path) -> None:
    """Writes a new sheet. It replaces only an earlier one whose cells have all been read in."""
    students = _students(store)
    if not students:
        raise UserError(f"{store.folder} holds no students.")
    if path.exists():
        try:
            old = sheets.read(path, students)
        except UserError:
            old = None
        if not old or not any(row.stamps for row in old.rows) or old.other_columns:
            raise UserError(f"{path} holds something other than a marks sheet. Name a new file.")
        if (pending := merged(old.rows)).edits or pending.conflicts:
            raise UserError(
                f"{path} holds marks that are not stored. Read it with --from, or name a new file."
            )
    path.parent.mkdir(parents=True, exist_ok=True)
    write_whole(path, sheets.render(students))
