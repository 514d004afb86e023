import csv
import io
import stat

import pytest
from lms_samples import (
    BLACKBOARD,
    BOOKS,
    BRIGHTSPACE,
    CANVAS,
    MOODLE,
    cells,
    column,
    listed,
    of,
    result,
)
from msgspec.structs import replace

from autograder.errors import UserError
from autograder.gradebooks.lms import export as lms
from autograder.gradebooks.lms.grades import (
    CHANGED,
    DRAFT,
    LATE,
    LEFT_ALONE,
    NO_ROW,
    NO_SCORE,
    NO_SUBMISSION,
    REPLACED,
)
from autograder.results.model import PartResult, WrittenAnswer

JOSE = {
    "canvas": of("canvas", 101),
    "moodle": of("moodle", 101),
    "blackboard": of("blackboard", "JOSE"),
    "brightspace": of("brightspace", 7, name="José Núñez"),
}


def saved_with(delimiter, text):
    buffer = io.StringIO()
    csv.writer(buffer, delimiter=delimiter).writerows(cells(text))
    return buffer.getvalue()


@pytest.fixture
def export(tmp_path):
    """Gives the upload and the written text."""

    def export(book, *results, **options):
        given, out = tmp_path / "in.csv", tmp_path / "out.csv"
        given.write_bytes(book if isinstance(book, bytes) else book.encode())
        written = lms.export(results, tmp_path, gradebook=given, out=out, **options)
        return written[out], out.read_bytes().decode("utf-8-sig")

    return export


@pytest.mark.parametrize(
    ("system", "kept", "row"),
    [
        ("canvas", [0, 1, 2, 3, 4, 6], ["Núñez, José", "101", "00123", "jose", "A", "10.00"]),
        ("blackboard", [0, 1, 2, 6], ["Núñez", "José", "jose", "10.00"]),
        ("brightspace", [0, 1, 2, 3, 5, 6], ["#00123", "#jose", "Núñez", "José", "10.00", "#"]),
    ],
)
def test_the_upload_holds_only_what_was_filled_in(tmp_path, export, system, kept, row):
    upload, text = export(BOOKS[system], JOSE[system], result("sam1", None))
    assert cells(text) == [[cells(BOOKS[system])[0][each] for each in kept], row]
    assert list(listed(upload)) == [NO_SUBMISSION, NO_SCORE]
    assert stat.S_IMODE((tmp_path / "out.csv").stat().st_mode) == 0o600


def test_the_summary(tmp_path, export):
    results = [of("canvas", 101, late=True), of("canvas", 102), of("canvas", 104, 33)]
    upload, _ = export(CANVAS.replace("Lee", "\x1b[2J"), *results, of("canvas", 105))
    assert upload.lines("up.csv")[:-1] == [
        'Wrote up.csv: 2 grades out of 12.5 for the column "HW 2: Linear Regression (501)" '
        "in Canvas.",
        "Replaced an earlier grade (1):",
        "  s104: 1.00 is now 4.13",
        "Marked late by the LMS (1):",
        "  s101",
        "No submission, so left as they were (1):",
        "  _[2J, Sam (103)",
        "Graded, but left as they were (1):",
        "  s102 earned 10.00: excused",
        "No row in the gradebook (1):",
        "  s105",
    ]


@pytest.mark.parametrize("system", BOOKS)
@pytest.mark.parametrize(
    "resave",
    [
        lambda text: text.encode("utf-8-sig"),
        lambda text: saved_with("\t", text).encode("utf-16"),
        lambda text: f"sep=,\nGrades for 2031,,\n\n{text},,,\n",
        lambda text: saved_with(",", text).replace("\r\n", ",,\r\n"),
    ],
)
def test_a_spreadsheets_forms_come_out_as_the_lms_wants(export, system, resave):
    assert export(resave(BOOKS[system]), JOSE[system])[1] == export(BOOKS[system], JOSE[system])[1]


def test_canvas_keeps_semicolons_and_decimal_commas(export):
    _, text = export(saved_with(";", CANVAS).replace(".", ","), JOSE["canvas"])
    assert cells(text, ";")[1] == ["Núñez, José", "101", "00123", "jose", "A", "10,00"]


