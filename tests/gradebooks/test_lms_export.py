import csv
import io
import stat
import zipfile

import pytest
from msgspec.structs import replace

from autograder.errors import UserError
from autograder.gradebooks.lms.export import fill
from autograder.intake.roster import discover
from autograder.results.identity import Identity
from autograder.results.model import Result

# Generated gradebooks.
CANVAS = """\
Student,ID,SIS User ID,SIS Login ID,Section,Quiz (500),HW 2: Linear Regression (501),Final Score (2031)
,,,,,,Manual Posting,
    Points Possible,,,,,10.00,12.50,(read only)
"Núñez, José",101,00123,jose,A,7.50,,75.00
"王, 伟",102,00124,wei,A,8.00,EX,80.00
"Lee, Sam",103,00125,sam1,B,,3.25,
"Lee, Sam",104,101,sam2,B,9.25,1.00,92.50
"""  # noqa: E501
MOODLE = """\
Identifier,Full name,Email address,Status,Group,Grade,Maximum Grade,Grade can be changed,Comments
Participant 101,José Núñez,jose@example.edu,Submitted,Owls,,12.50,Yes,"two
lines, ""quoted"" here"
Participant 102,王 伟,wei@example.edu,Submitted,Owls,4.00,12.50,No,
Participant 103,Sam Lee,sam1@example.edu,No submission,Larks,3.25,12.50,Yes,
Participant 104,Sam Lee,sam2@example.edu,Submitted,Larks,1.00,12.50,Yes,007
"""
BOOKS = {"canvas": CANVAS, "moodle": MOODLE}


def result(student, score=80, identity=None):
    return Result(
        student=student,
        status="unreadable" if score is None else "graded",
        score=score,
        max_score=100,
        assignment="linear_regression",
        identity=identity,
    )


def of(lms, number, score=80, name=""):
    return result(f"s{number}", score, Identity(lms, str(number), name))


def cells(text, delimiter=","):
    return list(csv.reader(io.StringIO(text, newline=""), delimiter=delimiter))


def saved_with(delimiter, text):
    buffer = io.StringIO()
    csv.writer(buffer, delimiter=delimiter).writerows(cells(text))
    return buffer.getvalue()


@pytest.fixture
def export(tmp_path):
    """Gives the summary and the written text."""

    def export(book, *results, **options):
        (tmp_path / "in.csv").write_bytes(book if isinstance(book, bytes) else book.encode())
        exported = fill(results, tmp_path / "in.csv", tmp_path / "out.csv", **options)
        return exported, exported.out.read_bytes().decode("utf-8-sig")

    return export


@pytest.mark.parametrize(
    ("lms", "pattern", "column"),
    [("canvas", "{}_{}_9_work.py", 6), ("moodle", "{}_{}_assignsubmission_file/work.py", 5)],
)
def test_from_download_to_upload(tmp_path, export, lms, pattern, column):
    with zipfile.ZipFile(tmp_path / "class.zip", "w") as archive:
        for student in ("josé", 101), ("王伟", 102), ("samlee", 104), ("gone", 105):
            archive.writestr(pattern.format(*student), "")
    scores = {"101": 80, "102": 50, "104": 33, "105": 9}
    roster = discover(tmp_path / "class.zip")
    results = [result(s.student, scores[s.identity.id], s.identity) for s in roster.submissions]
    exported, text = export(BOOKS[lms], *results)
    expected = cells(BOOKS[lms])
    expected[-4][column], expected[-1][column] = "10.00", "4.13"
    assert cells(text) == expected
    assert exported.lines()[1:] == [
        "Replaced an earlier grade (1):",
        "  samlee_104: 1.00 is now 4.13",
        "No submission, so left as they were (1):",
        "  Lee, Sam (103)" if lms == "canvas" else "  Sam Lee (103)",
        "Graded, but left as they were (1):",
        "  王伟_102: excused" if lms == "canvas" else "  王伟_102: locked in Moodle",
        "No row in the gradebook (1):",
        "  gone_105",
    ]
    assert stat.S_IMODE(exported.out.stat().st_mode) == 0o600


@pytest.mark.parametrize("lms", BOOKS)
@pytest.mark.parametrize(
    "resave",
    [
        lambda text: text.encode("utf-8-sig"),
        lambda text: saved_with("\t", text).encode("utf-16"),
        lambda text: f"sep=,\nGrades for 2031,,\n\n{text},,,\n",
        lambda text: saved_with(",", text).replace("\r\n", ",,\r\n"),
    ],
)
def test_a_spreadsheets_forms_come_out_as_the_lms_wants(export, lms, resave):
    assert export(resave(BOOKS[lms]), of(lms, 101))[1] == export(BOOKS[lms], of(lms, 101))[1]


