"""The feedback page: our result, with what people have entered in the gradebook."""

from collections.abc import Mapping

from msgspec import Struct

from autograder.course.prepare import Prepared
from autograder.gradebooks.nbgrader.autograded import GradingRecord
from autograder.gradebooks.nbgrader.layout import ReleasedCell, solution_id, test_id
from autograder.language import _, speaking
from autograder.reports import feedback
from autograder.results import scoring
from autograder.results.model import Override


class GradebookEntry(Struct, frozen=True):
    """One student's rows in the gradebook, by the id of the cell."""

    auto: dict[str, float | None]
    manual: dict[str, float | None]
    comments: dict[str, str]
    extra_credit: float
    # With the extra credit, and before the penalty.
    score: float
    late_penalty: float

    def of(self, cell: str) -> float | None:
        """The score that counts: a person's, or else the automatic one."""
        return self.auto[cell] if self.manual[cell] is None else self.manual[cell]


def page(
    prepared: Prepared,
    record: GradingRecord,
    cells: Mapping[str, ReleasedCell],
    entry: GradebookEntry,
    reveal: bool,
) -> str:
    """Renders one student's page. The gradebook's total heads it."""
    points = {part: cells[test_id(part)].points or 0.0 for part in prepared.spec.points}
    parts = {solution_id(part): part for part in points}
    tests = set(map(test_id, points))
    by_hand = [s for s in cells.values() if s.points is not None and s.name not in tests]
    with speaking(prepared.spec.catalogue):
        overrides = {
            part: Override(score, _("It was marked by hand."))
            for part in points
            if (score := entry.manual[test_id(part)]) is not None
        }
        items = tuple(
            feedback.ManualItem(
                _title(cell, number, len(by_hand)),
                entry.of(cell.name),
                cell.points or 0.0,
                record.answers.get(cell.name) or "",
                entry.comments.get(cell.name, ""),
                untouched=record.answers.get(cell.name) == "" and entry.manual[cell.name] is None,
            )
            for number, cell in enumerate(by_hand, 1)
        )
    result = scoring.overridden(record.result, overrides, points)
    extra = feedback.Extra(
        total=None if result.score is None else entry.score - entry.late_penalty,
        max_total=sum(cell.points or 0.0 for cell in cells.values()),
        items=items,
        comments={
            parts.get(name, name): text
            for name, text in entry.comments.items()
            if cells[name].points is None
        },
        extra_credit=entry.extra_credit,
        late_penalty=entry.late_penalty,
    )
    keys = prepared.secrets.keys if reveal and record.revealed else None
    return feedback.render(result, record.sources, prepared.spec, keys, extra)


def _title(cell: ReleasedCell, number: int, count: int) -> str:
    if cell.cell_type == "code" or cell.task:
        return cell.name
    return feedback.written_title(number, count)
