"""A class of `model_fitting`, which draws plots, graded beside an earlier commit."""

import csv
import io
import random
import shutil
import subprocess
import sys
import tarfile
from statistics import median

from autograder.course import lesson
from autograder.course.course import BUNDLED, Course
from autograder.course.samples import Composer
from benchmarks.learners import UNUSUAL, WITH_A_MISTAKE, WITH_LOOPS
from benchmarks.notebooks import code_cell
from benchmarks.timing import row, table, timed

ASSIGNMENT = Course(BUNDLED).assignment("model_fitting")
EARLIER = "3c4ff4d"

# How each learner dresses a plot. `ax` is plt or an Axes.
OPENINGS = ["", "", "plt.figure()", "plt.figure(figsize=(8, 5))", "fig, ax = plt.subplots()"]
EXTRAS = ["", "", "plt.grid(True)", "plt.legend()", "plt.tight_layout()"]
DRAWINGS = {
    "plot_fit(x, y, theta, x_label, y_label)": [
        "ax.scatter(x, y, label='data')\nax.plot(x, theta[0] + theta[1] * x, 'r', label='fit')",
        "ax.plot(x, y, 'rx', label='data')\nends = np.array([x.min(), x.max()])\n"
        "ax.plot(ends, theta[0] + theta[1] * ends)",
        "xs = np.linspace(min(x), max(x), COUNT)\nax.scatter(x, y, marker='x', c='k')\n"
        "ax.plot(xs, theta[1] * xs + theta[0], label='h(x)')",
    ],
    "plot_cost(cost_history)": [
        "ax.plot(cost_history, label='J')",
        "ax.plot(range(1, len(cost_history) + 1), cost_history, '-o', label='J')",
        "ax.plot(np.arange(len(cost_history)), cost_history, color='b', label='cost')",
    ],
    "plot_contours(X, y, theta0_values, theta1_values)": [
        "J = np.zeros((len(theta0_values), len(theta1_values)))\n"
        "for i, a in enumerate(theta0_values):\n    for j, b in enumerate(theta1_values):\n"
        "        J[i, j] = compute_cost(X, y, np.array([a, b]))\n"
        "ax.contour(theta0_values, theta1_values, J.T, levels=COUNT)",
        "J = [[compute_cost(X, y, np.array([a, b])) for a in theta0_values] for b in theta1_values]"
        "\nax.contour(theta0_values, theta1_values, np.log(J), COUNT)",
        "A, B = np.meshgrid(theta0_values, theta1_values)\n"
        "J = ((A[..., None] + B[..., None] * X[:, 1] - y) ** 2).mean(axis=2) / 2\n"
        "ax.contourf(A, B, J, COUNT)",
    ],
}
LOADERS = [
    "with open(path) as file:\n    rows = [line.replace(',', ' ').split() for line in file]\n"
    "table = np.array(rows, float)",
    "table = np.loadtxt(path, delimiter=',' if ',' in open(path).read() else None, ndmin=2)",
    "separator = ',' if ',' in open(path).read() else r'\\s+'\n"
    "table = pd.read_csv(path, sep=separator, header=None).to_numpy(float)",
]


def _function(signature, *lines):
    body = "\n".join(filter(None, lines)).replace("\n", "\n    ")
    return f"def {signature}:\n    {body}\n"


def _own_functions(rng, number):
    """No two learners draw the same plots, since each gives them a title of their own."""
    ending = "return table[:, :-1], table[:, -1]"
    yield "load_data", _function("load_data(path)", rng.choice(LOADERS), ending)
    for signature, drawings in DRAWINGS.items():
        opening, drawing = rng.choice(OPENINGS), rng.choice(drawings)
        drawing = drawing.replace("COUNT", str(rng.randint(8, 30)))
        across, up = ("x_label", "y_label") if "x_label" in signature else ("'across'", "'up'")
        yield (
            signature.partition("(")[0],
            _function(
                signature,
                opening,
                drawing if "ax" in opening else drawing.replace("ax.", "plt."),
                f"plt.xlabel({across})\nplt.ylabel({up})\nplt.title('Plot {number}')",
                rng.choice(EXTRAS),
                rng.choice(["", "plt.show()"]),
            ),
        )


def write_class(folder, count, seed):
    """The whole lesson as a notebook for each learner. Gives those who made a mistake."""
    rng, composer, mistaken = random.Random(seed), Composer(ASSIGNMENT), set()
    mistakes = [form for sample in ASSIGNMENT.mistakes for form in sample.forms]
    unusual = [sample.forms[0] for sample in ASSIGNMENT.right]
    cells = lesson.cells(ASSIGNMENT)
    solved = {name: text for text in composer.cells() for name in composer.defines(text)}
    parts = {c: composer.defines(c.source) for c in cells if c.role in ("solution", "given")}
    folder.mkdir(parents=True)
    for number in range(count):
        code, luck = solved | dict(_own_functions(rng, number)), rng.random()
        if luck < WITH_A_MISTAKE + WITH_LOOPS + UNUSUAL:
            borrowed = rng.choice(mistakes if luck < WITH_A_MISTAKE else unusual)
            first, *others = composer.defines(borrowed)
            code |= {first: borrowed} | dict.fromkeys(others, "")
        filled = [
            lesson.notebook_cell(cell, "")
            if cell.role in ("text", "written")
            else code_cell(
                "\n".join(map(code.get, parts[cell])) if parts.get(cell) else cell.source
            )
            for cell in cells
        ]
        text = lesson.notebook_text([cell | {"id": f"c{n}"} for n, cell in enumerate(filled)])
        (folder / f"s{number:05}.ipynb").write_text(text, "utf-8")
        mistaken |= {f"s{number:05}"} if luck < WITH_A_MISTAKE else set()
    return mistaken


def _marked_down(folder):
    with open(folder / "grades.csv", encoding="utf-8-sig") as file:
        rows = list(csv.DictReader(file))
    full = max(float(each["score"]) for each in rows)
    return {each["student"] for each in rows if float(each["score"]) < full}


def beside_earlier(folder, seed, size=200, repeats=3):
    """The two take turns, so that a slow spell of the machine falls on both."""
    mistaken = write_class(folder / "class", size, seed)
    packed = subprocess.run(["git", "archive", EARLIER], capture_output=True, check=True).stdout
    with tarfile.open(fileobj=io.BytesIO(packed)) as archive:
        archive.extractall(folder / "earlier")
    trees = {f"Commit {EARLIER}": folder / "earlier", "This one": BUNDLED}
    costs = {name: [] for name in trees}
    for _ in range(repeats):
        for name, tree in trees.items():
            for made in ("graded", ".state"):
                shutil.rmtree(folder / made, ignore_errors=True)
            command = ["env", f"PYTHONPATH={tree}", sys.executable, "-m", "autograder", "grade"]
            costs[name].append(
                timed([*command, ASSIGNMENT.name, "class", "--out", "graded"], cwd=folder)
            )
        wrong = _marked_down(folder / "graded") ^ mistaken
        assert not wrong, f"wrong verdicts: {sorted(wrong)}"
    table(f"{size} notebooks of `model_fitting`, cold", "Seconds", "CPU seconds", "Rate", "By CPU")
    medians = {
        name: (median(c.seconds for c in runs), median(c.cpu_seconds for c in runs))
        for name, runs in costs.items()
    }
    first = next(iter(medians.values()))
    for name, own in medians.items():
        rates = (f"{theirs / ours:.2f}" for theirs, ours in zip(first, own, strict=True))
        row(name, *(f"{seconds:.1f}" for seconds in own), *rates)
