import html
import re

import pytest
from babel.messages.extract import extract_from_file
from msgspec.structs import replace
from report_samples import (
    DOUBLED,
    FRAME,
    KEYS,
    RAISED,
    SOURCES,
    SPEC,
    graded,
    saturated,
    unscored,
)

from autograder.reports import feedback, pages, plot
from autograder.reports.feedback import Extra, ManualItem
from autograder.reports.frame import HEIGHT, WIDTH
from autograder.results import scoring
from autograder.results.model import Answer, Curve, Failure, Override, Place
from autograder.sources import Cell, Source
from autograder.spec.compiled import Key

MIXED = {"round": Answer("wrong", "b"), "sides": Answer("right", "4")}
EXTRA = Extra(
    total=11.5,
    max_total=20,
    items=(ManualItem("Why?", 2.5, 5, "Because.", "Say more."), ManualItem("How?", None, 5)),
    comments={"area": "Tidy work."},
    extra_credit=1,
    late_penalty=2,
)


def words(page):
    return " ".join(html.unescape(re.sub("<[^>]+>", " ", page.partition("<body>")[2])).split())


def read(result, sources=SOURCES, spec=SPEC, **options):
    return words(feedback.render(result, sources, spec, **options))


def test_a_named_mistake_comes_with_its_counterexample_and_checks():
    text = read(graded(area=DOUBLED))
    assert text.startswith("Shapes Feedback for ada 6 / 10 area ✗ Not right yet · It is doubled.")
    assert (
        "It is doubled. Halve it. Check A unit circle. Call area(1.0) "
        "Problem The area is not right. Expected 3.14 Got 6.28"
    ) in text
    assert "Checks passed: 1 of 2 A unit circle. A point." in text


def test_without_keys_the_page_is_the_same_whichever_answer_is_right():
    swapped = {"round": Answer("right", "b"), "sides": Answer("wrong", "4")}
    first, second = (feedback.render(graded(answers=a), SOURCES, SPEC) for a in (MIXED, swapped))
    assert first == second
    assert "Answered (b) Square" in words(first)
    assert "Circle" not in first


def test_a_revealed_page_leaves_nothing_behind_for_the_next():
    before = feedback.render(graded(answers=MIXED), SOURCES, SPEC)
    assert feedback.render(graded(answers=MIXED), SOURCES, SPEC, KEYS) != before
    assert feedback.render(graded(answers=MIXED), SOURCES, SPEC) == before


def test_with_keys_it_marks_and_explains_each_answer():
    keys = KEYS | {"round": Key(("a", "c"), 0.0, "It has no corners.")}
    text = read(graded(answers=MIXED), keys=keys)
    assert (
        "Not right (b) Square Right answer (a) Circle Also accepted (c) Kite Why It has no corners."
    ) in text
    assert "✓ Right 4 Why Walk it." in text


def test_missing_malformed_and_practice_answers_need_no_key():
    answers = {
        "warm_up": Answer("wrong", "5", "Count them."),
        "round": Answer("malformed", "z", "'z' is none of the choices."),
        "sides": Answer("missing"),
    }
    result = graded(answers=answers)
    quiz = replace(result.parts["quiz"], notes=("warm_up: not quite. Count them.", "No 'x' here."))
    text = read(replace(result, parts={"quiz": quiz}))
    assert "Not right 5 Why Count them." in text
    assert text.count("Count them.") == 1
    assert "No 'x' here." in text
    assert "Could not be read 'z' is none of the choices." in text
    assert "has a square? ○ Not answered" in text


def test_unreadable_work_has_a_reason_and_no_score():
    text = read(unscored("cy"), ())
    assert "No score yet Your work could not be read It is a PDF." in text
    assert "/ 10" not in text


@pytest.mark.parametrize("parts", [(), ("area",), ("area", "quiz")])
def test_a_grader_errors_cause_is_never_shown_even_once_overridden(parts):
    overrides = dict.fromkeys(parts, Override(1.0, "Seen in class."))
    result = scoring.overridden(unscored("cy", "grader_error", "seed=42"), overrides, SPEC.points)
    page = feedback.render(result, SOURCES, SPEC)
    assert "seed=42" not in page
    assert ("No score yet" in page) == (len(parts) < 2)
    assert words(page).count("Why staff set this score Seen in class.") == len(parts)


def test_a_gradebooks_total_heads_the_page_and_its_marks_are_itemised():
    text = read(graded(), extra=EXTRA)
    assert text.startswith("Shapes Feedback for ada 11.5 / 20")
    assert "How? ○ Not marked yet – / 5 Extra credit +1 Late penalty −2 Some of your work" in text
    assert "2.5 / 5 Your answer Because. Comment from staff Say more." in text
    assert "8 / 8 Comment from staff Tidy work." in text


