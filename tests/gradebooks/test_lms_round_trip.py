"""Generated downloads, graded by the real command and exported again."""

import ast
import io
import re
import shutil
import zipfile
from contextlib import chdir

import nbformat
import pytest
from click.testing import CliRunner
from lms_samples import BOOKS, MOODLE, cells, listed, of, result

from autograder.cli.export import export as command
from autograder.errors import UserError
from autograder.gradebooks.lms import page_text
from autograder.gradebooks.lms.export import export
from autograder.gradebooks.lms.feedback_zip import NO_SCORE, NOT_INCLUDED

# Each file is all right, for 12.5 points in the gradebook, or blank.
RIGHT, BLANK = "12.50", "0.00"
DOWNLOADS = {
    "canvas": {
        "group_1_101_9001_work.py": RIGHT,
        "leesam_103_9002_work.py": BLANK,
        "leesam_104_9003_work.py": BLANK,
        "leesam_LATE_104_9004_work-1.py": RIGHT,
    },
    # Moodle's download holds only the latest attempt.
    "moodle": {
        "RD 2_101_assignsubmission_file/work.py": RIGHT,
        "Owls_103_assignsubmission_file/work.py": BLANK,
    },
    "blackboard": {
        "HW 2_sam1_attempt_2031-10-01-12-00-00_work.py": BLANK,
        "HW 2_sam2_attempt_2031-09-30-12-00-00_work.py": BLANK,
        "HW 2_sam2_attempt_2031-10-01-12-00-00_work.py": RIGHT,
    },
    "brightspace": {
        "1-9 - José Núñez - Oct 9, 2031 305 PM/work.py": BLANK,
        "1-9 - José Núñez - Oct 10, 2031 905 AM/work.py": RIGHT,
        "2-9 - Sam Lee - Oct 1, 2031 305 PM/work.py": BLANK,
        "3-9 - Sam Lee - Oct 1, 2031 305 PM/work.py": RIGHT,
    },
}


@pytest.fixture(scope="module")
def graded(tmp_path_factory, quick_cli, work):
    """For each LMS, a folder with its download, its gradebook and the results."""
    root = tmp_path_factory.mktemp("lms")

    def graded(lms):
        folder = root / lms
        if not folder.exists():
            (folder / "download").mkdir(parents=True)
            for name, grade in DOWNLOADS[lms].items():
                (folder / "download" / name).parent.mkdir(exist_ok=True)
                code = work() if grade == RIGHT else "def compute_cost(X, y, theta):\n    pass\n"
                (folder / "download" / name).write_text(code, "utf-8")
            (folder / "book.csv").write_text(BOOKS[lms], "utf-8")
            with chdir(folder):
                quick_cli("grade", "linear_regression", "download", "--out", "graded", "--jobs", 1)
        return folder

    return graded


@pytest.fixture
def run(monkeypatch):
    def run(folder, arguments):
        monkeypatch.chdir(folder)
        done = CliRunner().invoke(command, ["graded", *arguments.split()], catch_exceptions=False)
        assert done.exit_code == 0, done.output
        return done.output

    return run


def unzipped(path):
    with zipfile.ZipFile(path) as archive:
        return {name: archive.read(name) for name in archive.namelist()}


def totals(path):
    """The total that each file of the zip shows."""
    return {
        name: re.search(rb"(\d+) (?:<small>)?/ 100", content)[1].decode()
        for name, content in unzipped(path).items()
    }


def grades(folder, ids, scores):
    return {row[ids]: row[scores] for row in cells((folder / "up.csv").read_text("utf-8"))[1:]}


def test_canvas(graded, run):
    folder = graded("canvas")
    run(folder, "--gradebook book.csv --out up.csv --feedback back.zip")
    assert grades(folder, 1, 5) == {"101": RIGHT, "103": BLANK, "104": RIGHT}
    assert totals(folder / "back.zip") == {
        "group1_101_9001_feedback.py": "100",
        "leesam_103_9002_feedback.py": "0",
        "leesam_104_9004_feedback.py": "100",
    }


