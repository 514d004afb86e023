"""A course's own assignment, `ps`, of the kind that stock nbgrader grades."""

import json
import shutil

from nbgrader_school import ON_TIME, School, cell, known

KERNEL = {"name": "course-python", "language": "python", "display_name": "Course"}
CONFIGURATION = """
c.Execute.timeout = 1
c.Autograde.exclude_overwriting = {"ps": ["data/own.txt"]}
c.AssignLatePenalties.plugin_class = "late.PointADay"
"""
LATE_PLUGIN = """
from nbgrader.plugins import BasePlugin

class PointADay(BasePlugin):
    def late_submission_penalty(self, student_id, score, total_seconds_late):
        return total_seconds_late // 86400
"""
RIGHT = {"double": "def double(x):\n    return 2 * x", "total": "total = sum(numbers)"}


def role(name, points=None, solution=False):
    fields = {"grade_id": name, "grade": points is not None, "solution": solution}
    fields |= {"locked": not solution, "task": False, "schema_version": 3}
    return fields if points is None else fields | {"points": points}


def answer(name, code):
    source = f"### BEGIN SOLUTION\n{code}\n### END SOLUTION"
    return cell(source, nbgrader=role(name, solution=True))


def checking(name, points, code):
    return cell(code, nbgrader=role(name, points))


def notebook(*cells):
    metadata = {"kernelspec": dict(KERNEL)}
    return {"nbformat": 4, "nbformat_minor": 5, "metadata": metadata, "cells": list(cells)}


def sources():
    hidden = "### BEGIN HIDDEN TESTS\nassert double(-3) == -6\n### END HIDDEN TESTS"
    first = notebook(
        cell("import os, helper\nnumbers = helper.read('data/numbers.txt')\n!cat data/own.txt"),
        answer("double", RIGHT["double"]),
        checking("doubles", 2, f"assert double(2) == 4\n{hidden}"),
        answer("total", RIGHT["total"]),
        checking("sums", 3, "assert os.environ['NBGRADER_EXECUTION'] == 'autograde'\ntotal / 2"),
        cell("%%writefile made.txt\nfrom the first"),
        cell("Because.", "markdown", nbgrader=role("why", 4, solution=True)),
    )
    second = notebook(
        answer("word", "word = 'first'"),
        checking("follows", 1, "assert word in open('made.txt').read()"),
    )
    return {"p1": first, "p2": second}


class PlainSchool(School):
    def generate(self):
        source = self.root / "source/ps"
        (source / "data").mkdir(parents=True)
        (source / "data/numbers.txt").write_text("1 2 3")
        (source / "data/own.txt").write_text("the course's")
        (source / "helper.py").write_text("read = lambda p: list(map(int, open(p).read().split()))")
        for name, each in sources().items():
            (source / f"{name}.ipynb").write_text(json.dumps(each))
        (self.root / "late.py").write_text(LATE_PLUGIN)
        (self.root / "nbgrader_config.py").write_text(CONFIGURATION)
        self.nbgrader("generate_assignment", "ps")
        self.set_due("2030-01-02 12:00:00 UTC")

    def set_due(self, date):
        with self.gradebook() as book:
            book.update_or_create_assignment("ps", duedate=date)

    def configure(self, text):
        path = self.root / "nbgrader_config.py"
        path.write_text(path.read_text().replace(CONFIGURATION, f"{CONFIGURATION}{text}\n"))

    def copy(self, folder):
        shutil.copytree(self.root, folder / "ml101")
        return PlainSchool(folder)

    def submit(self, student, change=None, timestamp=ON_TIME, **answers):
        """Right work, but for `answers`. `change` then edits the first notebook."""
        folder = self.root / "submitted" / student / "ps"
        shutil.rmtree(folder, ignore_errors=True)
        shutil.copytree(self.root / "release/ps", folder)
        first, second = (json.loads((folder / f"p{n}.ipynb").read_text()) for n in (1, 2))
        for name, code in (RIGHT | answers).items():
            known(first, name)["source"] = code
        known(second, "word")["source"] = "word = 'first'"
        if change:
            change(first)
        (folder / "p1.ipynb").write_text(json.dumps(first))
        (folder / "p2.ipynb").write_text(json.dumps(second))
        (folder / "timestamp.txt").write_text(timestamp)
        return folder

    def rows(self, student):
        """All that autograding stores, by cell or notebook."""
        with self.gradebook() as book:
            submission = book.find_submission("ps", student)
            found = {"timestamp": submission.timestamp}
            for each in submission.notebooks:
                found[each.name] = each.late_submission_penalty
                found |= {g.name: (g.auto_score, g.needs_manual_grade) for g in each.grades}
                found |= {f"{c.name} comment": c.auto_comment for c in each.comments}
            return found

    def scores(self, student):
        rows = self.rows(student)
        return [rows[name][0] for name in ("doubles", "sums", "follows")]

    def autograded(self, student, name="p1.ipynb"):
        return self.root / "autograded" / student / "ps" / name