def test_a_comment_on_unreadable_work_is_not_lost():
    assert "Tidy work." in read(unscored("cy"), (), extra=EXTRA)


@pytest.mark.parametrize(
    "filler",
    [
        (Cell(1, "x = 1\n" * 100_000),),
        (Cell(1, "&" * 1_000_000),),
        tuple(Cell(number, "x") for number in range(10, 5_000)),
    ],
    ids=["lines", "one line", "cells"],
)
def test_long_work_is_cut_down_to_the_lines_that_matter(filler):
    own = Cell(3, SOURCES[0].cells[1].text + ("&" * 1000 + "\n") * 1000)
    page = feedback.render(graded(area=RAISED), [Source("work.ipynb", (*filler, own))], SPEC)
    assert len(page) < 80_000
    assert "return math.pie * r**2 area stopped here" in words(page)
    assert "lines are left out" in page


def test_long_work_with_nothing_to_point_at_shows_its_beginning():
    script = Source("a.py", (Cell(None, "".join(f"x{i}\n" for i in range(1000))),))
    assert "959 lines are left out here. a.py x0 x1" in read(unscored("cy"), [script])


def test_a_recursion_is_listed_once_and_every_link_has_a_target():
    nowhere = (Place("work.ipynb", 3, 99), Place("gone.py", None, 1), Place("work.ipynb", 3, -1))
    area = replace(RAISED, failure=Failure("Too deep.", traceback=(*nowhere, *[FRAME] * 500)))
    page = feedback.render(graded(area=area), SOURCES, SPEC)
    assert page.count("cell 3, line 4") == 1
    assert "gone.py, line 1" in page
    assert set(re.findall('href="#(.*?)"', page)) <= set(re.findall(' id="(.*?)"', page))


def test_hidden_characters_are_replaced():
    page = feedback.render(*saturated("a\x00\x1b\x9b\u202e\ud800z"), SPEC, KEYS)
    assert "a�����z" in page
    assert re.sub("[\n\t]", "", page).isprintable()


@pytest.mark.parametrize(
    ("got", "panels", "gaps"),
    [
        ((6.0, 4.0, 2.0), 1, False),
        ((3.0, 2.000001, 1.0), 2, False),
        ((300.0, 200.0, 100.0), 2, False),
        ((0.0, 0.0), 1, False),
        ((None, None), 1, True),
        ((3.0, 1e299, -1e299, None), 2, True),
        ((float("inf"), float("nan"), 2.0), 1, True),
        ((), 1, False),
    ],
)
def test_any_curve_stays_inside_its_frame_and_looks_other_than_the_expected(got, panels, gaps):
    [figure] = plot.figures(replace(DOUBLED, curve=Curve("areas", got, (3.0, 2.0, 1.0))))
    [row] = figure.rows
    assert (len(row), "A cross" in figure.caption) == (panels, gaps)
    points = re.findall(r"[ML]([\w.-]+) ([\d.-]+|nan|inf)", "".join(row))
    assert points
    assert all(0 <= float(x) <= WIDTH and 0 <= float(y) <= HEIGHT for x, y in points)
    lines = re.findall(r'class="(?:got|expected)"[^>]* d="([^"h]*)"', "".join(row))
    assert len(set(lines)) > 1 or not any(got)


class Bracketing(dict):
    """Translates any text into itself, in brackets."""

    def __bool__(self):
        return True

    def get(self, text, default=None):
        return f"⟦{text}⟧"


def test_every_word_of_the_page_is_translated():
    spec = replace(SPEC, language="zh_CN", catalogue=Bracketing())
    result, sources = saturated("0")
    area = replace(result.parts["area"], mistake_title="0", checks=(), curve=Curve("0", (), ()))
    area = replace(area, failure=replace(area.failure, check="0"))
    result = replace(result, parts=result.parts | {"area": area})
    extra = replace(EXTRA, items=(ManualItem("Why?", None, 5, "0", "0"),), comments={})
    page = feedback.render(result, sources, spec, KEYS, extra)
    assert '<html lang="zh-CN">' in page
    left = set(re.findall("[A-Za-z]{2,}", re.sub("⟦[^⟧]*⟧", "", words(page))))
    assert left == {*SPEC.points, *KEYS}
    assert "⟦" not in feedback.render(result, sources, SPEC, KEYS, extra)


def test_babel_extracts_every_text_in_the_templates():
    templates = list(pages.TEMPLATES.glob("feedback*.html"))
    written = {m for t in templates for m in re.findall(r'_\("(.*?)"\)', t.read_text("utf-8"))}
    extracted = {found[1] for t in templates for found in extract_from_file("jinja2", t)}
    assert "Your code" in written
    assert written <= extracted
