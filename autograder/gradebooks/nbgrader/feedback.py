"""The feedback page: our result, with what people have entered in the gradebook."""

from collections.abc import Mapping

from msgspec import Struct

from autograder.course.prepare import Prepared
from autograder.gradebooks.nbgrader.autograded import Record
from autograder.gradebooks.nbgrader.layout import Slot, solution_id, test_id
from autograder.language import _, speaking
from autograder.reports import feedback
from autograder.results import scoring
from autograder.results.model import Override


class Standing(Struct, frozen=True):
    """One student's rows in the gradebook, by the id of the cell."""

    auto: dict[str, float | None]
    manual: dict[str, float | None]
    comments: dict[str, str]
    extra_credit: float
    # With the extra credit, and before the penalty.
    score: float
    late_penalty: float

    def of(self, cell: str) -> float | None:
        return self.auto[cell] if self.manual[cell] is None else self.manual[cell]


def page(
    prepared: Prepared, record: Record, slots: Mapping[str, Slot], standing: Standing, reveal: bool
) -> str:
    points = {part: slots[test_id(part)].points or 0.0 for part in prepared.spec.points}
    parts = {solution_id(part): part for part in points}
    tests = set(map(test_id, points))
    by_hand = [s for s in slots.values() if s.points is not None and s.name not in tests]
    with speaking(prepared.spec.catalogue):
        overrides = {
            part: Override(score, _("It was marked by hand."))
            for part in points
            if (score := standing.manual[test_id(part)]) is not None
        }
        items = tuple(
            feedback.ManualItem(
                _title(slot, number, len(by_hand)),
                standing.of(slot.name),
                slot.points or 0.0,
                record.answers.get(slot.name) or "",
                standing.comments.get(slot.name, ""),
            )
            for number, slot in enumerate(by_hand, 1)
        )
    result = scoring.overridden(record.result, overrides, points)
    extra = feedback.Extra(
        total=None if result.score is None else standing.score - standing.late_penalty,
        max_total=sum(slot.points or 0.0 for slot in slots.values()),
        items=items,
        comments={
            parts.get(name, name): text
            for name, text in standing.comments.items()
            if slots[name].points is None
        },
        extra_credit=standing.extra_credit,
        late_penalty=standing.late_penalty,
    )
    keys = prepared.secrets.keys if reveal and record.revealed else None
    return feedback.render(result, record.sources, prepared.spec, keys, extra)


def _title(slot: Slot, number: int, count: int) -> str:
    if slot.cell_type == "code" or slot.task:
        return slot.name
    return _("Written answer") if count == 1 else _("Written answer {number}").format(number=number)