def test_canvas_keeps_semicolons_and_decimal_commas(export):
    _, text = export(saved_with(";", CANVAS).replace(".", ","), of("canvas", 101))
    assert cells(text, ";")[3] == [
        "Núñez, José",
        "101",
        "00123",
        "jose",
        "A",
        "7,50",
        "10,00",
        "75,00",
    ]


def test_moodle_gets_commas_and_a_warning_of_decimal_commas(export):
    exported, text = export(saved_with(";", MOODLE).replace(".", ","), of("moodle", 101))
    assert cells(text)[1][5:7] == ["10.00", "12,50"]
    assert "Sam Lee (103): 3,25" in exported.decimal_commas


@pytest.mark.parametrize(
    ("header", "participant"),
    [
        ("ID,Name,E-Mail,Status,Gruppe,Bewertung,Bestwertung,Änderbar,Kommentar", "Teilnehmer/in"),
        ("标识符,全名,电子邮件,状态,小组,成绩,最高成绩,可更改,评语", "参与者"),
    ],
)
def test_moodle_in_other_languages(export, header, participant):
    book = header + "\n" + MOODLE.partition("\n")[2].replace("Participant ", participant)
    _, text = export(book, of("moodle", 101), result("sam1@example.edu", 40))
    assert [row[5] for row in cells(text)[1:]] == ["10.00", "4.00", "5.00", "1.00"]


def test_no_score_is_not_zero_but_zero_is(export):
    exported, text = export(CANVAS, of("canvas", 101, None), of("canvas", 103, 0))
    assert [row[6] for row in cells(text)[3:]] == ["", "EX", "0.00", "1.00"]
    assert exported.no_score == ("s101: unreadable",)


def test_plain_ids_match_exactly_and_unambiguously(export):
    students = "00123", "123", "Lee, Sam", "SAM2", "sam1", "103"
    exported, _ = export(CANVAS, *map(result, students))
    assert (exported.filled, exported.no_row) == (("00123",), ("123", "Lee, Sam", "SAM2"))
    assert [line.partition(":")[0] for line in exported.left_alone] == ["sam1", "103"]
    assert export(CANVAS, result("101"))[0].left_alone == ("101: this id is on lines 4 and 7",)


@pytest.mark.parametrize(
    ("options", "column", "grade"),
    [
        ({"column": "quiz"}, 5, "8.00"),
        ({"column": "500"}, 5, "8.00"),
        ({"column": "Quiz (500)", "points": 5}, 5, "4.00"),
        ({"points": 1000}, 6, "800.00"),
    ],
)
def test_column_and_points(export, options, column, grade):
    assert cells(export(CANVAS, of("canvas", 101), **options)[1])[3][column] == grade


def test_thousands(export):
    _, text = export(CANVAS.replace("12.50", '"1,000.00"'), of("canvas", 101))
    assert cells(text)[3][6] == "800.00"


def test_moodle_never_gets_more_than_its_maximum(export):
    book = MOODLE.replace("12.50", "3.33500")
    exported, text = export(book, of("moodle", 101, 100), of("moodle", 103, 110))
    assert cells(text)[1][5] == "3.335"
    assert exported.left_alone == ("s103: above the maximum grade, 3.335",)


@pytest.mark.parametrize(
    ("book", "options", "cause"),
    [
        (CANVAS.replace("HW 2:", "Review of"), {}, r"--column.*\n.*Quiz.*\n.*Review[^\n]*$"),
        (CANVAS.replace("Quiz", "Linear regression"), {}, "not clear"),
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
    ],
    ids=lambda value: value if isinstance(value, str) and len(value) < 50 else "",
)
def test_doubt_is_an_error_and_writes_nothing(tmp_path, export, book, options, cause):
    with pytest.raises(UserError, match=cause):
        export(book, of("canvas", 101), **options)
    assert [path.name for path in tmp_path.iterdir()] == ["in.csv"]


def test_a_groups_number_is_not_a_participants(export):
    with pytest.raises(UserError, match="by group"):
        export(MOODLE, of("moodle", 103, name="Owls"))


def test_results_of_two_assignments(export):
    with pytest.raises(UserError, match="several assignments"):
        export(CANVAS, result("jose"), replace(result("wei"), assignment="other"))


def test_the_input_is_never_overwritten(tmp_path, export):
    (tmp_path / "out.csv").symlink_to("in.csv")
    with pytest.raises(UserError, match="would overwrite"):
        export(CANVAS, result("jose"))
    assert (tmp_path / "in.csv").read_bytes() == CANVAS.encode()


def test_the_summary_shows_lateness_and_no_escape_sequences(export):
    late = result("jose", identity=Identity("canvas", "101", late=True))
    lines = export(CANVAS.replace("Lee", "\x1b[2J"), late)[0].lines()
    assert lines[1:3] == ["Late, with nothing deducted (1):", "  jose"]
    assert all(line.isprintable() for line in lines)
