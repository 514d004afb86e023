"""Seconds a student for stock nbgrader and Otter-Grader, on the first notebooks of the class."""

import os
import shutil
import statistics

from autograder.course.release import write
from autograder.grading.workers import cores
from benchmarks import notebooks
from benchmarks.learners import ASSIGNMENT, learners
from benchmarks.notebooks import NAME
from benchmarks.timing import BIN, timed

DATA = {f"data/{name}": content for name, content in ASSIGNMENT.data.items()}
SUBMITTED = f"submitted/{{student}}/{NAME}/{NAME}.ipynb"
OTTER = ["env", f"PATH={BIN.parent}/otter/bin:{os.defpath}", "otter"]
OTTER_TEST = """from otter.test_files import test_case

OK_FORMAT = False
name = {name!r}

@test_case(points=5)
def test(env):
    exec({code!r}, dict(env))
"""


def stock_course(folder, tests, count, seed):
    """nbgrader puts the course's test cells in place of those that were handed in."""
    source = notebooks.notebook(next(learners(1, seed))[0], tests).encode()
    write(DATA | {f"{NAME}.ipynb": source}, folder / "source" / NAME)
    (folder / "nbgrader_config.py").write_text("c.CourseDirectory.course_id = 'benchmark'\n")
    timed(["nbgrader", "generate_assignment", NAME], cwd=folder)
    notebooks.write_class(folder, count, seed, SUBMITTED)
    return folder


def nbgrader(folder, tests, count, seed):
    """For `autograde` and for `generate_feedback`."""
    stock_course(folder, tests, count, seed)
    steps = ("autograde", "generate_feedback")
    return [timed(["nbgrader", step, NAME], cwd=folder).seconds / count for step in steps]


def nbgrader_split(folder, tests, count, seed):
    """A course for each core, since they cannot share a gradebook."""
    courses = [stock_course(folder / str(core), tests, count, seed) for core in range(cores())]
    for core, course in enumerate(courses):
        for number, student in enumerate(sorted(course.glob("submitted/*"))):
            if number % len(courses) != core:
                shutil.rmtree(student)
    commands = [["env", "-C", course, "nbgrader", "autograde", NAME] for course in courses]
    return timed(*commands, cwd=folder).seconds / count


def otter(folder, tests, count, seed):
    """`otter run`, a notebook at a time: `otter grade` needs Docker."""
    files = {
        f"tests/{name}.py": OTTER_TEST.format(name=name, code=code).encode()
        for name, code in tests.items()
    }
    write(DATA | files, folder)
    timed([*OTTER, "generate", "data"], cwd=folder)
    notebooks.write_class(folder / "class", count, seed)
    return statistics.mean(
        timed([*OTTER, "run", path, "--no-logo"], cwd=folder).seconds
        for path in sorted(folder.glob("class/*"))
    )
