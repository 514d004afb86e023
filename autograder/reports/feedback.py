"""feedback/<student>.html: one self-contained page for one student."""

from collections.abc import Mapping, Sequence
from functools import lru_cache

from markupsafe import Markup
from msgspec import Struct
from msgspec.structs import replace

from autograder.language import N_, _, speaking
from autograder.reports import listing, pages, plot, quiz_review
from autograder.results.model import CheckResult, PartResult, Result
from autograder.results.wording import in_language, suspects, suspicion, variable, where
from autograder.sources import Source
from autograder.spec.compiled import Key, PublicSpec
from autograder.spec.manifest import QUIZ

# A sign and a word each, so that nothing rests on colour.
_STATES = {
    "passed": ("✓", N_("Passed")),
    "failed": ("✗", N_("Not right yet")),
    "error": ("✗", N_("Stopped with an error")),
    "timeout": ("✗", N_("Ran out of time")),
    "unattempted": ("○", N_("Not attempted")),
    "blocked": ("○", N_("Needs another part")),
    "overridden": ("●", N_("Score set by staff")),
    "marked": ("●", N_("Marked by staff")),
    "pending": ("○", N_("Not marked yet")),
    "right": ("✓", N_("Right")),
    "wrong": ("✗", N_("Not right")),
    "answered": ("●", N_("Answered")),
    "missing": ("○", N_("Not answered")),
    "malformed": ("!", N_("Could not be read")),
}


class ManualItem(Struct, frozen=True):
    """Something that a person marks. `score` is None until they have."""

    title: str
    score: float | None
    max_score: float
    answer: str = ""
    comment: str = ""
    # Whether no person gave the score, since the answer was left untouched.
    untouched: bool = False
    # Whether the score was given to an earlier version of the answer.
    changed: bool = False

    @property
    def state(self) -> str:
        return "missing" if self.untouched else "pending" if self.score is None else "marked"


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
    spec: PublicSpec,
    keys: Mapping[str, Key] | None = None,
    extra: Extra | None = None,
) -> str:
    """Without `keys`, the page does not say which graded quiz answers are right."""
    with speaking(spec.catalogue):
        result = in_language(result)
        extra = extra or Extra(
            total=result.score, max_total=result.max_score, items=_written(result)
        )
        voice = _voice(spec.catalogue)
        quiz = quiz_review.review(spec.questions, result.answers, keys or {})
        return pages.render(
            "feedback",
            result=result,
            language=spec.language.replace("_", "-"),
            title=_(spec.manifest.title),
            score=extra.total,
            max_score=extra.max_total,
            extra=extra,
            parts=_parts(result),
            quiz_part=QUIZ,
            quiz=Markup("".join(map(voice.question, quiz))),
            revealed=bool(keys),
            code=listing.build(sources, result.parts),
            states=voice.states,
            checks=voice.checks,
            frames=listing.frames,
            figures=plot.figures,
            suspects=suspects,
            suspicion=suspicion,
            variable=variable,
            where=lambda place: _(where(place)),
        )


def written_title(number: int, count: int) -> str:
    """The heading of one of `count` written answers."""
    return _("Written answer") if count == 1 else _("Written answer {number}").format(number=number)


def _written(result: Result) -> tuple[ManualItem, ...]:
    return tuple(
        ManualItem(
            written_title(number, len(result.written)),
            answer.mark,
            answer.points,
            answer.text,
            changed=answer.changed,
        )
        for number, answer in enumerate(result.written.values(), 1)
        if answer.points
    )


class _Voice:
    """The pieces that recur from student to student, each rendered once in one language."""

    def __init__(self, catalogue: Mapping[str, str]) -> None:
        self.catalogue = catalogue
        badge = Markup('<span class="state {}"><i aria-hidden="true">{}</i> {}</span>')
        self.states = {s: badge.format(s, sign, _(word)) for s, (sign, word) in _STATES.items()}
        self.question = lru_cache(1024)(self._question)
        self.checks = lru_cache(1024)(self._checks)

    def _question(self, item: quiz_review.Item) -> Markup:
        return pages.fragment("feedback_question", item=item, state=self.states[item.status])

    def _checks(self, checks: tuple[CheckResult, ...]) -> Markup:
        return pages.fragment("feedback_checks", checks=checks)


_last_voice: _Voice | None = None


def _voice(catalogue: Mapping[str, str]) -> _Voice:
    global _last_voice
    voice = _last_voice
    if voice is None or voice.catalogue is not catalogue:
        voice = _last_voice = _Voice(catalogue)
    return voice


def _parts(result: Result) -> dict[str, PartResult]:
    """Without written answers and the notes on practice items, which are shown elsewhere."""
    parts = {name: part for name, part in result.parts.items() if not part.by_hand}
    if not (quiz := parts.get(QUIZ)) or not quiz.notes:
        return parts
    remarks = [a.remark for a in result.answers.values() if a.remark and a.status != "malformed"]
    notes = tuple(note for note in quiz.notes if not any(remark in note for remark in remarks))
    return parts | {QUIZ: replace(quiz, notes=notes)}
