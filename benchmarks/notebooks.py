"""The benchmark's notebook, and the tests that the peers grade it with."""

import base64
import json
import random
import re

from autograder.course import lesson
from autograder.gradebooks.nbgrader.layout import metadata
from benchmarks.learners import ASSIGNMENT, learners

NAME = ASSIGNMENT.name
LOAD = """import matplotlib.pyplot as plt
import numpy as np

data = np.loadtxt("data/city_profit.txt", delimiter=",")
X, y = np.column_stack([np.ones(len(data)), data[:, 0]]), data[:, 1]
plt.scatter(X[:, 1], y)
plt.show()"""
FIT = """theta, history = gradient_descent(X, y, np.zeros(2), my_rate, 1500)
plt.plot(np.ravel(history))
plt.show()"""

CASE = "A, b, t = np.array([[1.0, 1], [1, 2], [1, 3]]), np.array([2.0, 3, 2]), np.array([1.0, 2])\n"
ASSERTS = {
    "compute_cost": CASE + "assert np.allclose(compute_cost(A, b, t), 5)",
    "gradient_descent": CASE
    + "assert np.allclose(np.ravel(gradient_descent(A, b, t, 0.3, 2)[0]), [0.84, 1.28])",
    "feature_normalize": CASE + "assert np.allclose(feature_normalize(A[:, 1:])[1], 2)",
    "normal_eqn": CASE + "assert np.allclose(np.ravel(normal_eqn(A, b)), [7 / 3, 0])",
}
PROPERTY = """from hypothesis import given, settings, strategies as st

@settings(max_examples=50, deadline=None, database=None)
@given(st.integers({rows}), st.integers(1, 3), st.integers(0, 2**32))
def holds(m, n, seed):
    rng = np.random.default_rng(seed)
    A = np.column_stack([np.ones(m), rng.normal(size=(m, n))])
    b, t = rng.normal(size=m), rng.normal(size=n + 1)
    assert np.allclose({claim})

holds()
"""
CLAIMS = {
    "compute_cost": "compute_cost(A, b, t), np.mean((A @ t - b) ** 2) / 2",
    "gradient_descent": "np.ravel(gradient_descent(A, b, t, 0.1, 1)[0]), "
    "t - 0.1 * A.T @ (A @ t - b) / m",
    "feature_normalize": "feature_normalize(A[:, 1:])[1], A[:, 1:].mean(axis=0)",
    "normal_eqn": "np.ravel(normal_eqn(A, b)), np.linalg.lstsq(A, b)[0]",
}
PROPERTIES = {
    name: "\n".join(
        PROPERTY.format(rows=rows, claim=claim) for rows in ("6, 9", "10, 40", "41, 99")
    )
    for name, claim in CLAIMS.items()
}

_TEXTS = [cell for cell in lesson.cells(ASSIGNMENT) if cell.role == "text"]
# As large as a saved plot.
_PICTURE = base64.b64encode(random.Random(0).randbytes(20_000)).decode()


def code_cell(source, meta=None):
    cell = lesson.notebook_cell(lesson.LessonCell("given", source), "") | {"metadata": meta or {}}
    if "plt.show()" in source:
        shown = {"output_type": "display_data", "metadata": {}, "data": {"image/png": _PICTURE}}
        cell["outputs"] = [shown]
    return cell


def notebook(code, tests=ASSERTS):
    """With nbgrader's metadata, which the other graders pass over."""
    cells = [lesson.notebook_cell(text, "") for text in _TEXTS]
    cells += [code_cell(LOAD), *(code_cell(code[n], metadata(n, solution=True)) for n in tests)]
    cells += map(code_cell, [FIT, code["quiz"]])
    cells += [code_cell(tests[name], metadata(f"test-{name}", 5, locked=True)) for name in tests]
    return lesson.notebook_text([cell | {"id": f"c{n}"} for n, cell in enumerate(cells)])


def write_class(folder, count, seed, layout="{student}.ipynb"):
    """Gives the students who made a mistake."""
    mistaken = set()
    for number, (code, has_mistake) in enumerate(learners(count, seed)):
        student = f"s{number:05}"
        path = folder / layout.format(student=student)
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(notebook(code), "utf-8")
        mistaken |= {student} if has_mistake else set()
    return mistaken


def filled_in(handout, code):
    """The notebook that was handed out, as a student hands it back."""
    cells = json.loads(handout)["cells"]
    for cell in cells:
        cell["source"] = "".join(cell["source"])
        if bound := re.match(r"def (\w+)|(quiz)_answers", cell["source"]):
            cell["source"] = code[bound[1] or bound[2]]
        elif cell["cell_type"] == "code":
            cell["outputs"] = code_cell(cell["source"])["outputs"]
    return lesson.notebook_text(cells)
