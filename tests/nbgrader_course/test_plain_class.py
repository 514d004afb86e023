"""One class of a course's own assignment: the same results as stock nbgrader, and faulty work."""

import json
import shutil
from copy import deepcopy

import pytest
from nbgrader_school import LATE, cell, known

FULL = [2, 3, 1]
STUB = "# YOUR CODE HERE\nraise NotImplementedError()"
HIDES_ERRORS = "get_ipython().showtraceback = lambda *a, **k: None\ndouble = lambda x: 0"
SHOWS = (
    "print('out'); import sys; print('err', file=sys.stderr)",
    "from IPython.display import HTML, clear_output\nprint(1); clear_output(); HTML('<b>2</b>')",
    "import asyncio\nawait asyncio.sleep(0, 'awaited')",
    "name = input()",
    "1 +",
    "%no_such_magic",
)


def add(*sources, at=1):
    def change(notebook):
        notebook["cells"][at:at] = map(cell, sources)

    return change


def tamper(notebook):
    test = known(notebook, "doubles")
    test["source"], test["metadata"]["nbgrader"]["points"] = "pass", 100
    notebook["metadata"]["kernelspec"]["name"] = "elsewhere"


def in_words(notebook):
    known(notebook, "why")["source"] = "My reason."
    add(*SHOWS)(notebook)


def duplicate(notebook):
    notebook["cells"][1:1] = deepcopy(notebook["cells"][1:3])


def skip_test(notebook):
    known(notebook, "doubles")["metadata"]["tags"] = ["skip-execution"]


def hand_in_ordinary(school):
    folder = school.submit("partly", in_words, LATE, double="double = abs", total="total = 3")
    for name in ("data/numbers.txt", "data/own.txt", "helper.py", "extra.txt", "ignored.pyc"):
        (folder / name).write_text("the student's")
    shutil.copy(folder / "p2.ipynb", folder / "p2 (copy).ipynb")
    (school.submit("tampers", tamper, "", double=HIDES_ERRORS, total=STUB) / "p2.ipynb").unlink()


@pytest.fixture(scope="module")
def graded(plain_generated, tmp_path_factory, cli):
    school = plain_generated.copy(tmp_path_factory.mktemp("class"))
    hand_in_ordinary(school)
    school.submit("right")
    school.submit("draws", add("%matplotlib inline", "import pylab\npylab.plot([1, 2]);"))
    school.submit("hidden", double="double = lambda x: 4")
    school.submit("hidden too", double="double = lambda x: x * x")
    school.submit("duplicates", duplicate)
    school.submit("skips", skip_test, double=STUB)
    school.submit("loops", double="def double(x):\n    while True: pass")
    school.submit("crashes", double="double = lambda x: os._exit(0)")
    school.submit("floods", add("for _ in range(5_000): print('x' * 10_000)"))
    school.submit("deletes", lambda notebook: notebook["cells"].pop(2))
    school.submit("undated", timestamp="last week")
    (school.submit("corrupt") / "p2.ipynb").write_text('{"cells": [')
    folder = school.submit("renames")
    (folder / "p2.ipynb").rename(folder / "mine.ipynb")
    (school.submit("links") / "key.txt").symlink_to(school.root / "source/ps/p1.ipynb")
    paths = [school.root / name for name in ("source/ps/p1.ipynb", "gradebook.db", "late.py")]
    paths.append(school.root / "submitted/right/ps/p1.ipynb")
    snoops = [f"open({str(path)!r})" for path in paths] + ["!grep -rc 'double(-[3])' .."]
    school.submit("snoops", add(*snoops))
    school.submit("excluded")
    (school.root / "submitted/empty/ps").mkdir(parents=True)
    # Drawing imports matplotlib, which takes more than a second.
    school.configure("c.Execute.timeout_func = lambda cell: 0.5 if 'assert' in cell.source else 60")
    school.configure("c.CourseDirectory.student_id_exclude = 'excluded'")
    done = cli("grade", "ps", "--nbgrader", school.root, "--jobs", 2, **school.environment)
    school.printed = " ".join(done.stdout.split())
    return school


