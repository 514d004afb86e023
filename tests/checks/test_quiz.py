import numpy as np
import pytest

from autograder.quiz.answers import read_answer
from autograder.results.model import Answer
from autograder.spec.manifest import Question

CHOICES = ("Supervised learning", "Unsupervised learning", "Rock and roll")
SINGLE, MULTIPLE = Question("single", "?", CHOICES), Question("multiple", "?", CHOICES)
NUMERIC = Question("numeric", "?")
WORDINGS = {"Supervised learning": ("监督学习",), "Unsupervised learning": ("无监督学习",)}


@pytest.mark.parametrize(
    ("question", "given", "typed"),
    [
        (
            SINGLE,
            "b",
            ["b", " B ", "(b)", "b.", "Ｂ", ["b"], "UNSUPERVISED  learning", "unsupervised"],
        ),
        (SINGLE, "b", ["b) Unsupervised learning", "无监督学习", "无监督", "（B）", "B。"]),
        (SINGLE, "a", ["supervised", "监督学习"]),
        (SINGLE, "c", ["rock and roll"]),
        (
            MULTIPLE,
            "ac",
            ["a, c", "CA", "c a", "a and c", "a，c", "A、C", "a和c", ["C", "a"], "a;c;a"],
        ),
        (MULTIPLE, "ac", ["(a) (c)", "[a, c]", ["Rock and roll", "a"], "a,c,"]),
        (
            NUMERIC,
            "1.5",
            [1.5, "1.5", " 1.50 ", "3/2", "１．５", np.array([[1.5]]), [1.5], "15e-1"],
        ),
        (NUMERIC, "0", [0, "0", 0.0]),
    ],
)
def test_answers_as_people_type_them(question, given, typed):
    assert [read_answer(question, t, WORDINGS) for t in typed] == [Answer("answered", given)] * len(
        typed
    )


@pytest.mark.parametrize(
    ("question", "typed", "remark"),
    [
        *(
            (SINGLE, t, "none of the choices")
            for t in ("z", "learning", 2, True, "a) Rock and roll")
        ),
        (SINGLE, "a, b", "one answer only"),
        (MULTIPLE, "a, z", "none of the choices"),
        *((NUMERIC, t, "not a number") for t in ("1,5", "b", float("nan"), "1/0", [1, 2], True)),
    ],
)
def test_what_is_no_answer_is_reported_as_such(question, typed, remark):
    answer = read_answer(question, typed, WORDINGS)
    assert answer.status == "malformed"
    assert remark in answer.remark


@pytest.mark.parametrize("typed", [None, "", "  ", [], "?"])
def test_blanks_are_missing(typed):
    assert read_answer(SINGLE, typed, {}) == Answer("missing")


def quiz_of(judge, composer, code):
    return judge.result("s", composer.sources([code]), only=["quiz"])


def test_ticking_everything_earns_nothing(judge, composer):
    questions = judge.spec.questions
    ticked = {name: list("abcde"[: len(q.choices)]) for name, q in questions.items()}
    assert quiz_of(judge, composer, f"quiz_answers = {ticked}").score == 0


def test_answers_count_however_the_table_is_filled(judge, composer):
    code = """
quiz_answers = {"samuel": None, "tumours": None}
quiz_answers["Samuel"] = "C"
quiz_answers["stock_sales"] = oops
quiz_answers.update(cost_by_hand=9 / 6, tumours="a")
"""
    result = quiz_of(judge, composer, code)
    assert result.score == 2
    assert "oops" in result.parts["quiz"].message
    assert "tumours" not in result.parts["quiz"].message


@pytest.mark.parametrize(
    ("old", "new"), [('"c",', "c,"), ('"c",', '"c"'), ('"a, d"', '"a", "d"'), ('"c"', "“c”")]
)
def test_one_slip_in_the_table_costs_no_answer(judge, composer, old, new):
    cells = [cell.replace(old, new, 1) for cell in composer.cells() if "quiz_answers" in cell]
    part = judge.result("s", composer.sources([*cells, "def f(): ..."]), only=["quiz"]).parts[
        "quiz"
    ]
    assert part.score == 15
    assert "were read all the same" in part.notes[0]
