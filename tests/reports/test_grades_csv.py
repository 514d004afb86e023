import csv
import io

import pytest
from msgspec.structs import replace
from report_samples import DOUBLED, graded, unscored

from autograder.reports import grades_csv
from autograder.results.identity import Identity

PARTS = ["area", "quiz"]


def test_no_score_is_an_empty_cell_and_a_zero_is_a_zero():
    results = [graded("ada"), graded("bo", replace(DOUBLED, score=0.0)), unscored("cy")]
    assert grades_csv.render(results, PARTS).splitlines() == [
        "student,status,score,max_score,area,quiz",
        "ada,graded,10.0,10.0,8.0,2.0",
        "bo,graded,2.0,10.0,0.0,2.0",
        "cy,unreadable,,10.0,,",
    ]


def test_one_identity_adds_three_columns_to_every_row():
    results = [graded("w", identity=Identity("canvas", "007", '王, "Wu"', True)), graded("bo")]
    rows = list(csv.reader(io.StringIO(grades_csv.render(results, PARTS))))
    assert [row[6:] for row in rows] == [
        ["name", "lms_id", "late"],
        ['王, "Wu"', "007", "true"],
        ["", "", ""],
    ]


@pytest.mark.parametrize(
    ("text", "cell"),
    [
        ("=1+1", "'=1+1"),
        ("+1", "'+1"),
        ("-1", "'-1"),
        ("@SUM(A1)", "'@SUM(A1)"),
        ("  =1", "'  =1"),
        ("＝1", "'＝1"),
        ("a;=1+1", "a;'=1+1"),
        ("\t=1\r\n\x1b[2J", "�=1���[2J"),
        ("Anne-Marie O'Neil", "Anne-Marie O'Neil"),
    ],
)
def test_student_text_is_never_a_formula(text, cell):
    result = graded(text, identity=Identity("moodle", text, text))
    [row] = csv.DictReader(io.StringIO(grades_csv.render([result], PARTS)))
    assert [row["student"], row["name"], row["lms_id"]] == [cell] * 3
