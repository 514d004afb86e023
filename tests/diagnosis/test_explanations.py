"""Patterns, values, exceptions and other conventions. Each says only what is true."""

import pytest

from autograder.results.wording import variable

COST = "import numpy as np\ndef compute_cost(X, y, theta):\n    "
MEAN = "np.mean((X @ theta - y) ** 2) / 2"
NORMALIZE = "import numpy as np\ndef feature_normalize(X):\n    mu, s = X.mean(0), X.std(0)\n    "
DESCENT = """import numpy as np
def gradient_descent(X, y, theta, alpha, num_iters):
    a = theta.copy()
    a[0] = a * alpha
"""


@pytest.mark.parametrize(
    ("name", "body", "said"),
    [
        ("running_total(lst)", "[-sum(lst[: i + 1]) for i in range(len(lst))]", "opposite sign"),
        (
            "running_total(lst)",
            "[sum(lst[:i]) for i in range(1, len(lst))]",
            "last item is missing",
        ),
        (
            "running_total(lst)",
            "[sum(lst[: i + 1]) * len(lst) for i in range(len(lst))]",
            "len(lst) t",
        ),
        ("remove_extras(lst)", "sorted(set(lst))", "in another order"),
        ("remove_extras(lst)", "[item for item in lst]", "an item of lst is repeated"),
        ("search(x, seq)", "sum(item < x for item in seq) + 2", "too large by 2"),
        ("search(x, seq)", "sum(item < x for item in seq) or None", "None for some"),
    ],
)
def test_a_pattern_is_told(lists, part_of, name, body, said):
    code = f"def {name}:\n    return {body}"
    part = part_of(lists[0], name.partition("(")[0], code, suspects=False)
    assert said in part.pattern and not part.mistake


def test_the_counterexample_is_small(lists, part_of):
    code = "def remove_extras(lst):\n    return [*dict.fromkeys(lst)] * (lst.count(0) < 3)"
    for judge in lists:
        assert part_of(judge, "remove_extras", code).failure.call == "remove_extras([0, 0, 0])"


def test_the_values_stand_beside_their_lines(judge, part_of):
    code = COST + "e = X @ theta - y\n    J = 0\n    for v in e:\n        J += v**3\n    return J"
    values = part_of(judge, "compute_cost", code, suspects=False).failure.values
    assert {line.place.line: list(map(variable, line.variables)) for line in values} == {
        2: ["X has shape (3, 2)", "y has shape (3,)", "theta has shape (2,)"],
        3: ["e = [1, 2, 5], shape (3,)"],
        4: ["J = 0"],
        5: ["v = 1; last 5"],
        6: ["J = 1; last 134"],
    }


@pytest.mark.parametrize(
    ("body", "error", "said"),
    [
        ("return (X @ y).sum()", "ValueError: matmul", "X has shape (3, 2). y has shape (3,)."),
        ("return X.dot(thetta)", "NameError", "never given a value. Did you mean theta?"),
        ("return cost", "NameError", "cost is used, but was never given a value."),
        ("return np.sqaure(y)", "AttributeError", "Did you mean square?"),
        ("return y[len(y)]", "IndexError", "y has shape (3,). len(y) is 3."),
        (f"return {MEAN} * len(y) / m", "NameError", "m is used, but was never given a value."),
        ("raise KeyError('mine')", "KeyError", "It raises an error."),
    ],
)
def test_an_exception_is_put_in_plain_words(judge, part_of, body, error, said):
    part = part_of(judge, "compute_cost", COST + body, suspects=False)
    assert part.failure.error.startswith(error) and said in part.failure.problem
    assert "top level" not in part.message


def test_item_is_advised_only_for_an_array_of_one(judge, part_of):
    assert ".item()" not in part_of(judge, "gradient_descent", DESCENT).message
    assert ".item()" in part_of(judge, "gradient_descent", DESCENT.replace("a *", "a[:1] *")).hint


@pytest.mark.parametrize(
    ("code", "said"),
    [
        (COST + "return " + MEAN.replace("X @ theta", "theta @ X"), ["in each column"]),
        (COST + "return " + MEAN.replace("X @", "X.to_numpy() @"), ["pandas"]),
        (
            COST + f"X = np.c_[X[:, :1] * 0 + 1, X] if X.size else X[0]\n    return {MEAN}",
            ["lacks"],
        ),
        (f"import numpy as np\ndef bad(theta, X, y):\n    return {MEAN}", ["Rename", "order"]),
        (
            "def compute_cost(w, A, b):\n e = A @ w - b\n return (e.T @ e)[0, 0] / 2 / len(e)",
            ["order", "column vectors"],
        ),
        (NORMALIZE + "return np.c_[np.ones(len(X)), (X - mu) / s], mu, s", ["column of ones"]),
        (NORMALIZE + "return mu, s, (X - mu) / s", ["(X_norm, mu, sigma)"]),
    ],
)
def test_another_convention_is_told_what_to_change(judge, part_of, code, said):
    part = part_of(judge, "feature_normalize" if "mu" in code else "compute_cost", code)
    assert all(words in part.hint for words in [*said, "Apart from that, it is right"]), part.hint


def test_a_hint_to_rename_claims_no_more_than_is_right(judge, part_of):
    code = "def rescale(X):\n    return (X - X.mean(0)) / X.std(0)"
    assert "X_norm right, but not yet mu" in part_of(judge, "feature_normalize", code).hint
    near = part_of(judge, "compute_cost", "def computeCosts(X, y, theta):\n    return 1")
    assert near.mistake == "similar-name" and "right" not in near.hint


def test_a_template_with_a_history_is_blank(judge, part_of):
    code = DESCENT.partition("    a =")[0]
    code += "    return theta, [compute_cost(X, y, theta) for _ in range(num_iters)]"
    assert part_of(judge, "gradient_descent", code).status == "unattempted"
