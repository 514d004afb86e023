"""A class by `autograder grade`, beside the peers."""

import csv
import shutil

from autograder.course.prepare import prepare
from benchmarks import arithmetic, notebooks, peers
from benchmarks.learners import ASSIGNMENT, learners
from benchmarks.notebooks import ASSERTS, NAME, PROPERTIES
from benchmarks.timing import row, table, timed

# Large enough that nbgrader's start-up is about a fortieth of the figure we compare with.
BASELINE_SAMPLE = 40
OTHER_SAMPLES = 20


def baseline(folder, seed):
    """Seconds a student: `nbgrader autograde` with plain asserts, and its feedback."""
    stock = peers.nbgrader(folder, ASSERTS, BASELINE_SAMPLE, seed)
    print(f"\n`nbgrader autograde` takes {stock[0]:.2f} s a student.")
    return stock


def peer_rates(folder, seed):
    """The other ways to grade the same notebooks."""
    table("Peer", "Plain asserts, s a student", "Hypothesis, s a student")
    others = {
        "`nbgrader autograde`": lambda *arguments: peers.nbgrader(*arguments)[0],
        "The same, split over all cores": peers.nbgrader_split,
        "`otter run`": peers.otter,
    }
    for position, (label, peer) in enumerate(others.items()):
        seconds = [
            peer(folder / f"{position}-{number}", tests, OTHER_SAMPLES, seed)
            for number, tests in enumerate((ASSERTS, PROPERTIES))
        ]
        row(label, *(f"{each:.2f}" for each in seconds))


def _grade(folder):
    return timed(["autograder", "grade", NAME, "class", "--out", "graded"], cwd=folder)


def _cold(folder, repeats):
    """The median run. A short one can fall wholly within a slow spell of a shared machine."""
    costs = []
    for _ in range(repeats):
        for made in ("graded", ".state"):
            shutil.rmtree(folder / made, ignore_errors=True)
        costs.append(_grade(folder))
    return sorted(costs, key=lambda cost: cost.seconds)[repeats // 2]


def _require_right_grades(folder, mistaken):
    with open(folder / "graded/grades.csv", encoding="utf-8-sig") as file:
        rows = list(csv.DictReader(file))
    marked_down = {r["student"] for r in rows if float(r["score"]) - float(r["quiz"]) < 84.999}
    assert marked_down == mistaken, f"wrong verdicts: {sorted(marked_down ^ mistaken)}"


def classes(folder, seed, autograde):
    table("Notebooks, cold", "Seconds", "Times nbgrader's rate", "Peak MB")
    costs = {}
    for size in (30, 100, 1_000):
        mistaken = notebooks.write_class(folder / f"{size}/class", size, seed)
        costs[size] = cost = _cold(folder / str(size), repeats=3)
        _require_right_grades(folder / str(size), mistaken)
        rate = autograde * size / cost.seconds
        row(f"{size:,}", f"{cost.seconds:.1f}", f"{rate:.0f}", f"{cost.megabytes:.0f}")
    thousand = folder / "1000"
    changed = notebooks.notebook(next(learners(1, seed + 1))[0])
    (thousand / "class/s00500.ipynb").write_text(changed, "utf-8")
    again = _grade(thousand).seconds
    own = arithmetic.seconds_each(prepare(ASSIGNMENT), sorted(thousand.glob("class/*")))
    print(f"\n1,000 again, one changed: {again:.2f} s, {again / costs[1000].seconds:.0%} as long.")
    each = costs[1000].cpu_seconds / 1000
    print(f"Students' arithmetic: {own * 1e3:.1f} of {each * 1e3:.1f} ms of CPU, {own / each:.0%}.")


def inside_nbgrader(folder, seed, stock, size=100):
    """`stock` is nbgrader's own seconds a student, feedback included."""
    ours, theirs = folder / "by-autograder", folder / "by-nbgrader"
    ours.mkdir(parents=True)
    timed(["autograder", "release", NAME, "--nbgrader", ours], cwd=folder)
    timed(["nbgrader", "generate_assignment", NAME], cwd=ours)
    released = (ours / "release" / NAME / f"{NAME}.ipynb").read_text("utf-8")
    for number, (code, _) in enumerate(learners(size, seed)):
        path = ours / peers.SUBMITTED.format(student=f"s{number:05}")
        path.parent.mkdir(parents=True)
        path.write_text(notebooks.filled_in(released, code), "utf-8")
    shutil.copytree(ours, theirs)
    routes = {
        "`autograder grade --nbgrader`": [
            timed(["autograder", "grade", NAME, "--nbgrader", "."], cwd=ours, state=folder / "a")
        ],
        "`nbgrader autograde` and `generate_feedback`, with the plug-in": [
            timed(["nbgrader", step, NAME], cwd=theirs, state=folder / "b")
            for step in ("autograde", "generate_feedback")
        ],
    }
    table(f"{size} notebooks in an nbgrader course, cold", "Seconds", "Times stock nbgrader's rate")
    for route, costs in routes.items():
        seconds = sum(cost.seconds for cost in costs)
        row(route, f"{seconds:.1f}", f"{stock * size / seconds:.1f}")