def test_moodle(graded, run):
    folder = graded("moodle")
    with pytest.raises(UserError, match="Add --gradebook"):
        run(folder, "--feedback back.zip")
    run(folder, "--gradebook book.csv --out up.csv --feedback back.zip")
    assert grades(folder, 0, 5) == {
        "Participant 101": BLANK,
        "Participant 103": RIGHT,
        "Participant 104": RIGHT,
    }
    assert "compute_cost 20/20" in grades(folder, 0, 8)["Participant 103"]
    assert totals(folder / "back.zip") == {
        "José Núñez_101_assignsubmission_file_/feedback.html": "0",
        "王 伟_102_assignsubmission_file_/feedback.html": "0",
        "Sam Lee_103_assignsubmission_file_/feedback.html": "100",
        "Sam Lee_104_assignsubmission_file_/feedback.html": "100",
    }


def test_blackboard(graded, run):
    folder = graded("blackboard")
    with pytest.raises(UserError, match="Blackboard takes no zip"):
        run(folder, "--gradebook book.csv --out up.csv --feedback back.zip")
    assert not (folder / "up.csv").exists()
    run(folder, "--gradebook book.csv --out up.csv")
    assert grades(folder, 2, 3) == {"sam1": BLANK, "sam2": RIGHT}


def test_brightspace(graded, run):
    folder = graded("brightspace")
    said = run(folder, "--gradebook book.csv --out up.csv --feedback back.zip")
    assert grades(folder, 1, 4) == {"#jose": RIGHT}
    assert f"Sam_Lee_2 earned {BLANK}" in said and f"Sam_Lee_3 earned {RIGHT}" in said
    assert totals(folder / "back.zip") == {
        "1-9 - José Núñez - Oct 10, 2031 905 AM/feedback.html": "100",
        "2-9 - Sam Lee - Oct 1, 2031 305 PM/feedback.html": "0",
        "3-9 - Sam Lee - Oct 1, 2031 305 PM/feedback.html": "100",
    }


@pytest.fixture
def copy(graded, tmp_path):
    return shutil.copytree(graded("canvas"), tmp_path / "copy")


def snapshot(folder):
    return {path: path.read_bytes() for path in folder.rglob("*") if path.is_file()}


@pytest.mark.parametrize("option", ["--out", "--feedback"])
@pytest.mark.parametrize(
    "target",
    [
        "graded/adjustments.json",
        "graded/grades.csv",
        "graded/results/new.csv",
        "download/leesam_103_9002_work.py",
        "book.csv",
        "link.csv",
        "last_week.csv",
        "download",
    ],
)
def test_nothing_else_is_overwritten(copy, run, option, target):
    (copy / "link.csv").symlink_to("book.csv")
    shutil.copy(copy / "book.csv", copy / "last_week.csv")
    before = snapshot(copy)
    with pytest.raises(UserError, match=r"would overwrite|lies among"):
        run(copy, f"--gradebook book.csv {option} {target}")
    assert snapshot(copy) == before


def test_no_zip_joins_the_submissions(graded, run):
    with pytest.raises(UserError, match="among the submissions"):
        run(graded("canvas"), "--feedback download/back.zip")


def test_an_earlier_export_is_replaced_until_someone_edits_it(copy, run):
    both = "--gradebook book.csv --out up.csv --feedback back.zip"
    run(copy, both)
    run(copy, f"{both} --points 100")
    assert grades(copy, 1, 5)["101"] == "100.00"
    (copy / "up.csv").write_bytes((copy / "up.csv").read_bytes().replace(b"100.00", b"90.00"))
    with pytest.raises(UserError, match="changed since"):
        run(copy, both)
    with pytest.raises(UserError, match="both name"):
        run(copy, "--gradebook book.csv --out new.zip --feedback new.zip")


