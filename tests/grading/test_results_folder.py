"""What a results folder keeps from run to run: students, adjustments, course and inputs."""

import json
import shutil
from pathlib import Path

import pytest

from autograder.results.store import Store

NAME = "linear_regression"
NOT_HALVED = "def compute_cost(X, y, theta):\n    return np.mean((X @ theta - y) ** 2)\n"
REASON = ("--reason", "Agreed")


@pytest.fixture
def hand_in(command, work):
    def write(folder, *names):
        Path(folder).mkdir(exist_ok=True)
        for name in names:
            Path(folder, name).write_text(work(NOT_HALVED) + "quiz_answers['samuel'] = 'a'\n")

    return write


@pytest.fixture
def grade(command):
    return lambda folder, *more, **how: command("grade", NAME, folder, "--out", "out", *more, **how)


@pytest.fixture
def course(tmp_path, copy_course):
    return copy_course(tmp_path / "course").assignment(NAME)


def as_released(out):
    """Takes away what version 0.1.0 did not store."""
    shutil.rmtree(out / "work")
    (out / "grading-inputs.msgpack").unlink()
    run = json.loads((out / "run.json").read_text())
    kept = ("format", "assignment", "course", "submissions", "students")
    (out / "run.json").write_text(json.dumps({name: run[name] for name in kept}))


def test_a_straggler_joins_the_class_until_it_is_pruned(hand_in, grade, command, column, files):
    hand_in("class", "ada.py", "ben.py")
    hand_in("late", "cy.py")
    grade("class")
    shutil.rmtree("class")
    assert "(--prune removes them): ada ben" in grade("late")
    assert column() == {"ada": "79.0", "ben": "79.0", "cy": "79.0"}
    assert column("absent") == {"ada": "true", "ben": "true", "cy": "false"}

    command("override", "out", "ada", "compute_cost", 10, *REASON)
    command("accept", "out", "samuel", "a")
    scores = [result.score for result in Store.existing(Path("out")).results()]
    assert scores == [90, 80, 80]
    assert column("absent")["ada"] == "true"

    shown = grade("late", "--prune")
    assert (
        "Removed from this folder: ada, ben." in shown
        and "not among the submissions: ada." in shown
    )
    assert column() == {"cy": "80.0"}
    assert not [path for path in files() if path.stem in ("ada", "ben")]
    assert "have adjustments" not in command("override", "out", "ada", "compute_cost", "--undo")


def test_an_override_follows_a_student_whom_the_lms_renames(hand_in, grade, command, column):
    hand_in("first", "leesam_101_9001_work.py", "poeann_102_9002_work.py")
    hand_in("second", "parksam_101_9001_work.py", "poeann_102_9002_work.py")
    grade("first", "--layout", "canvas")
    command("override", "out", "leesam_101", "compute_cost", 10, *REASON)
    assert "leesam_101 to parksam_101" in grade("second")
    assert column() == {"parksam_101": "89.0", "poeann_102": "79.0"}


def test_a_moodle_number_alone_merges_nobody(hand_in, grade, column):
    hand_in("first", "Team A_5_assignsubmission_file_a.py", "Anon_6_assignsubmission_file_b.py")
    hand_in("late", "Sam_5_assignsubmission_file_c.py", "Ann_6_assignsubmission_file_b.py")
    grade("first")
    grade("late")
    assert list(column()) == ["Ann_6", "Sam_5", "Team_A_5"]


def test_a_renamed_file_is_not_guessed_to_be_the_same_student(hand_in, grade, command, column):
    hand_in("class", "ben.py")
    grade("class")
    command("override", "out", "ben", "compute_cost", 10, *REASON)
    Path("class/ben.py").rename("class/benjamin.py")
    assert "have adjustments, but are not among the submissions: ben." in grade("class")
    assert column() == {"ben": "89.0", "benjamin": "79.0"}


def test_the_layout_and_the_language_hold_for_a_rerun(hand_in, grade, column):
    hand_in("class", "hw_101_9001_ada.py", "hw_102_9002_ben.py")
    assert "Read class as a class folder" in grade("class", "--layout", "plain", "--lang", "zh")
    assert "(2 unchanged" in grade("class")
    assert list(column()) == ["hw_101_9001_ada", "hw_102_9002_ben"]


def test_appeals_need_no_submissions(hand_in, grade, command, column, work):
    hand_in("class", "ada.py")
    grade("class")
    Path("class").rename("moved")
    command("override", "out", "ada", "compute_cost", 10, *REASON)
    assert column() == {"ada": "89.0"}
    assert "twice too large" in command("reproduce", "out", "ada")
    assert "new work" not in grade("moved")
    Path("moved/ada.py").write_text(work())
    assert "new work, and an override still sets their score: ada." in grade("moved")


def test_an_older_folder_changes_nothing_without_them(hand_in, grade, command, column, files):
    hand_in("class", "ada.py", "ben.py")
    grade("class")
    as_released(Path("out"))
    Path("class").rename("moved")
    before = files()
    refusal = command("override", "out", "ada", "compute_cost", 10, *REASON, code=1)
    assert "Nothing was changed" in refusal and "Saved" not in refusal
    assert files() == before

    Path("moved/ada.py").unlink()
    assert "lacks their work: ada" in grade("moved")
    assert "does not hold the work of ada" in command("accept", "out", "samuel", "a", code=1)
    command("override", "out", "ben", "compute_cost", 10, *REASON)
    assert column() == {"ada": "79.0", "ben": "89.0"}


def test_a_folder_keeps_to_its_course(hand_in, grade, command, column, course, files):
    hand_in("class", "ada.py")
    reference = course.reference.read_text()
    course.reference.write_text(reference.replace('"samuel": "c"', '"samuel": "a"'))
    grade("class", "--course", course.root)
    assert "(1 unchanged" in grade("class")
    assert column() == {"ada": "80.0"}

    course.root.rename("elsewhere")
    before = files()
    assert "no longer there" in grade("class", code=1)
    assert files() == before
    assert "(1 unchanged" in grade("class", "--course", "elsewhere")


def test_a_folder_keeps_to_its_inputs_until_a_check_is_edited(hand_in, grade, command, course):
    hand_in("class", "ada.py", "ben.py")
    grade("class", "--course", course.root)
    inputs, shown = Store(Path("out")).inputs(), command("reproduce", "out", "ben")
    # As on another machine, or under another account.
    for name in ("seed", f"{NAME}/grading.msgpack", f"{NAME}/grading-examples.msgpack"):
        (course.state / name).unlink()
    assert "(1 unchanged" in command("override", "out", "ada", "compute_cost", 10, *REASON)
    assert command("reproduce", "out", "ben") == shown

    with open(next(course.public.glob("test_*.py")), "a") as checks:
        checks.write("# Edited.\n")
    assert "unchanged" not in grade("class")
    assert Store(Path("out")).inputs().examples != inputs.examples


def test_an_override_never_exceeds_lowered_points(hand_in, grade, command, column, course):
    hand_in("class", "ada.py")
    grade("class", "--course", course.root)
    command("override", "out", "ada", "quiz", 15, *REASON)
    quiz = course.public / "quiz.toml"
    quiz.write_text(quiz.read_text().replace("[samuel]\n", "[samuel]\npoints = 0.5\n"))
    assert "was given 15 for quiz, which is now worth 14.5" in grade("class")
    assert (column("quiz"), column()) == ({"ada": "14.5"}, {"ada": "79.5"})
