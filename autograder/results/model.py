"""What grading found. Every report and gradebook is a view of these."""

from typing import Literal

from msgspec import Struct

from autograder.results.identity import Identity
from autograder.results.pictures import Pictures

FORMAT = 1

Status = Literal["graded", "unreadable", "grader_error"]
PartStatus = Literal[
    "passed", "failed", "error", "timeout", "unattempted", "blocked", "unmarked", "marked"
]
AnswerStatus = Literal["right", "wrong", "missing", "malformed", "answered"]


class Place(Struct, frozen=True):
    """A line of a student's work. `cell` counts from 1, and is None in a script."""

    file: str
    cell: int | None
    line: int
    function: str = ""
    code: str = ""


class Variable(Struct, frozen=True, array_like=True):
    """A variable of the student's, as text. Only an array has a shape."""

    name: str
    shape: str
    first: str = ""
    # If the line was run again, and gave it another value.
    last: str = ""


class LineValues(Struct, frozen=True):
    """What one line sets, during the failing call."""

    place: Place
    variables: tuple[Variable, ...]


class Failure(Struct, frozen=True, omit_defaults=True):
    """The first thing that went wrong in a part, as the student reads it."""

    problem: str
    check: str = ""
    call: str = ""
    expected: str = ""
    got: str = ""
    traceback: tuple[Place, ...] = ()
    pictures: Pictures | None = None
    # An exception as Python words it. `problem` then says what it means.
    error: str = ""
    values: tuple[LineValues, ...] = ()


class Curve(Struct, frozen=True):
    """A returned series beside the expected one, from a practice input."""

    name: str
    got: tuple[float | None, ...]
    expected: tuple[float | None, ...]


class CheckResult(Struct, frozen=True):
    """`passed` is None for a check that could not be run."""

    name: str
    title: str
    points: float
    passed: bool | None


class Override(Struct, frozen=True):
    score: float
    reason: str


class PartResult(Struct, frozen=True):
    status: PartStatus
    score: float
    max_score: float
    mistake: str | None = None
    # The hint and the failure together, as plain text.
    message: str = ""
    mistake_title: str = ""
    hint: str = ""
    failure: Failure | None = None
    # Equal for unrecognised failures that behave alike.
    behaviour: str = ""
    curve: Curve | None = None
    definition: Place | None = None
    checks: tuple[CheckResult, ...] = ()
    notes: tuple[str, ...] = ()
    override: Override | None = None
    # The line to look at, where running the code has shown one.
    suspect: Place | None = None
    # Others on which a change would do as well, or is needed too if they go `together`.
    other_suspects: tuple[Place, ...] = ()
    together: bool = False
    # What its wrong results have in common.
    pattern: str = ""
    # Whether a person gives the score. A results folder then has it `unmarked` or `marked`.
    by_hand: bool = False
    # The student's wrong helpers, in place of which right ones were used.
    helpers: tuple[str, ...] = ()


class Answer(Struct, frozen=True):
    """A quiz answer. Where there is no key, a well-formed one is `answered`."""

    status: AnswerStatus
    # Letters in order, such as "ac", or a number; what was typed, if malformed.
    given: str = ""
    remark: str = ""
    # Where the quiz has variants: which one was asked. Its choices were shown in this `order`
    # of the author's letters, and `given` is in the student's.
    variant: str = ""
    order: str = ""


class QuizCopy(Struct, frozen=True):
    """Whose questions were answered, where the quiz has variants."""

    # As it was typed. It is empty if there are answers, but no id.
    student_id: str
    # Whether the table of answers comes from a handout with other variants.
    outdated: bool = False


class Wording(Struct, frozen=True, array_like=True):
    """How a sentence was put together, so that a report can say it in another language."""

    template: str
    values: "dict[str, str | int | float | Wording]" = {}


class WrittenAnswer(Struct, frozen=True):
    """An answer in words, which a person marks."""

    # Empty if none was found.
    text: str
    # 0 where the assignment does not score it.
    points: float
    mark: float | None = None
    # Whether the mark was given to another text than this.
    changed: bool = False


class Result(Struct, frozen=True, kw_only=True):
    format: int = FORMAT
    student: str
    status: Status
    score: float | None
    max_score: float
    parts: dict[str, PartResult] = {}
    assignment: str = ""
    # Why there is no score, if there is none.
    message: str = ""
    notes: tuple[str, ...] = ()
    answers: dict[str, Answer] = {}
    quiz: QuizCopy | None = None
    # Filled in by a results folder, as are the next two.
    written: dict[str, WrittenAnswer] = {}
    # The points that staff added or took off. `score` includes them.
    adjustment: float = 0.0
    comment: str = ""
    identity: Identity | None = None
    # Covers the submission, the assignment, the engine and the options.
    fingerprint: str = ""
    # Every text above is English. These are the ones that hold values, by their English.
    wordings: dict[str, Wording] = {}
