"""A generated course of plain nbgrader notebooks, by `autograder grade` and by stock nbgrader."""

import random
import shutil
from statistics import geometric_mean

import nbformat
from nbformat import v4
from nbgrader.api import Gradebook

from autograder.gradebooks.nbgrader.layout import metadata
from benchmarks.timing import row, table, timed

CLASS, SAMPLE = 100, 10
STUB = "raise NotImplementedError()"
KERNEL = {"name": "python3", "language": "python", "display_name": "Python 3"}
# The opening cell, and then each exercise's solution, mistake and test.
ASSIGNMENTS = {
    "functions": (
        "import numpy as np\nfrom helpers import points",
        (
            "def cost(x, y, w):\n    return np.mean((w * x - y) ** 2) / 2",
            "def cost(x, y, w):\n    return np.mean((w * x - y) ** 2)",
            "assert np.isclose(cost(np.ones(2), np.zeros(2), 2), 2)",
        ),
        (
            "def fit(x, y, w=0):\n    for _ in range(500):\n"
            "        w -= 0.1 * np.mean((w * x - y) * x)\n    return w",
            "def fit(x, y):\n    return np.mean(y / x) + 1",
            "np.testing.assert_allclose(fit(*points(50)), 3, rtol=1e-4)",
        ),
    ),
    "tables": (
        "import pandas as pd\nsales = pd.read_csv('data/sales.csv')\nsales.head()",
        (
            "by_shop = sales.groupby('shop').amount.sum()\nby_shop.to_frame()",
            "by_shop = sales.groupby('shop').amount.mean()",
            "assert by_shop.sum() == sales.amount.sum()",
        ),
        (
            "large = sales[sales.amount >= 900]\nlarge.describe()",
            "large = sales[sales.amount > 900]",
            "assert len(large) == 100",
        ),
    ),
    "figures": (
        "%matplotlib inline\nimport matplotlib.pyplot as plt\nfrom helpers import points",
        (
            "figure, line = plt.subplots()\nline.plot(*points(50))\nline.set_xlabel('x');",
            "figure, line = plt.subplots()\nline.plot(*points(50));",
            "assert line.get_xlabel() == 'x'",
        ),
        (
            "figure, bars = plt.subplots()\nbars.hist(points(200)[1], bins=20);",
            "figure, bars = plt.subplots()\nbars.hist(points(200)[1]);",
            "assert len(bars.patches) == 20",
        ),
    ),
}
HELPERS = "import numpy as np\n\ndef points(n):\n    x = np.linspace(1, 2, n)\n    return x, 3 * x"
SALES = "shop,amount\n" + "".join(f"{n % 7},{n}\n" for n in range(1000))


def _write_source(folder, name):
    opening, *exercises = ASSIGNMENTS[name]
    cells = [v4.new_code_cell(opening)]
    for number, (right, _, test) in enumerate(exercises):
        solution = f"### BEGIN SOLUTION\n{right}\n### END SOLUTION"
        hidden = f"### BEGIN HIDDEN TESTS\n{test}\n### END HIDDEN TESTS"
        cells += [
            v4.new_code_cell(solution, metadata=metadata(f"a{number}", solution=True)),
            v4.new_code_cell(hidden, metadata=metadata(f"t{number}", 5, locked=True)),
        ]
    source = folder / "source" / name
    (source / "data").mkdir(parents=True)
    (source / "data/sales.csv").write_text(SALES)
    (source / "helpers.py").write_text(HELPERS)
    notebook = v4.new_notebook(cells=cells, metadata={"kernelspec": KERNEL})
    nbformat.write(notebook, source / f"{name}.ipynb")
    timed(["nbgrader", "generate_assignment", name], cwd=folder)


def _write_class(folder, name, count, seed):
    """Of the answers, 75% are right, 15% wrong and 10% blank. Gives each student's score."""
    chance, scores = random.Random(seed), {}
    for student in (f"s{number:03}" for number in range(count)):
        handed_in = folder / "submitted" / student / name
        shutil.copytree(folder / "release" / name, handed_in)
        notebook, scores[student] = nbformat.read(handed_in / f"{name}.ipynb", 4), 0
        for cell, (right, wrong, _) in zip(
            notebook.cells[1::2], ASSIGNMENTS[name][1:], strict=True
        ):
            (code,) = chance.choices([right, wrong, STUB], [75, 15, 10])
            cell.source = f"# {student}\n{code}"
            scores[student] += 5 * (code == right)
        nbformat.write(notebook, handed_in / f"{name}.ipynb")
    return scores


def _graded(folder, name, count, seed, command):
    expected = _write_class(folder, name, count, seed)
    cost = timed(command, cwd=folder)
    with Gradebook(f"sqlite:///{folder}/gradebook.db") as book:
        found = {each.student_id: each.score for each in book.assignment_submissions(name)}
    assert found == expected, f"wrong scores from {command[0]}"
    return cost


def _whole_class(sample, start_up):
    return start_up + (sample - start_up) * CLASS / SAMPLE


def compare(folder, seed):
    """Stock nbgrader grades a sample. A second run, with nothing to do, gives its start-up."""
    table(f"{CLASS} notebooks", "Stock, s", "Ours, s", "Times stock's rate", "The same, by CPU")
    ratios = []
    for name in ASSIGNMENTS:
        theirs, own = folder / name / "stock", folder / name / "ours"
        _write_source(theirs, name)
        shutil.copytree(theirs, own)
        autograde = ["nbgrader", "autograde", name]
        sample, idle = _graded(theirs, name, SAMPLE, seed, autograde), timed(autograde, cwd=theirs)
        ours = _graded(own, name, CLASS, seed, ["autograder", "grade", name, "--nbgrader", "."])
        stock = _whole_class(sample.seconds, idle.seconds)
        stock_cpu = _whole_class(sample.cpu_seconds, idle.cpu_seconds)
        ratios.append((stock / ours.seconds, stock_cpu / ours.cpu_seconds))
        row(name, f"{stock:.0f}", f"{ours.seconds:.1f}", *(f"{each:.1f}" for each in ratios[-1]))
    row("Geometric mean", "", "", *(f"{geometric_mean(r):.1f}" for r in zip(*ratios, strict=True)))
