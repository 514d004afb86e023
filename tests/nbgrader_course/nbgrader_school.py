"""A course, an exchange and students' notebooks, for the tests of this folder."""

import csv
import json
import multiprocessing
import os
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

from nbgrader.api import Gradebook
from nbgrader.apps import nbgraderapp

NAME = "linear_regression"
NOTEBOOK = f"{NAME}.ipynb"
PARTS = ("compute_cost", "gradient_descent", "feature_normalize", "normal_eqn", "agreement", "quiz")
ON_TIME, DUE, LATE = (f"2030-01-0{day} 12:00:00.000000 UTC" for day in (1, 2, 3))
NOT_HALVED = "def compute_cost(X, y, theta):\n    return np.mean((X @ theta - y) ** 2)"


def cell(source, kind="code", **metadata):
    made = {"cell_type": kind, "id": os.urandom(4).hex(), "metadata": metadata, "source": source}
    return made | {"execution_count": None, "outputs": []} if kind == "code" else made


def known(notebook, grade_id):
    ids = [each["metadata"].get("nbgrader", {}).get("grade_id") for each in notebook["cells"]]
    return notebook["cells"][ids.index(grade_id)]


def solve(notebook, composer, written="Descent: the inverse is too large.", **functions):
    """Fills in the released notebook, with the reference where `functions` has nothing."""
    for code in composer.cells():
        name = code.removeprefix("def ").partition("(")[0]
        if name in PARTS:
            known(notebook, f"{name}-code")["source"] = functions.get(name, code)
        elif code.startswith("quiz_answers"):
            for each in notebook["cells"]:
                if "".join(each["source"]).startswith("quiz_answers"):
                    each["source"] = code
    known(notebook, "written-1")["source"] = written
    return notebook


def _main(arguments, cwd, environment, log):
    os.chdir(cwd)
    os.environ.update(environment)
    os.dup2(log, 1)
    os.dup2(log, 2)
    sys.stdout = sys.stderr = open(log, "w", buffering=1)  # noqa: SIM115
    sys.modules["nbgrader.validator"].Validator.stream = sys.stdout
    sys.argv = ["nbgrader", *arguments]
    nbgraderapp.main()


class School:
    def __init__(self, folder):
        self.folder, self.root = folder, folder / "ml101"
        self.exchange = folder / "exchange"
        self.exchange.mkdir(exist_ok=True)
        self.exchange.chmod(0o777)
        (folder / "jupyter").mkdir(exist_ok=True)
        (folder / "jupyter/nbgrader_config.py").write_text(
            f"c.Exchange.root = {str(self.exchange)!r}\nc.CourseDirectory.course_id = 'ml101'\n"
        )
        self.environment = {
            "JUPYTER_CONFIG_DIR": str(folder / "jupyter"),
            "JUPYTER_RUNTIME_DIR": str(folder / "runtime"),
            "IPYTHONDIR": str(folder / "ipython"),
            # nbgrader runs alembic and the kernel by name.
            "PATH": f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}",
        }

    def copy(self, folder):
        shutil.copytree(self.root, folder / "ml101")
        return School(folder)

    def nbgrader(self, *arguments, code=0, cwd=None, fresh=False):
        """nbgrader's own entry point. Unless `fresh`, in a fork, which spares the imports."""
        arguments, cwd = list(map(str, arguments)), cwd or self.root
        with tempfile.TemporaryFile("w+") as log:
            if fresh:
                command = [sys.executable, "-m", "nbgrader", *arguments]
                options = {"env": os.environ | self.environment, "stdout": log, "stderr": log}
                status = subprocess.run(command, cwd=cwd, timeout=280, **options).returncode
            else:
                process = multiprocessing.get_context("fork").Process(
                    target=_main, args=(arguments, cwd, self.environment, log.fileno())
                )
                process.start()
                process.join(280)
                process.kill()
                status = process.exitcode
            log.seek(0)
            output = log.read()
        assert status == code, output
        return output

    def configure(self, text):
        path = self.root / "nbgrader_config.py"
        path.write_text(f"{text}\n{path.read_text()}")

    def released(self):
        return json.loads((self.root / "release" / NAME / NOTEBOOK).read_text())

    def hand_in(self, student, notebook, name=NOTEBOOK, timestamp=ON_TIME):
        """As `collect` leaves it; with no `timestamp`, as if placed by hand."""
        folder = self.root / "submitted" / student / NAME
        shutil.rmtree(folder, ignore_errors=True)
        shutil.copytree(self.root / "release" / NAME, folder)
        (folder / NOTEBOOK).unlink()
        (folder / name).write_text(notebook if isinstance(notebook, str) else json.dumps(notebook))
        if timestamp:
            (folder / "timestamp.txt").write_text(timestamp)
            (folder / "submission_secret.txt").write_text(f"secret of {student}")
        return folder

    def gradebook(self):
        return Gradebook(f"sqlite:///{self.root}/gradebook.db", "ml101")

    def grades(self, student):
        """By cell: the automatic score, and whether it is flagged."""
        with self.gradebook() as book:
            grades = book.find_submission_notebook(NAME, NAME, student).grades
            return {grade.name: (grade.auto_score, grade.needs_manual_grade) for grade in grades}

    def automatic(self, student):
        scores = [score for name, (score, _) in self.grades(student).items() if name in PARTS]
        return None if None in scores else sum(scores)

    def exported(self, assignment=NAME):
        self.nbgrader("export")
        with open(self.root / "grades.csv") as file:
            rows = [row for row in csv.DictReader(file) if row["assignment"] == assignment]
        return {row["student_id"]: float(row["score"]) if row["score"] else None for row in rows}

    def feedback(self, student):
        return (self.root / "feedback" / student / NAME / f"{NAME}.html").read_text()
