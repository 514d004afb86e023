"""report.html: what the class misunderstood, for the instructor."""

from collections import defaultdict
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from statistics import fmean, median
from urllib.parse import quote

import msgspec
from markupsafe import Markup

from autograder.language import speaking
from autograder.reports import listing, pages, quiz_ids, quiz_tally, tally
from autograder.results import scoring
from autograder.results.model import Result
from autograder.results.wording import where
from autograder.spec.compiled import Key, PublicSpec
from autograder.spec.manifest import Question
from autograder.text import clipped, visible

MAX_GROUPS = 30
MAX_LISTED = 1000
_MAX_MESSAGE = 300


@dataclass(frozen=True)
class Subject:
    """What the report needs to know of the assignment."""

    title: str
    points: Mapping[str, float]
    # The parts that no person marks.
    automatic: Sequence[str]
    # The address of a student's feedback.
    link: Callable[[str], str]
    questions: Mapping[str, Question] = field(default_factory=dict)
    keys: Mapping[str, Key] = field(default_factory=dict)


def render(
    results: Sequence[Result],
    spec: PublicSpec,
    keys: Mapping[str, Key],
    skipped: Sequence[str] = (),
) -> str:
    """`skipped` says, a line each, which files were left out."""
    automatic = list(spec.automatic_points())
    subject = Subject(spec.manifest.title, spec.points, automatic, _link, spec.questions, keys)
    return render_for(subject, results, skipped)


def render_for(subject: Subject, results: Sequence[Result], skipped: Sequence[str] = ()) -> str:
    """As `render`, for any assignment."""
    parts = list(subject.points)
    scores = [result.score for result in results if result.score is not None]
    named, unnamed = tally.groups(results)
    labels = [group.example.mistake_title for group in named]
    labels += [
        f"Unrecognised {number} in {group.parts[0]}"
        for number, group in enumerate(unnamed[:MAX_GROUPS], 1)
    ]
    unscored = [result for result in results if result.status != "graded"]
    with speaking({}):
        return pages.render(
            "classroom",
            title=subject.title,
            count=len(results),
            graded=len(results) - len(unscored),
            unmarked=len(results) - len(unscored) - len(scores),
            median=median(scores) if scores else None,
            mean=fmean(scores) if scores else None,
            max_score=sum(subject.points.values()),
            late=sum(result.identity.late for result in results if result.identity),
            has_names=any(result.identity and result.identity.name for result in results),
            unscored=sorted(unscored, key=lambda result: result.status != "grader_error"),
            skipped=skipped,
            most_listed=MAX_LISTED,
            blank=sum(map(tally.is_blank, results)),
            timed_out=sum(bool(tally.parts_with(result, "timeout")) for result in results),
            bins=tally.distribution(results),
            rates=tally.rates(results, subject.automatic),
            mistakes=named,
            unnamed=unnamed[:MAX_GROUPS],
            rare=unnamed[MAX_GROUPS:],
            quiz=quiz_tally.difficulties(results, subject.questions, subject.keys),
            doubts=quiz_ids.doubts(results),
            parts=parts,
            labels=labels,
            table=_table(results, subject, named, unnamed),
            link=subject.link,
            percent=_percent,
            frames=listing.frames,
            where=where,
        )


def _link(student: str) -> str:
    return f"feedback/{quote(student, safe='', errors='replace')}.html"


def _percent(part: int, whole: int) -> str:
    """Never 0% for some, nor 100% for nearly all."""
    if not whole:
        return "–"
    rounded = round(100 * part / whole)
    if rounded in (0, 100) and 0 < part < whole:
        return ">99%" if rounded else "<1%"
    return f"{rounded}%"


def _table(
    results: Sequence[Result],
    subject: Subject,
    named: Sequence[tally.Group],
    unnamed: Sequence[tally.Group],
) -> Markup:
    """The rows as JSON for classroom.js: a browser lays out 10,000 of them too slowly."""
    memberships = defaultdict(list)
    for index, group in enumerate([*named, *unnamed]):
        # All the rare failures share the number after the last listed group.
        for student in group.students:
            memberships[student].append(min(index, len(named) + MAX_GROUPS))
    rows = [
        (
            visible(result.student),
            subject.link(result.student),
            visible(who.name) if (who := result.identity) else "",
            visible(f"{who.id if who else ''} {result.quiz.student_id if result.quiz else ''}"),
            bool(who and who.late),
            result.status,
            visible(clipped(result.message, _MAX_MESSAGE)),
            result.score,
            [scoring.known_score(result, name) for name in subject.points],
            memberships.get(result.student, ()),
            any(part.override for part in result.parts.values()),
            tally.is_blank(result),
            [] if result.message else tally.parts_with(result, "unattempted"),
            tally.parts_with(result, "timeout"),
        )
        for result in results
    ]
    # With no "<" in it, nothing can end the script element or open a comment.
    return Markup(msgspec.json.encode(rows).decode().replace("<", "\\u003c"))