@pytest.mark.parametrize("system", ["moodle", "blackboard", "brightspace"])
def test_the_others_get_commas_and_a_decimal_point(export, system):
    _, text = export(saved_with(";", BOOKS[system]).replace(".", ","), JOSE[system])
    assert "10.00" in cells(text)[1]


@pytest.mark.parametrize(
    ("header", "participant"),
    [
        ("ID,Name,E-Mail,Status,Gruppe,Bewertung,Bestwertung,Änderbar,Kommentar", "Teilnehmer/in"),
        ("标识符,全名,电子邮件,状态,小组,成绩,最高成绩,可更改,评语", "参与者"),
    ],
)
def test_moodle_in_other_languages(export, header, participant):
    book = header + "\n" + MOODLE.partition("\n")[2].replace("Participant ", participant)
    upload, text = export(book, of("moodle", 101), result("sam1@example.edu", 40))
    assert column(text, 5) == ["10.00", "5.00"]
    assert bool(upload.note) == (participant == "参与者")
    _, text = export(book, of("moodle", 101, name="RD 2"))
    assert column(text, 0) == [f"{participant}103", f"{participant}104"]


def test_no_score_is_not_zero_but_zero_is(export):
    unmarked = replace(of("canvas", 104), score=None)
    upload, text = export(CANVAS, of("canvas", 101, None), of("canvas", 103, 0), unmarked)
    assert [(row[1], row[5]) for row in cells(text)[1:]] == [("103", "0.00")]
    assert listed(upload)[NO_SCORE] == ["s101: unreadable", "s104: not fully marked yet"]


def test_plain_ids_match_exactly_and_unambiguously(export):
    upload, text = export(CANVAS, *map(result, ["00123", "123", "Lee, Sam", "SAM2", "sam1", "103"]))
    assert (column(text, 1), listed(upload)[NO_ROW]) == (["101"], ["123", "Lee, Sam", "SAM2"])
    assert [line.split()[0] for line in listed(upload)[LEFT_ALONE]] == ["sam1", "103"]
    upload, _ = export(CANVAS, result("101"), result("sam1"))
    assert listed(upload)[LEFT_ALONE] == ["101 earned 10.00: this id is on lines 4 and 7"]


@pytest.mark.parametrize(
    ("system", "options", "heading", "grade"),
    [
        ("canvas", {"column": "quiz"}, "Quiz (500)", "8.00"),
        ("canvas", {"column": "500"}, "Quiz (500)", "8.00"),
        ("canvas", {"column": "Quiz (500)", "points": 5}, "Quiz (500)", "4.00"),
        ("canvas", {"points": 1000}, "HW 2: Linear Regression (501)", "800.00"),
        ("blackboard", {"column": "500"}, "Quiz [Total Pts: 10 Score] |500", "8.00"),
        ("brightspace", {"column": "quiz"}, "Quiz Points Grade <Numeric MaxPoints:10>", "8.00"),
    ],
)
def test_column_and_points(export, system, options, heading, grade):
    _, text = export(BOOKS[system], JOSE[system], **options)
    assert dict(zip(*cells(text), strict=True))[heading] == grade


def test_a_lone_column_without_grades_may_have_any_title(export):
    book = 'Student,ID,HW 1 (7)\nPoints Possible,,10\n"Núñez, José",101,\n'
    assert column(export(book, JOSE["canvas"])[1], 2) == ["8.00"]


def test_namesakes_in_wide_letters_are_still_namesakes(export):
    book = BRIGHTSPACE.replace("Lee", "Ｌｅｅ", 1)
    assert column(export(book, of("brightspace", 1, name="Sam Lee"))[1], 1) == []


def test_thousands(export):
    assert column(export(CANVAS.replace("12.50", '"1,000.00"'), JOSE["canvas"])[1], 5) == ["800.00"]


def test_extra_credit_is_kept_except_above_moodles_maximum(export):
    assert column(export(CANVAS, of("canvas", 101, 110))[1], 5) == ["13.75"]
    book = MOODLE.replace("12.50", "3.33500")
    upload, text = export(book, of("moodle", 101, 100), of("moodle", 103, 110))
    assert column(text, 5) == ["3.335"]
    assert listed(upload)[LEFT_ALONE] == ["s103 earned 3.67: above the maximum grade, 3.335"]


