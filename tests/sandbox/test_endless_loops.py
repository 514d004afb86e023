"""A loop that cannot end is stopped early. One that is only slow is never stopped."""

import signal
import sys
import textwrap
import time

import numpy as np
import pytest

from autograder.loading.loader import Loader
from autograder.loading.plan import Plan
from autograder.loading.program import Program
from autograder.sandbox import wire
from autograder.sandbox.child.endless import LoopFinder
from autograder.sandbox.session import Session, Stop
from autograder.sources import Cell, Source

pytestmark = pytest.mark.skipif(sys.platform == "win32", reason="it has no timer for CPU time")

X = np.array([[1.0, 0], [0, 1], [1, 1]])
TOP = """
import itertools, time
import numpy as np
from time import process_time
def cost(X, theta):
    return float(np.sum((X @ theta - 1) ** 2))
def late(end):
    import time
    return time.process_time() > end
def ones():
    while True:
        yield 1
def use_up(items):
    while True:
        next(items)
def step(turns, seen=[0]):
    global flag
    seen[0] += 1
    flag = seen[0] < turns
def f(X, turns, end):
"""
ENDLESS = {
    "one line": "while True: pass",
    "no exit": "n = 0\nwhile True:\n    n += 1\n    print(n)",
    "counter forgotten": """
i, history, theta = 0, [], np.zeros(2)
while i < len(X):
    theta = theta + 1
    history.append(cost(X, theta))""",
    "counter indented too little": """
for j in range(2):
    i = total = 0
    while i < X.shape[0]:
        total += np.dot(X[i], X[i])
    i += 1""",
    "never near enough": """
theta, history = np.zeros(2), []
while cost(X, theta) > 1e-9:
    theta -= 0.1 * X.T @ (X @ theta - 1)
    history.append(cost(X, theta))""",
    "back and forth": "x = 1.0\nwhile abs(x) > 0.1:\n    x = x - 2 * x",
    "item never removed": "left, out = [3, 1], []\nwhile left:\n    out.append(max(left))",
    "ends in a condition": """
left = [3, 1]
while left:
    for item in left:
        if item > 3:
            left.remove(item)""",
    "counting": "for step in itertools.count():\n    if len(X) > 5:\n        break",
}
# In each of these, something that the loop tests stays the same for many turns.
SLOW = {
    "clock": "while process_time() < end:\n    pass",
    "clock of a module": "while time.process_time() < end:\n    pass",
    "clock in a helper": "while not late(end):\n    pass",
    "hidden counter": "n, done = 0, False\nwhile not done:\n    n += 1\n    done = n > turns",
    "skipped turns": """
n = 0
while True:
    n += 1
    if n < turns:
        continue
    break""",
    "another name": """
same = left = [1]
while left:
    turns -= 1
    if not turns:
        same.clear()""",
    "history": "out = []\nsame = out\nwhile len(same) < turns:\n    out.append(1)",
    "global": "global flag\nflag = True\nwhile flag:\n    step(turns)",
    "exception": "try:\n    use_up(iter(range(turns)))\nexcept StopIteration:\n    pass",
    "generator": "sum(itertools.islice(ones(), turns))",
    "begun again": "for n in range(turns):\n    i = 0\n    while i < 1:\n        i += 1",
    "inner loop": "i = 0\nwhile i < 1:\n    for n in range(turns * 3):\n        X = n\n    i += 1",
    "comprehension": "i = 0\nwhile [n for n in range(turns)] and i < 1:\n    i += 1",
    "chance": "from random import getrandbits, seed\nseed(1)\nwhile getrandbits(23):\n    pass",
    "numpy's chance": "np.random.seed(1)\nwhile np.random.rand() > 1e-5:\n    pass",
}


def plan(body):
    code = TOP + textwrap.indent(body.strip(), "    ") + "\n    return 'ended'\n"
    return Plan((Source("s.py", (Cell(None, code),)),), {"f": ("f",)})


@pytest.mark.parametrize("case", ENDLESS)
def test_an_endless_loop_is_stopped_at_its_first_line(judge, case):
    call = wire.request("f", "call", [X, 0, 0])
    with Session(judge.sandbox, plan(ENDLESS[case]), 3) as session, pytest.raises(Stop) as stop:
        session.run("f", [call])
    assert (stop.value.reason, stop.value.requests) == ("endless", (call,))
    assert stop.value.traceback[-1].code.startswith(("while", "for step"))


@pytest.mark.parametrize("case", SLOW)
def test_a_slow_loop_passes_every_look(case):
    """In this process, where it can be looked at far more often than in a child."""
    program, stopped, looks = Program(plan(SLOW[case])), [], []
    function = Loader(program).load(*program.chosen["f"])
    finder = LoopFinder(lambda: program, stopped.append)
    before = signal.signal(signal.SIGPROF, lambda *given: looks.append(finder.look(*given)))
    signal.setitimer(signal.ITIMER_PROF, 0.001, 0.01)
    try:
        assert function(X, 600_000, time.process_time() + 0.03) == "ended"
    finally:
        signal.setitimer(signal.ITIMER_PROF, 0)
        signal.signal(signal.SIGPROF, before)
        sys.settrace(None)
    assert looks and not stopped


def test_slow_right_work_keeps_its_points(judge, composer):
    code = """
import time
end = time.process_time() + 0.2
while time.process_time() < end:
    ready = 1

def gradient_descent(X, y, theta, alpha, num_iters):
    import scipy.optimize
    theta, history, step = [float(t) for t in theta], [], 0
    while step < num_iters:
        errors = [sum(a * b for a, b in zip(row, theta)) - want for row, want in zip(X, y)]
        theta = [t - alpha * (errors @ X[:, j]) / len(y) for j, t in enumerate(theta)]
        history.append(compute_cost(X, y, np.array(theta)))
        step += ready
    return theta, history
"""
    assert judge.result("s", composer.sources(composer.cells(code))).score == 100
