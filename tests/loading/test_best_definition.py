"""Right work counts wherever it is, and means what Python or IPython says it means."""

import json

import pytest

from autograder.intake.reading import read
from autograder.intake.roster import submission_at
from autograder.intake.uploads import fetch
from autograder.loading.readings import MAX_DEFINITIONS

NUMPY = "import numpy as np\n"
COST = "def compute_cost(X, y, theta):\n    return np.mean((X @ theta - y) ** 2) / 2\n"
WRONG = COST.replace("/ 2", "/ 3")
BY_TWO = NUMPY + COST.replace("/ 2", "/ two")
USE = "compute_cost(np.eye(2), np.ones(2), np.ones(2))\n"
COLAB = "# Commented out IPython magic to ensure Python compatibility.\n"


def notebook(*cells, runs=(), **metadata):
    made = [c if isinstance(c, dict) else {"cell_type": "code", "source": c} for c in cells]
    for cell, run in zip(made, runs, strict=False):
        cell["execution_count"] = run
    return json.dumps({"cells": made, "nbformat": 4, "metadata": metadata})


@pytest.fixture
def graded(judge, tmp_path):
    def grade(files, *only):
        for name, content in (files if isinstance(files, dict) else {"w.py": files}).items():
            (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
            (tmp_path / name).write_bytes(content.encode() if isinstance(content, str) else content)
        work = read(fetch(submission_at(tmp_path)))
        return judge.result("s", work.sources, work.problems, only)

    return grade


RIGHT = {
    "a second try below": NUMPY + COST + WRONG,
    "an old copy": {"linear_regression.py": NUMPY + WRONG, "final.py": NUMPY + COST},
    "another accepted name": {
        "computeCost.py": NUMPY + COST.replace("compute_cost", "computeCost"),
        "computeCostMulti.py": NUMPY + WRONG.replace("compute_cost", "computeCostMulti"),
    },
    "ClassVar": "from dataclasses import dataclass\nfrom typing import ClassVar\n@dataclass\n"
    "class C:\n    kind: ClassVar[list] = []\n    n: int\ntwo = C(2).n\n" + BY_TWO,
    "a seed": NUMPY + "np.random.seed(3)\ntwo = np.random.randint(1000) - 872\n" + BY_TWO,
    "a chained change": "c = {}\nc.setdefault('a', []).append(2)\ntwo = c['a'][0]\n" + BY_TWO,
    "a required argument": "import argparse\np = argparse.ArgumentParser()\n"
    "p.add_argument('data')\np.add_argument('--two', default=2)\ntwo = p.parse_args().two\n"
    + BY_TWO,
    "a swallowed error": "try:\n open('gone.csv')\n two = 2\nexcept OSError:\n pass\n" + BY_TWO,
    "threads": "from concurrent.futures import ThreadPoolExecutor\nfrom threading import Thread\n"
    "got = []\nThread(target=got.append, args=[-2]).start()\n"
    "two, = ThreadPoolExecutor().map(abs, got)\n" + BY_TWO,
    "cells run out of order": {"w.ipynb": notebook("two = 2", "two = 3", BY_TWO, runs=(3, 1, 2))},
    "a cell that was not run": {
        "w.ipynb": notebook("two = 2", "two = 3", BY_TWO, runs=(1, None, 2))
    },
    "rebound after use": "two = 2\n" + BY_TWO + USE + "two = 5\n",
    "a closed log": "log = open('log.txt', 'w')\n"
    + NUMPY
    + COST.replace("    return", "    log.write('.')\n    return")
    + USE
    + "log.close()\n",
    "beside missing data": NUMPY + "two, data = 2, np.loadtxt('missing.txt')\n" + BY_TWO,
    "a JSON file": {
        "w.py": "import json\ntwo = json.load(open('set/up.json'))['n']\n" + BY_TWO,
        "set/up.json": '{"n": 2}',
    },
    "a subfolder": "import os\nos.makedirs('a/b')\nf = open('a/b/c', 'w')\ntwo = f.write('..')\n"
    + BY_TWO,
    "a magic inside": {
        "w.ipynb": notebook(NUMPY, COST.replace("return", "%time J =") + "    return J")
    },
    "a line that starts with %": {"w.ipynb": notebook("%pwd\ntwo = (5\n% 3)", BY_TWO)},
    "under timeit": {"w.ipynb": notebook("two = 2", BY_TWO, "%%timeit\ntwo = 3")},
    "under writefile": {"w.ipynb": notebook("two = 2", BY_TWO, "%%writefile a.py\ntwo = 3")},
    "Jupyter's export": NUMPY + f"get_ipython().run_cell_magic('time', '', {COST!r})\n",
    "Colab's export": NUMPY + COLAB + "# %%time\n" + "".join(f"# {x}\n" for x in COST.splitlines()),
    "a coding line": {"w.py": ("# coding: gbk\n甲, 乙 = 2, 3\ntwo = 甲\n" + BY_TWO).encode("gbk")},
    "labelled plaintext": {"w.ipynb": notebook(NUMPY + COST, language_info={"name": "plaintext"})},
    "a lone surrogate": {
        "w.ipynb": notebook({"cell_type": "code", "source": NUMPY + COST, "outputs": ["\ud83d"]})
    },
    "a Markdown cell": {"w.ipynb": notebook(NUMPY, {"cell_type": "markdown", "source": COST})},
    "an old virtualenv": {
        "w.py": NUMPY + COST,
        "env/Scripts/activate.bat": "",
        **{f"env/Lib/m{n}.py": "x = 1" for n in range(1100)},
    },
    "a picture and a PDF": {"w.py": NUMPY + COST, "a.png": b"\x89PNG\r\n", "b.pdf": b"%PDF-1.4"},
}


@pytest.mark.parametrize("kind", RIGHT)
def test_it_earns_its_points_and_no_complaint(graded, kind):
    result = graded(RIGHT[kind], "compute_cost")
    assert result.score == 20, result.message or result.parts["compute_cost"].message
    assert all(note.startswith("Graded the work in") for note in result.notes)


@pytest.mark.parametrize(("tries", "score"), [(MAX_DEFINITIONS - 1, 20), (MAX_DEFINITIONS, 0)])
def test_only_so_many_definitions_are_tried(graded, tries, score):
    assert graded(NUMPY + COST + WRONG * tries, "compute_cost").score == score


@pytest.mark.parametrize(("runs", "score"), [((2, 1), 1), ((1, 2), 0), ((), 0)])
def test_the_quiz_gets_one_try_which_is_the_one_run_last(graded, runs, score):
    tables = [f"quiz_answers = {{'samuel': '{letter}'}}" for letter in "ca"]
    assert graded({"w.ipynb": notebook(*tables, runs=runs)}, "quiz").score == score


def test_the_quiz_of_an_older_copy_does_not_count(graded, work):
    old = work(WRONG).replace('"samuel": "c"', '"samuel": "a"')
    assert graded({"linear_regression.py": old, "final.py": work()}).score == 100


def test_a_picture_beside_blank_work_leaves_it_readable(graded):
    result = graded({"w.py": "def mine(a):\n    return a", "plot.png": b"\x89PNG\r\n"})
    assert (result.status, result.score) == ("graded", 0)


TEMPLATE = """
def gradient_descent(X, y, theta, alpha, num_iters):
    return theta, [compute_cost(X, y, theta) for _ in range(num_iters)]
"""


def test_the_untouched_template_earns_nothing(graded, work):
    assert graded(work(TEMPLATE), "gradient_descent").score == 0


@pytest.mark.parametrize(
    ("part", "old", "new", "passes"),
    [
        ("gradient_descent", "range(num_iters)", "range(min(num_iters, 1500))", False),
        ("feature_normalize", "X.std(axis=0)", "np.maximum(X.std(axis=0), 0.05)", False),
        ("feature_normalize", "X.std(axis=0)", "X.std(axis=0) + 1e-8", True),
        ("feature_normalize", "(X - mu) / sigma,", "((X - mu) / sigma).round(6),", True),
        ("feature_normalize", "    mu = ", "    X = X.astype('float32')\n    mu = ", True),
    ],
)
def test_caps_and_floors_fail_and_harmless_rounding_passes(graded, work, part, old, new, passes):
    assert work().count(old) == 1
    assert (graded(work().replace(old, new), part).parts[part].status == "passed") == passes