@pytest.mark.parametrize(
    ("book", "options", "cause"),
    [
        (CANVAS.replace("HW 2:", "Review of"), {}, r"--column.*\n.*Quiz.*\n.*Review[^\n]*$"),
        (CANVAS.replace("Quiz", "Linear regression"), {}, "not clear"),
        (CANVAS.replace(" (501)", ""), {}, r"--column.*\n.*Quiz[^\n]*$"),
        (BRIGHTSPACE + "Total,,,,24.75,8.25,\n", {}, "line 6: this row does not end in #"),
        (CANVAS, {"column": "Section"}, "no assignment is called 'Section'"),
        (CANVAS, {"points": float("nan")}, "above 0"),
        (CANVAS.replace("12.50", "1.000"), {}, "line 3.*--points"),
        (CANVAS.replace("12.50", "0.00"), {}, "line 3.*--points"),
        (CANVAS.replace(",103,", ",1.03E+02,"), {}, "line 6.*not a Canvas ID"),
        (CANVAS.replace(",103,", ",102,"), {}, "line 6.*also on line 5"),
        (
            CANVAS.replace('"Lee, Sam",103', "Lee, Sam,103").replace("3.25,", "3.25,1"),
            {},
            "more cells",
        ),
        (CANVAS + "Total,,,,,,4,\n", {}, "line 8.*has no ID"),
        (CANVAS + '"Cut, o', {}, "cut off"),
        (CANVAS.encode("gb18030"), {}, "CSV UTF-8"),
        ("a,b,c\n1,2,3\n", {}, "neither a Canvas"),
        (MOODLE, {}, "came from Canvas"),
        (MOODLE, {"points": 20}, "above the maximum"),
        (MOODLE.replace("Maximum Grade", "Scale"), {}, "on a scale"),
        (BLACKBOARD.replace("12.5 Score", "12.5 Percentage"), {}, "12.5 Percentage.*--points"),
        (BLACKBOARD, {"column": "Total"}, "no assignment is called"),
        (BLACKBOARD.replace("Username", "Nickname"), {}, 'no column "Username"'),
        (BLACKBOARD.replace("sam2", "SAM1"), {}, "line 5.*also on line 4"),
        (BLACKBOARD + "Total,,,,4,4,4\n", {}, "line 6.*no username"),
        (BRIGHTSPACE.replace(" MaxPoints:12.5", ""), {}, "--points"),
        (BRIGHTSPACE.replace("Numeric", "PassFail"), {}, "no numeric column"),
        (BRIGHTSPACE + ",,Total,,4,4,\n", {}, "line 6.*no id or username"),
    ],
    ids=lambda value: value if isinstance(value, str) and len(value) < 50 else "",
)
def test_doubt_is_an_error_and_writes_nothing(tmp_path, export, book, options, cause):
    with pytest.raises(UserError, match=cause):
        export(book, JOSE["canvas"], **options)
    assert [path.name for path in tmp_path.iterdir()] == ["in.csv"]


def test_results_of_two_assignments(export):
    with pytest.raises(UserError, match="several assignments"):
        export(CANVAS, result("jose"), replace(result("wei"), assignment="other"))


def test_canvas_results_without_attachments_must_bear_their_rows_name(export):
    results = of("canvas", 103, name="leesam"), of("canvas", 101, name="group")
    upload, text = export(CANVAS, *results)
    assert column(text, 1) == ["103"]
    assert listed(upload)[NO_ROW] == ["s101: user 101 is Núñez, José there; run `grade` again"]


@pytest.mark.parametrize("folder", ["RD 2", "Ramp;D 2"])
def test_a_moodle_groups_grade_goes_to_its_members(export, folder):
    upload, text = export(MOODLE, of("moodle", 101, 40, folder), of("moodle", 103, 80, "Owls"))
    assert [(row[0][-3:], row[5]) for row in cells(text)[1:]] == [
        ("101", "10.00"),
        ("103", "5.00"),
        ("104", "5.00"),
    ]
    assert listed(upload)[LEFT_ALONE] == ["s103, 王 伟 (102) earned 10.00: locked in Moodle"]


