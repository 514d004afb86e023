"""What markers enter for a student, and how it changes a result. These are pure functions."""

from collections.abc import Mapping

from msgspec import Struct
from msgspec.structs import replace

from autograder.results import scoring
from autograder.results.model import PartResult, Result, WrittenAnswer
from autograder.storage import digest

# Besides these two, a student has an entry for each written answer, under that answer's name.
ADJUSTMENT, COMMENT = "adjustment", "comment"


class Entry(Struct, frozen=True, omit_defaults=True):
    """One cell that a marker filled in."""

    # A mark such as "3.5", an adjustment such as "-2" or "-10%", or a comment.
    value: str
    # The file that it came from.
    sheet: str
    # For a mark: the `answer_digest` of the answer that it was given to.
    answer: str = ""


def answer_digest(answer: WrittenAnswer) -> str:
    """Tells one answer from another, but for their spaces and line breaks."""
    return digest(*answer.text.split())


def scores(entries: Mapping[str, Entry]) -> dict[str, float]:
    """The marks among the entries, by the name of the answer."""
    return {
        name: float(e.value) for name, e in entries.items() if name not in (ADJUSTMENT, COMMENT)
    }


def applied(result: Result, entries: Mapping[str, Entry]) -> Result:
    """Adds the marks, the adjustment and the comment. While a mark is missing there is no score."""
    written = {name: _marked(answer, entries.get(name)) for name, answer in result.written.items()}
    scored = {name: answer for name, answer in written.items() if answer.points}
    comment = entries[COMMENT].value if COMMENT in entries else ""
    result = replace(result, written=written, comment=comment)
    if result.score is None:
        return result
    parts = result.parts | {name: _as_part(answer) for name, answer in scored.items()}
    result = replace(result, parts=parts, max_score=sum(part.max_score for part in parts.values()))
    if any(answer.mark is None for answer in scored.values()):
        return replace(result, score=None)
    earned = scoring.total(parts)
    change = _in_points(entries[ADJUSTMENT].value, earned) if ADJUSTMENT in entries else 0.0
    change = round(max(change, -earned), 6) + 0.0  # Adding 0.0 turns -0.0 into 0.0.
    return replace(result, score=round(earned + change, 6), adjustment=change)


def _marked(answer: WrittenAnswer, entry: Entry | None) -> WrittenAnswer:
    if not entry or not answer.points:
        return answer
    changed = entry.answer != answer_digest(answer)
    return replace(answer, mark=min(float(entry.value), answer.points), changed=changed)


def _as_part(answer: WrittenAnswer) -> PartResult:
    if answer.mark is None:
        return PartResult("unmarked", 0.0, answer.points, by_hand=True)
    return PartResult("marked", answer.mark, answer.points, by_hand=True)


def _in_points(adjustment: str, earned: float) -> float:
    if adjustment.endswith("%"):
        return earned * float(adjustment.removesuffix("%")) / 100
    return float(adjustment)
