"""What version 0.1.0 stored still works. Only commands are used, as its users would use them."""

import csv
import json
import os
import re
import shutil
import subprocess
import sys
import tarfile
from pathlib import Path

import msgspec
import pytest
from nbgrader.api import Gradebook

NAME = "linear_regression"


def unpacked(root):
    with tarfile.open(Path(__file__).with_name("samples.tar.xz")) as archive:
        archive.extractall(root, filter="data")
    for path in root.rglob("*.json"):
        path.write_text(path.read_text().replace("@ROOT@", str(root)))
    return root


@pytest.fixture(scope="module")
def stored(tmp_path_factory):
    """The samples as they were made. No test changes this copy."""
    return unpacked(tmp_path_factory.mktemp("stored"))


@pytest.fixture(scope="module")
def course(tmp_path_factory):
    """One course for all the tests, so that it is compiled once."""
    return unpacked(tmp_path_factory.mktemp("shared")) / "course"


@pytest.fixture
def root(tmp_path, course):
    """An untouched copy of the samples."""
    shutil.rmtree(unpacked(tmp_path) / "course")
    (tmp_path / "course").symlink_to(course)
    return tmp_path


def python(folder, *arguments, code=0):
    # nbgrader runs alembic by name.
    path = f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"
    options = {"env": os.environ | {"PATH": path}, "text": True, "timeout": 120}
    done = subprocess.run([sys.executable, *arguments], cwd=folder, capture_output=True, **options)
    assert done.returncode == code, done.stdout + done.stderr
    return done.stdout


def grade_of(result):
    fields = ("status", "score", "max_score", "mistake", "override")
    parts = {name: [part.get(field) for field in fields] for name, part in result["parts"].items()}
    return result["status"], result["score"], parts


def results(graded):
    return {path.stem: json.loads(path.read_text()) for path in graded.glob("results/*.json")}


def drawn_inputs(state, name):
    path = state / name / "grading-examples.msgpack"
    _key, by_check = msgspec.msgpack.decode(path.read_bytes())
    return by_check


@pytest.mark.parametrize("name", [NAME, "words"])
def test_a_regrade_gives_the_same_grades_on_the_same_inputs(cli, root, stored, name):
    graded = root / "graded" / name
    cli("grade", name, root / "submissions" / name, "--out", graded, cwd=root / "course")
    before, after = results(stored / "graded" / name), results(graded)
    assert len(before) == 4
    assert {s: grade_of(r) for s, r in after.items()} == {s: grade_of(r) for s, r in before.items()}
    # Otherwise the stored results were reused, and nothing was graded.
    readable = [student for student in before if before[student]["status"] == "graded"]
    assert all(after[s]["fingerprint"] != before[s]["fingerprint"] for s in readable)
    state = "course/.autograder"
    assert drawn_inputs(root / state, name) == drawn_inputs(stored / state, name)
    if name == NAME:
        assert after["one_1"]["score"] == 100
        assert after["two_2"]["parts"]["compute_cost"]["mistake"] == "cost-not-halved"
        # One answer differs from the key, and was accepted.
        assert after["two_2"]["parts"]["quiz"]["score"] == 15
        assert after["three_3"]["parts"]["feature_normalize"]["score"] == 9
        assert "Agreed" in (graded / "feedback/three_3.html").read_text()


def test_the_results_can_be_exported(cli, root):
    def scores(name):
        with open(root / name, encoding="utf-8-sig") as file:
            return {row["ID"]: row["Linear regression (77)"] for row in csv.DictReader(file)}

    cli("export", f"graded/{NAME}", "--gradebook", "gradebook.csv", "--out", "new.csv", cwd=root)
    # The release repeated the rows that it did not fill in.
    filled = {user: score for user, score in scores("upload.csv").items() if user and score}
    assert scores("new.csv") == filled and len(filled) == 3


def test_a_failure_is_reproduced_on_the_input_that_was_drawn(cli, root):
    # The checks of `words` put a new stamp in their inputs whenever those are drawn.
    call = re.search(r"distinct\(.*stamp.*\)", (root / "reproduced.txt").read_text())[0]
    assert call in cli("reproduce", root / "graded/words", "cut").stdout


@pytest.mark.parametrize("name", [NAME, "model_fitting"])
def test_the_bundled_course_keeps_its_drawn_inputs(cli, root, stored, name):
    (root / "class").mkdir()
    shutil.copy(root / "submissions/words/right.py", root / "class")
    cli("grade", name, "class", "--out", "new", cwd=root, XDG_STATE_HOME=str(root / "state"))
    before, after = (drawn_inputs(folder / "state/autograder", name) for folder in (stored, root))
    kept = before.keys() & after.keys()
    assert len(kept) > len(before) / 2
    assert [check for check in sorted(kept) if after[check] != before[check]] == []


def test_the_handouts_checker_works_beside_the_new_package(root):
    handout = root / "handouts" / NAME
    shutil.copy(root / "submissions" / NAME / "two_2_92_work.ipynb", handout / f"{NAME}.ipynb")
    parts = json.loads(python(handout, "check.pyz", "--json", code=1))["parts"]
    assert [name for name, part in parts.items() if part["status"] != "passed"] == ["compute_cost"]
    assert parts["compute_cost"]["mistake"] == "cost-not-halved"
    under_pytest = python(handout, "-m", "pytest", code=1)
    assert under_pytest.count("twice too large") == 1
    assert "5 failed, 36 passed" in under_pytest


def test_pytest_passes_right_work_in_an_authors_own_handout(root):
    shutil.copy(root / "submissions/words/right.py", root / "handouts/words/words.py")
    assert "6 passed" in python(root / "handouts/words", "-m", "pytest")


def marks(school):
    with Gradebook(f"sqlite:///{school}/gradebook.db", "ml101") as book:
        return {
            (work.student.id, grade.name): (grade.auto_score, grade.manual_score)
            for work in book.notebook_submissions(NAME, NAME)
            for grade in work.grades
        }


def forget_automatic_scores(school):
    with Gradebook(f"sqlite:///{school}/gradebook.db", "ml101") as book:
        for work in book.notebook_submissions(NAME, NAME):
            for grade in work.grades:
                grade.auto_score = None
        book.db.commit()


def assert_has_feedback(school):
    one, two = (school / "feedback" / s / NAME / f"{NAME}.html" for s in ("one", "two"))
    assert "Say how large." in one.read_text()
    assert "twice too large" in two.read_text()


def test_nbgrader_gives_feedback_on_what_was_autograded_and_then_regrades(root, stored):
    school = root / "ml101"
    python(school, "-m", "nbgrader", "generate_feedback", NAME)
    assert_has_feedback(school)
    forget_automatic_scores(school)
    python(school, "-m", "nbgrader", "autograde", NAME, "--force")
    assert marks(school) == marks(stored / "ml101")


def test_our_command_regrades_the_nbgrader_course(cli, root, stored):
    school = root / "ml101"
    forget_automatic_scores(school)
    cli("grade", NAME, "--nbgrader", school)
    assert marks(school) == marks(stored / "ml101")
    assert marks(school)["two", "compute_cost"] == (0, 12)
    assert marks(school)["one", "written-1"] == (None, 4)
    assert_has_feedback(school)
