"""Marking by hand: written answers, adjustments and comments, from sheet to feedback and export."""

import csv
import json
import shutil
from pathlib import Path

import pytest

from autograder.course import lesson
from autograder.course.prepare import prepare
from autograder.intake import written

NAME = "linear_regression"
MARK, ANSWER = "written-1 mark (0 to 5)", "written-1 answer"
FORMULA = '=HYPERLINK("x");+1\n@SUM(A1) <b>bold</b>'


@pytest.fixture(scope="module")
def scored(tmp_path_factory, copy_course):
    """The bundled assignment, with its written answer scored."""
    course = copy_course(tmp_path_factory.mktemp("scored") / "course")
    manifest = course.assignment(NAME).public / "assignment.toml"
    manifest.write_text("score_written = true\n" + manifest.read_text())
    return prepare(course.assignment(NAME)).assignment


@pytest.fixture(scope="module")
def stubs(assignment):
    return lesson.stubs(assignment)


@pytest.fixture
def hand_in(command, stubs, work):
    """Writes right code with a written answer, in the handout's script or notebook."""

    def write(name, answer):
        Path("class").mkdir(exist_ok=True)
        if name.endswith(".py"):
            text = stubs[f"{NAME}.py"].replace("YOUR ANSWER HERE", answer) + work()
        else:
            notebook = json.loads(stubs[f"{NAME}.ipynb"])
            cells = notebook["cells"]
            index = [cell["source"] for cell in cells].index(["YOUR ANSWER HERE"])
            # As a new cell of the default type, and with no metadata left.
            cells.insert(index + 1, {"cell_type": "code", "source": answer})
            cells.append({"cell_type": "code", "source": work()})
            text = json.dumps({"cells": [cell | {"id": "x", "metadata": {}} for cell in cells]})
        Path("class", name).write_text(text)

    return write


@pytest.fixture
def graded(command, hand_in, scored):
    hand_in("ada.py", "Descent, since $X^\\top X$ is too large.")
    hand_in("007.ipynb", FORMULA)
    shown = command("grade", NAME, "class", "--out", "out", "--course", scored.root)
    command("marks", "out", "--out", "sheet.csv")
    return shown


def rows(name="sheet.csv"):
    with open(name, encoding="utf-8-sig", newline="") as file:
        return {row["student"]: row for row in csv.DictReader(file)}


def fill(name, changes, start="sheet.csv", **dialect):
    """Saves a marker's copy of a sheet."""
    table = [row | changes.get(student, {}) for student, row in rows(start).items()]
    with open(name, "w", encoding="utf-8", newline="") as file:
        writer = csv.DictWriter(file, table[0], **dialect)
        writer.writeheader()
        writer.writerows(table)
    return name


def page(student):
    return Path(f"out/feedback/{student}.html").read_text()


def exported(command):
    Path("book.csv").write_text(
        "Student,ID,SIS Login ID,Section,HW (1)\n"
        "Points Possible,,,,105\nAda,1,ada,A,\nBond,2,007,A,\n"
    )
    command("export", "out", "--gradebook", "book.csv", "--out", "upload.csv")
    with open("upload.csv") as file:
        return {row["ID"]: row["HW (1)"] for row in csv.DictReader(file) if row["ID"]}


def test_marks_reach_the_feedback_the_table_and_the_export(graded, command, column):
    assert "written answers are marked, with `marks`: 007, ada" in graded
    assert column() == column("written-1") == {"007": "", "ada": ""}
    assert rows()["ada"][ANSWER] == "Descent, since $X^\\top X$ is too large."
    assert "Not marked yet" in page("ada") and "No score yet" in page("ada")

    own = {MARK: "4", "adjustment": "-10%", "comment": "Say <how> large."}
    command("marks", "out", "--from", fill("a.csv", {"ada": own}))
    assert column() == {"007": "", "ada": "93.6"}
    assert column("adjustment")["ada"] == "-10.4"
    assert all(text in page("ada") for text in ("93.6 <small>/ 105", "−10.4", "Say &lt;how&gt;"))
    assert exported(command) == {"1": "93.60"}

    # The second marker's copy is older than the first one's marks, and leaves them alone.
    theirs = {"007": {"student": "7", MARK: "2,5", "adjustment": "+3"}}
    command("marks", "out", "--from", fill("b.csv", theirs, delimiter=";"))
    command("grade", NAME, "class", "--out", "out", "--reveal")
    assert column() == {"007": "105.5", "ada": "93.6"}


def test_text_stays_text(graded, command):
    assert rows()["007"][ANSWER] == "'=HYPERLINK(\"x\");'+1\n'@SUM(A1) <b>bold</b>"
    assert "&lt;b&gt;bold" in page("007")
    comment = "- short; =unclear"
    command("marks", "out", "--from", fill("a.csv", {"ada": {"comment": comment}}))
    command("marks", "out", "--out", "next.csv")
    assert rows("next.csv")["ada"]["comment"] == "'- short;' =unclear"
    assert "Took 0 new" in command("marks", "out", "--from", "next.csv")
    assert comment in page("ada")


