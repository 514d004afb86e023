"""Generates the code of a class: each learner spells and names things in a way of their own."""

import random
import re

from autograder.course.course import BUNDLED, Course
from autograder.course.samples import Composer
from autograder.quiz.answers import letters

ASSIGNMENT = Course(BUNDLED).assignment("linear_regression")
WITH_A_MISTAKE, WITH_LOOPS, UNUSUAL = 0.35, 0.05, 0.05

SIZES = ["len(y)", "y.size", "X.shape[0]", "len(X)", "y.shape[0]"]
PREDICTIONS = ["X @ theta", "np.dot(X, theta)", "X.dot(theta)", "np.matmul(X, theta)"]
COSTS = [
    "np.sum(ERROR**2) / (2 * M)",
    "(1 / (2 * M)) * np.sum(np.square(ERROR))",
    "ERROR @ ERROR / (2 * M)",
    "0.5 * np.mean(ERROR**2)",
    "np.dot(ERROR.T, ERROR) / 2 / M",
    "np.power(ERROR, 2).sum() / (2.0 * M)",
    "sum(ERROR**2) / (2 * M)",
    "np.linalg.norm(ERROR) ** 2 / (2 * M)",
]
STEPS = [
    "theta = theta - alpha / M * (X.T @ ERROR)",
    "theta = theta - (alpha / M) * np.dot(ERROR, X)",
    "theta -= alpha * X.T.dot(ERROR) / M",
    "theta = theta - alpha * (1 / M) * np.dot(X.T, ERROR)",
    "theta -= alpha * np.mean(ERROR[:, None] * X, axis=0)",
    "theta = theta - alpha * (X.transpose() @ ERROR / M)",
]
HISTORIES = [("[]", "HISTORY.append({})"), ("np.zeros(num_iters)", "HISTORY[i] = {}")]
MEANS = ["X.mean(axis=0)", "np.mean(X, axis=0)", "X.sum(axis=0) / len(X)"]
SPREADS = ["X.std(axis=0)", "np.std(X, axis=0)", "np.std(X, 0, ddof=1)", "np.sqrt(X.var(axis=0))"]
SOLVERS = [
    "np.linalg.pinv(X.T @ X) @ X.T @ y",
    "np.linalg.pinv(X) @ y",
    "np.linalg.lstsq(X, y, rcond=None)[0]",
    "np.dot(np.linalg.pinv(np.dot(X.T, X)), np.dot(X.T, y))",
]
NAMES = {
    "ERROR": ["error", "errors", "diff", "residual", "err", "delta", "loss"],
    "M": ["m", "N", "count", "n_samples", "rows"],
    "HISTORY": ["J_history", "history", "costs", "cost_history", "Js"],
    "RESULT": ["J", "cost", "result", "out", "value"],
}


def _vectorised(rng):
    pick = rng.choice
    empty, keep = pick(HISTORIES)
    report = "        if i % 100 == 0:\n            print(i, theta)\n" * (rng.random() < 0.2)
    functions = {
        "compute_cost": f"def compute_cost(X, y, theta):\n    M = {pick(SIZES)}\n"
        f"    ERROR = {pick(PREDICTIONS)} - y\n    RESULT = {pick(COSTS)}\n    return RESULT\n",
        "gradient_descent": "def gradient_descent(X, y, theta, alpha, num_iters):\n"
        f"    M = {pick(SIZES)}\n    theta = theta.copy()\n    HISTORY = {empty}\n"
        f"    for i in range(num_iters):\n        ERROR = {pick(PREDICTIONS)} - y\n"
        f"        {pick(STEPS)}\n        {keep.format('compute_cost(X, y, theta)')}\n"
        f"{report}    return theta, HISTORY\n",
        "feature_normalize": f"def feature_normalize(X):\n    mu = {pick(MEANS)}\n"
        f"    sigma = {pick(SPREADS)}\n    return (X - mu) / sigma, mu, sigma\n",
        "normal_eqn": f"def normal_eqn(X, y):\n    RESULT = {pick(SOLVERS)}\n    return RESULT\n",
    }
    names = {word: pick(choices) for word, choices in NAMES.items()}
    word = re.compile(rf"\b({'|'.join(NAMES)})\b")
    return {name: word.sub(lambda m: names[m[0]], code) for name, code in functions.items()}


def learners(count, seed):
    """Each one's code by part, and whether it holds a mistake. No two have the same code."""
    rng, composer, seen = random.Random(seed), Composer(ASSIGNMENT), set()
    loops = [s.forms[0] for s in ASSIGNMENT.right if s.name.startswith("loops")]
    unusual = [s.forms[0] for s in ASSIGNMENT.right if not s.name.startswith("loops")]
    mistakes = [form for sample in ASSIGNMENT.mistakes for form in sample.forms]
    defined = {form: composer.defines(form) for form in (*loops, *unusual, *mistakes)}
    while len(seen) < count:
        code, luck, borrowed = _vectorised(rng), rng.random(), ""
        if luck < WITH_A_MISTAKE:
            borrowed = rng.choice(mistakes)
        elif luck > 1 - WITH_LOOPS - UNUSUAL:
            borrowed = rng.choice(loops if luck > 1 - WITH_LOOPS else unusual)
        if borrowed:
            first, *others = defined[borrowed]
            code |= {first: borrowed} | dict.fromkeys(others, "")
        answers = {
            name: rng.choice(letters(question) or [1, 1.5, 260])
            for name, question in ASSIGNMENT.questions.items()
        }
        # The top level uses the student's own rate, and keeps the code of borrowers distinct.
        code["compute_cost"] += f"\nmy_rate = {rng.uniform(0.005, 0.015):.5f}\n"
        if (text := "".join(code.values())) not in seen:
            seen.add(text)
            yield code | {"quiz": f"quiz_answers = {answers!r}"}, luck < WITH_A_MISTAKE
