"""A course of first-year list exercises, which has no authored mistakes."""

import shutil
from pathlib import Path

import pytest

from autograder.course.course import Course
from autograder.course.prepare import prepare
from autograder.evaluation.judge import Judge
from autograder.sources import Cell, Source


@pytest.fixture(scope="session")
def lists(tmp_path_factory, judge):
    """Its judges: in grading, and at home."""
    course = tmp_path_factory.mktemp("lists") / "course"
    shutil.copytree(Path(__file__).parent / "lists", course)
    made = prepare(Course(course).assignment("lists"))
    return [Judge(made.spec, made.checks, judge.sandbox, s) for s in (made.secrets, None)]


@pytest.fixture(scope="session")
def part_of():
    """The result of one part of a script."""

    def judged(judge, name, code, **options):
        source = Source("w.py", (Cell(None, code),))
        return judge.result("s", [source], only=[name], **options).parts[name]

    return judged