def test_conflicts_are_named_and_change_nothing(graded, command, column, files):
    one, two = (fill(f"{mark}.csv", {"ada": {MARK: mark}, "007": {MARK: 1}}) for mark in (3, 4))
    before = files()
    refusal = command("marks", "out", "--from", one, "--from", two, code=1)
    assert "ada, written-1: '3' in 3.csv, line" in refusal and "but '4' in 4.csv" in refusal
    assert "007" not in refusal
    assert files() == before

    command("marks", "out", "--from", one)
    assert "'3' is stored, from 3.csv" in command("marks", "out", "--from", two, code=1)
    assert "replaces '3'" in command("marks", "out", "--from", two, "--overrule")
    assert "replaces '4'" in command("marks", "out", "--from", fill(two, {"ada": {MARK: 5}}))
    assert column() == {"007": "101.0", "ada": "105.0"}

    # A new sheet shows what is stored, so its marker may change it or take it away.
    command("marks", "out", "--out", "sheet.csv")
    command("marks", "out", "--from", fill("c.csv", {"ada": {MARK: 0}, "007": {MARK: ""}}))
    assert column() == {"007": "", "ada": "100.0"}


def test_a_mark_on_a_changed_answer_is_flagged(graded, command, column, hand_in):
    command("marks", "out", "--from", fill("a.csv", {"ada": {MARK: 2}}))
    hand_in("ada.py", "The normal equation.")
    hand_in("007.ipynb", "Changed while the marker was reading.")
    assert "The mark still counts: ada." in command("grade", NAME, "class", "--out", "out")
    shown = command("marks", "out", "--from", fill("b.csv", {"007": {MARK: 1}}))
    assert "The mark still counts: 007, ada." in shown
    assert column() == {"007": "101.0", "ada": "102.0"}
    assert "earlier version" in page("ada")
    assert "Took 0 new" in command("marks", "out", "--from", "a.csv")
    other = fill("other.csv", {"ada": {MARK: 3}})
    assert "'2' is stored" in command("marks", "out", "--from", other, code=1)

    command("marks", "out", "--out", "sheet.csv")
    assert "has changed since it was given 2" in rows()["ada"]["note"]
    shown = command("marks", "out", "--from", fill("c.csv", {"ada": {MARK: 2}}))
    assert "The mark still counts: 007." in shown


def test_a_slip_is_refused_and_no_file_is_lost(graded, command, files):
    before = files()
    for slip, cause in [
        ({MARK: "6"}, "a number from 0 to 5"),
        ({MARK: "4/5"}, "cannot take '4/5'"),
        ({"adjustment": "late"}, "such as -10%"),
        ({"adjustment": "-500"}, "at most 105 points"),
        ({"student": "007"}, "only some of its columns were sorted"),
        ({"student": "adda", "row code": "", MARK: "1"}, "no student 'adda'"),
    ]:
        assert cause in command("marks", "out", "--from", fill("a.csv", {"ada": slip}), code=1)
    assert "none of the columns" in command("marks", "out", "--from", "out/grades.csv", code=1)
    assert "not a marks sheet" in command("marks", "out", "--from", "class/ada.py", code=1)
    assert "`marks`" in command("override", "out", "ada", "written-1", 1, "--reason", "x", code=1)
    assert "something other" in command("marks", "out", "--out", "out/grades.csv", code=1)
    assert files() == before
    unread = fill("a.csv", {"ada": {MARK: 1}})
    assert "marks that are not stored" in command("marks", "out", "--out", unread, code=1)


def test_the_bundled_answer_is_shown_but_not_scored(command, hand_in, column):
    hand_in("ada.py", "Descent.")
    hand_in("ben.ipynb", "")
    Path("class/cy.pdf").write_bytes(b"%PDF-1.4")
    command("grade", NAME, "class", "--out", "out")
    command("marks", "out", "--out", "sheet.csv")
    assert [row[ANSWER] for row in rows().values()] == ["Descent.", "", ""]
    assert MARK not in rows()["ada"]
    # A sheet may be made by hand, and needs no submissions.
    shutil.rmtree("class")
    Path("own.csv").write_text(
        "Late work\n\nStudent;Adjustment;Days\nADA;−5;1\nben;-100;9\ncy;2;0\n"
    )
    assert "were not read: days" in command("marks", "out", "--from", "own.csv")
    assert column() == {"ada": "95.0", "ben": "0.0", "cy": ""}
    assert set(column("max_score").values()) == {"100.0"}


def test_the_checker_asks_for_the_answer_and_gives_it_no_points(scored, command, hand_in):
    hand_in("ada.py", "YOUR ANSWER HERE")
    hand_in("ben.ipynb", "Descent.")
    check = ("check", NAME, "--course", scored.root)
    assert "Next: written-1 Write your answer" in command(*check, "class/ada.py", code=1)
    assert "written-1 for staff to mark total 100 / 100" in command(*check, "class/ben.ipynb")


def test_an_answer_outlives_export_as_a_script(stubs):
    import jupytext
    import nbconvert
    import nbformat

    answer = "# Why\n\nIt is *large*."
    notebook = nbformat.reads(stubs[f"{NAME}.ipynb"], 4)
    next(cell for cell in notebook.cells if cell.source == "YOUR ANSWER HERE").source = answer
    exports = jupytext.writes(notebook, "py:percent")
    for script in (exports, nbconvert.PythonExporter().from_notebook_node(notebook)[0]):
        assert written.answers([script]) == (("written-1", answer),)
