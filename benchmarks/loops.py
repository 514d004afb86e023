"""What an endless loop costs, and that slow work which is right keeps its points."""

import csv

from autograder.course.samples import Composer
from benchmarks.learners import ASSIGNMENT
from benchmarks.notebooks import NAME
from benchmarks.timing import row, table, timed

COPIES = 5

ENDLESS = {
    "`while True`": """
def normal_eqn(X, y):
    while True:
        pass
""",
    "A counter that is never raised": """
def gradient_descent(X, y, theta, alpha, num_iters):
    history, step = [], 0
    while step < num_iters:
        theta = theta - alpha * X.T @ (X @ theta - y) / len(y)
        history.append(compute_cost(X, y, theta))
    return theta, history
""",
    "A cost that never gets small enough": """
def normal_eqn(X, y):
    theta = np.zeros(X.shape[1])
    while compute_cost(X, y + 1, theta) >= 0:
        theta = theta - X.T @ (X @ theta - y) / (X**2).sum()
    return theta
""",
    "A counter that runs the wrong way": """
def normal_eqn(X, y):
    row = 0
    while row < len(y):
        row -= 1
""",
}
_DESCENT = """
def gradient_descent(X, y, theta, alpha, num_iters):
    {start}
    theta, history, step = [float(t) for t in theta], [], 0
    while step < num_iters:
        slopes = [0.0] * len(theta)
        for i in range(len(y)):
            error = sum({item} * t for j, t in enumerate(theta)) - y[i]
            slopes = [slope + error * {item} for j, slope in enumerate(slopes)]
        theta = [t - alpha * slope / len(y) for t, slope in zip(theta, slopes)]
        history.append(compute_cost(X, y, np.array(theta)))
        step += 1
    return theta, history
"""
SLOW = {
    "Plain loops": _DESCENT.format(start="", item="X[i][j]"),
    "pandas, an element at a time": _DESCENT.format(
        start="import pandas; columns = [c for _, c in pandas.DataFrame(X).items()]",
        item="columns[j].iat[i]",
    ),
    "Imports scipy in its first call": _DESCENT.format(
        start="__import__('scipy.stats')", item="X[i][j]"
    ),
    "A top-level loop of half a second": """
import time
end, one = time.process_time() + 0.5, 0
while time.process_time() < end:
    one = 1

def normal_eqn(X, y):
    return one * np.linalg.pinv(X) @ y
""",
}


def _graded(folder, code):
    """The CPU seconds of grading copies of the code, and the scores that they get."""
    (folder / "class").mkdir(parents=True)
    text = "\n\n".join(Composer(ASSIGNMENT).cells(code))
    for number in range(COPIES):
        (folder / f"class/s{number}.py").write_text(text, "utf-8")
    command = ["autograder", "grade", NAME, "class", "--out", "graded", "--jobs", 1]
    cost = timed(command, cwd=folder, state=folder.parent / "state")
    with open(folder / "graded/grades.csv", encoding="utf-8-sig") as file:
        return cost.cpu_seconds, {float(each["score"]) for each in csv.DictReader(file)}


def compare(folder):
    _graded(folder / "compile", "")
    usual, limit = _graded(folder / "reference", "")[0], ASSIGNMENT.manifest.cpu_seconds
    table("Submission", "Score", "CPU seconds beyond the reference's", "Share of the time limit")
    for number, (label, code) in enumerate((ENDLESS | SLOW).items()):
        seconds, (score,) = _graded(folder / str(number), code)
        assert (score == 100) == (label in SLOW), f"{label}: {score}"
        extra = (seconds - usual) / COPIES
        row(label, f"{score:g}", f"{extra:.2f}", f"{extra / limit:.0%}")