@pytest.mark.parametrize(
    ("book", "heading", "cause"),
    [
        (MOODLE.replace("R&D_2", "Renamed"), NO_ROW, "Participant 103 is Sam Lee"),
        (MOODLE.replace("R&D_2", "RD 2", 1), LEFT_ALONE, "fits the groups RD 2 and R&D_2"),
    ],
    ids=["renamed", "alike"],
)
def test_a_moodle_groups_number_is_never_a_participants(export, book, heading, cause):
    upload, text = export(book, of("moodle", 103, name="RD 2"), of("moodle", 5, name="Owls"))
    assert column(text, 0) == ["Participant 101"]
    assert cause in listed(upload)[heading][0]


@pytest.mark.parametrize(
    "folder", ["Owls-José Núñez", "Núñez José", "Participant", "j1 José Núñez"]
)
def test_a_moodle_student_is_known_in_each_form_of_their_name(export, folder):
    assert column(export(MOODLE, of("moodle", 101, name=folder))[1], 0) == ["Participant 101"]


def test_moodles_drafts_and_late_rows_are_listed(export):
    lists = listed(export(MOODLE, of("moodle", 101), of("moodle", 103), of("moodle", 104))[0])
    assert (lists[LATE], lists[DRAFT]) == (["s101"], ["s104"])


def test_moodles_comment_replaces_only_an_earlier_one_of_ours(export):
    part = PartResult("failed", 10, 20, mistake_title="You used a[i] < b.")
    _, first = export(MOODLE, replace(of("moodle", 104), parts={"cost": part}))
    assert column(first, 8) == ["007 [autograder: 80/100; cost 10/20 (You used a[i&#93; &lt; b)]"]
    _, second = export(first.replace(")]", ")] See me."), of("moodle", 104, 90))
    assert column(second, 8) == ["007  See me. [autograder: 90/100]"]


def test_what_markers_entered_is_shown(export):
    written = {"why": WrittenAnswer("Because.", 5, 4, changed=True)}
    marked = replace(JOSE["moodle"], written=written, adjustment=-2.5, comment="A day\nlate.")
    upload, text = export(MOODLE, marked)
    assert column(text, 8)[0].endswith("[autograder: 80/100; adjustment -2.5; A day late.]")
    assert listed(upload)[CHANGED] == ["s101: why"]


def test_blackboard_uploads_no_other_grades_in_any_order_of_columns(export):
    backwards = "\n".join(",".join(row[::-1]) for row in cells(BLACKBOARD))
    assert cells(export(backwards, JOSE["blackboard"])[1])[1] == ["jose", "10.00"]


def test_blackboard_keeps_an_exemption(export):
    upload, text = export(BLACKBOARD, *(of("blackboard", who) for who in ("jose", "wei", "sam2")))
    assert column(text, 2) == ["jose", "sam2"]
    assert listed(upload)[LEFT_ALONE] == ["swei earned 10.00: exempt"]
    assert listed(upload)[REPLACED] == ["ssam2: 1.00 is now 10.00"]


def test_brightspace_matches_a_name_only_where_it_is_unique_in_both(export):
    names = "José Núñez", "Sam Lee", "伟 王", "伟 王"
    upload, text = export(BRIGHTSPACE, *(of("brightspace", n, name=s) for n, s in enumerate(names)))
    assert column(text, 1) == ["#jose"]
    assert listed(upload)[LEFT_ALONE] == [
        "s1 earned 10.00: this name is on lines 4 and 5",
        "s2 earned 10.00: another submission also belongs on line 3",
        "s3 earned 10.00: another submission also belongs on line 3",
    ]


def test_brightspace_takes_the_order_of_names_from_the_class(export):
    book = BRIGHTSPACE.replace("Lee,Sam", "Sam,Lee", 1)
    sam = of("brightspace", 1, name="Sam Lee")
    assert column(export(book, sam, JOSE["brightspace"])[1], 1) == ["#jose", "#sam2"]
    assert column(export(book, sam, of("brightspace", 2, name="Núñez, José"))[1], 1) == [
        "#jose",
        "#sam1",
    ]
    assert "this name is on lines" in listed(export(book, sam)[0])[LEFT_ALONE][0]


def test_brightspace_needs_names(export):
    with pytest.raises(UserError, match="matched by name"):
        export(BRIGHTSPACE.replace("First Name", "Section"), JOSE["brightspace"])