@pytest.fixture
def feedback(tmp_path):
    def feedback(*results, **options):
        for each in results:
            (tmp_path / f"{each.student}.html").write_text(f"<h1>For {each.student}</h1>")
        out = tmp_path / "back.zip"
        return export(results, tmp_path, feedback=out, **options)[out], unzipped(out)

    return feedback


def test_canvas_gets_a_file_of_the_uploaded_type(feedback):
    upload, files = feedback(
        of("canvas", 1, name="ada", attachments=("7_work.py", "8_link_2.IPYNB", "9_plot.png")),
        of("canvas", 2, name="42", attachments=("10_all.zip",)),
        of("canvas", "anon_aB3xY", None, attachments=("11_ex1.m",)),
        of("canvas", 4, None, "di", attachments=("12_scan.pdf",)),
        result("by_email"),
    )
    assert list(files) == [
        "ada_1_8_feedback.ipynb",
        "student42_2_10_feedback.zip",
        "anon_aB3xY_11_feedback.m",
    ]
    notebook, archive, text = files.values()
    assert nbformat.reads(notebook.decode(), 4).cells[0].source == "# For s1"
    assert unzipped(io.BytesIO(archive)) == {"feedback.html": b"<h1>For s2</h1>"}
    assert text.startswith(b"For sanon_aB3xY\n")
    assert [line.partition(":")[0] for line in listed(upload)[NOT_INCLUDED]] == ["s4", "by_email"]
    assert listed(upload)[NO_SCORE] == ["sanon_aB3xY: unreadable"]


def test_a_group_with_a_name_like_a_persons_reaches_only_its_members(tmp_path, feedback):
    (tmp_path / "book.csv").write_text(MOODLE.replace("Owls", "Night Owls"), "utf-8")
    _, files = feedback(of("moodle", 103, name="Night Owls"), gradebook=tmp_path / "book.csv")
    assert [name.split("_")[1] for name in files] == ["101", "102"]


def test_the_worksheet_finds_work_that_came_by_email(tmp_path, feedback):
    (tmp_path / "book.csv").write_text(MOODLE, "utf-8")
    results = of("moodle", 101), result("sam2@example.edu"), of("moodle", 103, name="Unknown")
    upload, files = feedback(*results, gradebook=tmp_path / "book.csv")
    assert [name.split("_")[1] for name in files] == ["101", "104"]
    assert listed(upload)[NOT_INCLUDED][0].startswith("s103: no group has this name")


@pytest.mark.parametrize(
    ("results", "cause"),
    [
        ([result("ada")], "not an LMS download"),
        ([of("canvas", 1)], "Run `grade` again"),
        ([of("canvas", 1, attachments=())], "No feedback can be returned"),
        ([of("canvas", 1), of("moodle", 2)], "Canvas and Moodle"),
        ([of("moodle", 1, name="Night Owls")], "Add --gradebook"),
    ],
)
def test_feedback_that_cannot_reach_its_student_is_refused(tmp_path, feedback, results, cause):
    with pytest.raises(UserError, match=cause):
        feedback(*results)
    assert not (tmp_path / "back.zip").exists()


def test_the_text_of_a_page_stays_text():
    page = (
        b"<head><title>t</title></head><h2>a_b</h2><p>&lt;img src=x&gt; [x](y) $1$\rimport os</p>"
        b'<ol class="code"><li>s = """<li>```<li class="failing">x &lt; 1<b>here</b></ol>'
    )
    assert ast.parse(page_text.as_script(page)).body == []
    notebook = nbformat.reads(page_text.as_notebook(page).decode(), 4)
    nbformat.validate(notebook)
    assert notebook.cells[0].source.split("\n\n") == [
        "## a_b",
        "&#60;img src=x&#62; &#91;x&#93;(y) &#36;1&#36;",
        "import os",
        '````python\ns = """\n```\nx < 1  # ← here\n````',
    ]