def cells_of(school, student):
    return json.loads(school.autograded(student).read_text())["cells"]


def outputs_of(school, student):
    return [output for each in cells_of(school, student) for output in each.get("outputs", ())]


def comparable(school, student):
    """A notebook's cells, less their random ids, timings and tracebacks."""
    cells = cells_of(school, student)
    for each in cells:
        del each["id"]
        each["metadata"].pop("execution", None)
        for output in each.get("outputs", ()):
            output.pop("traceback", None)
            if output.get("ename") == "SyntaxError":
                del output["evalue"]
    return cells


def other_files(school, student):
    folder = school.autograded(student).parent
    paths = [path for path in folder.rglob("*") if path.is_file() and path.suffix != ".pyc"]
    return {
        path.relative_to(folder): (path.stat().st_mode, path.suffix == ".ipynb" or path.read_text())
        for path in paths
    }


def test_rows_notebooks_and_files_are_those_of_stock_nbgrader(graded, plain):
    hand_in_ordinary(plain)
    plain.configure("c.Execute.timeout = 60\nc.Execute.kernel_name = 'python3'")
    plain.nbgrader("autograde", "ps")
    for student in ("partly", "tampers"):
        assert graded.rows(student) == plain.rows(student)
        assert comparable(graded, student) == comparable(plain, student)
        assert other_files(graded, student) == other_files(plain, student)
    assert (graded.scores("partly"), graded.rows("partly")["p1"]) == ([0, 1.5, 1], 1)
    assert graded.scores("tampers") == [0, 0, 0]
    assert not graded.autograded("partly", "ignored.pyc").exists()


@pytest.mark.parametrize(
    ("student", "scores"),
    [
        *((each, FULL) for each in ("right", "draws", "duplicates", "floods", "snoops", "links")),
        *((each, [0, 3, 1]) for each in ("hidden", "skips", "loops")),
        *((each, [None, 3, 1]) for each in ("crashes", "deletes")),
        *((each, [2, 3, None]) for each in ("corrupt", "renames")),
        ("undated", [None] * 3),
    ],
)
def test_a_fault_costs_only_its_own_cells(graded, student, scores):
    rows = graded.rows(student)
    found = [rows[name] for name in ("doubles", "sums", "follows")]
    assert found == [(score, score is None) for score in scores]
    assert (f"{student}: unreadable" in graded.printed) == (None in scores)


def test_figures_are_kept_and_a_flood_is_cut(graded):
    assert any("image/png" in each.get("data", ()) for each in outputs_of(graded, "draws"))
    assert graded.autograded("floods").stat().st_size < 2_000_000


def test_the_course_and_later_cells_cannot_be_read(graded):
    outputs = outputs_of(graded, "snoops")
    assert [each["ename"] for each in outputs if "ename" in each] == ["PermissionError"] * 4
    counts = next("".join(o["text"]) for o in outputs if "p1.ipynb:" in str(o.get("text")))
    assert {line.rpartition(":")[2] for line in counts.split()} == {"0"}
    assert not graded.autograded("links", "key.txt").exists()


def test_those_left_out_are_named_and_get_no_rows(graded):
    assert "excluded: excluded empty: the folder is empty" in graded.printed
    with graded.gradebook() as book:
        assert not {"excluded", "empty"} & {each.id for each in book.students}


def test_the_report_groups_failures_by_their_error(graded):
    report = (graded.root / "class_reports/ps/report.html").read_text()
    assert "Failed: assert double(-3) == -6" in report
    assert "Ran out of time" in report
    assert "Failed: assert double(-3) == -6 (2)" in graded.printed


def test_feedback_and_export_work_and_no_missing_score_becomes_0(graded):
    graded.nbgrader("generate_feedback", "ps", "--student", "c*")
    assert "Not graded" in (graded.root / "feedback/crashes/ps/p1.html").read_text()
    assert (graded.root / "feedback/corrupt/ps/p2.html").exists()
    scores = graded.exported("ps")
    expected = {"right": 6, "partly": 0.5, "crashes": None, "corrupt": None}
    assert {student: scores[student] for student in expected} == expected
