"""A small generated course and its results, so that the pages are tested without grading."""

from msgspec.structs import replace

from autograder.results.model import (
    Answer,
    CheckResult,
    Curve,
    Failure,
    Identity,
    Override,
    PartResult,
    Place,
    Result,
)
from autograder.results.pictures import Picture, Pictures
from autograder.sources import Cell, Source
from autograder.spec.compiled import Hint, Key, PublicSpec
from autograder.spec.manifest import Function, Manifest, Question

SPEC = PublicSpec(
    name="shapes",
    manifest=Manifest("Shapes", {"area": Function({"area": "number"})}),
    points={"area": 8.0, "quiz": 2.0},
    parameters={"area": ("r",)},
    questions={
        "warm_up": Question("numeric", "Two and two?", answer=4, explanation="Count them."),
        "round": Question("single", "Which is round?", ("Circle", "Square", "Kite")),
        "sides": Question("numeric", "How many sides has a square?"),
    },
    wordings={},
    practice={},
    probes={},
    hints={"doubled": Hint("It is doubled.", "Halve it.")},
)
KEYS = {"round": Key(("a",), 0.0, "It has no corners."), "sides": Key(("4",), 0.0, "Walk it.")}
SOURCES = (
    Source(
        "work.ipynb",
        (Cell(1, "import math"), Cell(3, "\ndef area(r):\n\n    return math.pie * r**2\n")),
    ),
)
DEFINITION = Place("work.ipynb", 3, 2, "area", "def area(r):")
FRAME = Place("work.ipynb", 3, 4, "area", "return math.pie * r**2")

PASSED = PartResult("passed", 8.0, 8.0, definition=DEFINITION)
DOUBLED = PartResult(
    "failed",
    4.0,
    8.0,
    mistake="doubled",
    mistake_title="It is doubled.",
    hint="Halve it.",
    failure=Failure("The area is not right.", "A unit circle.", "area(1.0)", "3.14", "6.28"),
    curve=Curve("areas", (6.0, 4.0, 2.0), (3.0, 2.0, 1.0)),
    definition=DEFINITION,
    checks=(CheckResult("a", "A unit circle.", 4, False), CheckResult("b", "A point.", 4, True)),
)
RAISED = PartResult(
    "error",
    0.0,
    8.0,
    failure=Failure("AttributeError: pie", call="area(1.0)", traceback=(FRAME,)),
    behaviour="pie",
    definition=DEFINITION,
)


def graded(student="ada", area=PASSED, answers=None, **more):
    answers = answers or {"round": Answer("right", "a"), "sides": Answer("right", "4")}
    right = sum(a.status == "right" for name, a in answers.items() if name in KEYS)
    quiz = PartResult("passed" if right == 2 else "failed", float(right), 2.0)
    return Result(
        student=student,
        status="graded",
        score=area.score + right,
        max_score=10.0,
        parts={"area": area, "quiz": quiz},
        answers=answers,
        **more,
    )


def unscored(student, status="unreadable", message="It is a PDF."):
    return Result(student=student, status=status, score=None, max_score=10.0, message=message)


def saturated(text):
    """A result and its sources with `text` wherever a student has a say."""
    place = Place(text, 1, 1, text, text)
    drawn = Picture((0, 1), (0, 1), x_label=text, y_label=text, title=text)
    area = replace(
        DOUBLED,
        mistake=None,
        hint=text,
        failure=Failure(
            text, "A check.", text, text, text, (place,), pictures=Pictures(((drawn, drawn),))
        ),
        definition=place,
        notes=(text,),
        override=Override(4.0, text),
    )
    answers = {"round": Answer("malformed", text, text), "sides": Answer("wrong", text)}
    identity = Identity("moodle", text, text, late=True)
    result = graded(text, area, answers, identity=identity, notes=(text,))
    return result, (Source(text, (Cell(1, text),)),)
