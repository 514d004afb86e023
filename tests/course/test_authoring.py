"""An author's path: `new`, the walk-through in the docs, and the slips on the way."""

import json
import re
import subprocess
import sys
from pathlib import Path

import pytest
from click.testing import CliRunner

from autograder.cli import main
from autograder.course.release import write

DOCS = Path(__file__).parents[2] / "docs" / "authoring.md"


@pytest.fixture
def course(tmp_path):
    for folder in ("assignments", "solutions"):
        (tmp_path / folder).mkdir()
    assert run(tmp_path, "new", "week_2").exit_code == 0
    return tmp_path


def run(course, *arguments):
    arguments = [*map(str, arguments), "--course", str(course)]
    return CliRunner().invoke(main, arguments, catch_exceptions=False)


def test_the_walk_through_passes_the_audit_and_names_its_mistake(course, cli):
    steps = re.findall(r"^\*\*\d\..*?`(\S+)`.*?```\w+\n(.*?)```", DOCS.read_text(), re.M | re.S)
    assert len(steps) == 4
    assert sum(code.count("\n") for _, code in steps) <= 40
    for path, code in steps:
        with open(course / path, "a") as file:
            file.write("\n" + code)
    cli("build", "week_2", cwd=course)
    assert "week_2: clean" in cli("audit", "week_2", cwd=course).stdout

    work = course / "work.py"
    work.write_text("def count_above(xs, top):\n    return len([x for x in xs if not x < top])\n")
    said = cli("check", "week_2", work, "--all", cwd=course, code=1).stdout
    assert "A value that equals the limit is counted." in said


GRAPHS = {
    "assignments/graphs/assignment.toml": """
title = "Graphs"
[functions.degrees]
returns = { table = "data", loops = "number" }
""",
    "assignments/graphs/test_public.py": """
import pytest
from hypothesis import given, strategies as st
from autograder.checks import check, expect_equal, expect_raises

@check("degrees", points=8)
@given(edges=st.sets(st.tuples(st.integers(0, 3), st.integers(0, 3)), min_size=3))
def test_degrees(student, reference, edges):
    "The degrees are right."
    expect_equal(student.degrees(edges), reference.degrees(edges))

@check("degrees", points=1, edge=True)
def test_empty(student):
    "No edges is an error."
    expect_raises(ValueError, student.degrees, set())

@check("degrees", points=1, edge=True)
def test_none(student):
    "None is an error."
    with pytest.raises(Exception):
        student.degrees(None)
""",
    "solutions/graphs/graphs.py": """
def degrees(edges):
    ### BEGIN SOLUTION
    if not edges:
        raise ValueError
    table = {u: sum(u == v for v, _ in edges) for u, _ in edges}
    return table, len(edges & {(u, u) for u in table})
    ### END SOLUTION
""",
}


@pytest.mark.parametrize(
    ("old", "new", "score"),
    [
        ("raise ValueError", "raise type('Empty', (ValueError,), {})", 10),
        ("raise ValueError", "raise KeyError", 9),
        ("raise ValueError", "return {}, 0", 8),
        ("return table", "return {str(u): n for u, n in table.items()}", 0),
    ],
)
def test_sets_tuples_keys_and_exceptions_are_graded_as_written(course, old, new, score):
    write({name: text.encode() for name, text in GRAPHS.items()}, course)
    (course / "work.py").write_text(GRAPHS["solutions/graphs/graphs.py"].replace(old, new))
    done = run(course, "check", "graphs", course / "work.py", "--json")
    assert json.loads(done.stdout)["score"] == score


def test_a_second_release_replaces_an_untouched_handout_whole(course):
    public = course / "assignments/week_2"
    (public / "notes.py").write_text("# To be hidden.")
    assert run(course, "release", "week_2", "--out", course / "handout").exit_code == 0
    (public / "notes.py").rename(course / "solutions/week_2/notes.py")
    assert run(course, "release", "week_2", "--out", course / "handout").exit_code == 0
    assert [path.name for path in course.glob("handout/checks/*.py")] == ["test_public.py"]


CHECKS, MANIFEST = "assignments/week_2/test_public.py", "assignments/week_2/assignment.toml"
REFERENCE, QUIZ = "solutions/week_2/week_2.py", "assignments/week_2/quiz.toml"
MISTAKE = "solutions/week_2/mistakes/misses-cancel.py"


@pytest.mark.parametrize(
    ("edited", "old", "new", "blamed", "cause"),
    [
        (REFERENCE, '"b"}', '"e"}', REFERENCE, "none of the choices"),
        (REFERENCE, '{"one_large', '{"one_big', REFERENCE, "not a question"),
        (REFERENCE, "np.abs", "np.square", CHECKS, "the reference fails it"),
        (REFERENCE, "    ### END SOLUTION\n", "", REFERENCE, "no partner"),
        (REFERENCE, "actual):", "actual)", REFERENCE, "line 11"),
        (CHECKS, ", points=2", "", CHECKS, "needs its points"),
        (CHECKS, '@check("mean_absolute_error", points=2)\n', "", CHECKS, "has no points"),
        (CHECKS, '@check("mean_absolute_error"', '@check("mae"', CHECKS, "'mae'"),
        (MANIFEST, '"number"', '"scalar"', MANIFEST, "scalar"),
        (MANIFEST, "returns", "return", MANIFEST, "unknown field `return`"),
        (QUIZ, '"single"', '"numeric"', QUIZ, "none if numeric"),
        (MISTAKE, "def mean_absolute_error", "def mae", MISTAKE, "none of the graded functions"),
    ],
)
def test_a_slip_is_told_with_its_file_and_cause(course, edited, old, new, blamed, cause):
    path = course / edited
    path.write_text(path.read_text().replace(old, new))
    done = run(course, "release", "week_2", "--out", course / "handout")
    assert done.exit_code == 1
    assert blamed in done.output
    assert cause in done.output
    assert not (course / "handout").exists()


@pytest.mark.parametrize("name", ["week_2", "Week 2", "../up", "random", "class", "test_one"])
def test_new_refuses_a_name_that_is_taken_or_unfit(course, name):
    before = sorted(course.rglob("*"))
    assert run(course, "new", name).exit_code == 1
    assert sorted(course.rglob("*")) == before


def test_new_outside_a_course_says_how_to_make_one(cli):
    assert "autograder init" in cli("new", "week_2", code=1).stderr


def test_pytest_takes_no_settings_from_a_students_folder(quick_cli, tmp_path):
    quick_cli("init", tmp_path / "course")
    (work := tmp_path / "student").mkdir()
    (work / "pytest.ini").write_text("[pytest]\naddopts = -p planted\npythonpath = .\n")
    (work / "planted.py").write_text(f"open({str(tmp_path / 'ran')!r}, 'w')")
    (work / "work.py").touch()
    command = ["pytest", "assignments/linear_regression", "--submission", work / "work.py", "--co"]
    subprocess.run([sys.executable, "-m", *command], cwd=tmp_path / "course", check=True)
    assert not (tmp_path / "ran").exists()
