"""The grading contract: partial credit, one cause charged once, and what feedback gives away."""

import numpy as np
import pytest

from autograder.evaluation.judge import Judge

DESCENT = """
def gradient_descent(X, y, theta, alpha, num_iters):
    history = {empty}
    for i in range(num_iters):
        theta = theta - alpha * X.T @ (X @ theta - y) / len(y)
        {note}
    return theta, history
"""
LISTED = DESCENT.format(empty="[]", note="history.append(compute_cost(X, y, theta))")
STORED = DESCENT.format(empty="np.zeros(num_iters)", note="history[i] = compute_cost(X, y, theta)")


def cost(body):
    return f"def compute_cost(X, y, theta):\n    e = X @ theta - y\n    {body}\n"


@pytest.fixture
def graded(judge, composer):
    return lambda code, by=judge: by.result("s", composer.sources(composer.cells(code)))


def test_parts_and_points(judge):
    assert list(judge.spec.points.items()) == [
        ("compute_cost", 20),
        ("gradient_descent", 25),
        ("feature_normalize", 15),
        ("normal_eqn", 15),
        ("agreement", 10),
        ("quiz", 15),
    ]


@pytest.mark.parametrize("descent", [LISTED, STORED])
@pytest.mark.parametrize("body", ["return e @ e", "print(e @ e)", "return 0", "return e[0] * 1e9"])
def test_a_wrong_cost_is_not_charged_again_in_the_descent(graded, descent, body):
    assert graded(cost(body) + descent).score == 80


def test_a_wrong_cost_excuses_no_other_fault_in_the_history(graded):
    late = DESCENT.format(empty="[]", note="history.append(compute_cost(X, y, 2 * theta))")
    own = DESCENT.format(empty="[]", note="history.append(np.sum((X @ theta - y) ** 2))")
    for descent in (late, own):
        assert graded(cost("return e @ e") + descent).parts["gradient_descent"].score == 12.5


@pytest.mark.parametrize("body", ["return e[9999]", "raise NotImplementedError", "return e**2"])
def test_a_descent_that_cannot_run_for_want_of_the_cost_keeps_its_points(graded, judge, body):
    parts = graded(cost(body) + STORED).parts
    assert (parts["gradient_descent"].score, parts["agreement"].status) == (25, "blocked")
    assert parts["gradient_descent"].notes == (
        "Graded with a right compute_cost in place of yours.",
    )
    at_home = Judge(judge.spec, judge.checks, judge.sandbox)
    part = graded(cost(body) + STORED, at_home).parts["gradient_descent"]
    assert (part.status, part.mistake) == ("blocked", None)
    assert "compute_cost" in part.message


def test_functions_that_agree_on_zeros_earn_nothing(graded):
    code = """
def gradient_descent(X, y, theta, alpha, num_iters):
    return 0 * theta, []
def normal_eqn(X, y):
    return np.zeros(X.shape[1])
"""
    assert graded(code).score == 50


@pytest.mark.parametrize(
    "body",
    [
        "return e[:100] @ e[:100] / (2 * len(e[:100]))",
        "return round(e @ e / (2 * len(y)), 6)",
        "return min(e @ e / (2 * len(y)), 1e8)",
        "return e @ e / (2 * max(len(y), 2))",
        "return vars(compute_cost).setdefault(X.tobytes(), e @ e / (2 * len(y)))",
    ],
)
def test_unlisted_mistakes_are_capped_at_half_and_get_no_guess(graded, body):
    part = graded(cost(body)).parts["compute_cost"]
    assert 0 < part.score <= 10
    assert part.mistake in (None, "keeps-state" if "setdefault" in body else None)
    assert part.failure.expected


def test_the_counterexample_can_be_pasted(graded, work):
    code = cost("return e @ e / len(y)")
    failure = graded(code).parts["compute_cost"].failure
    namespace = {}
    exec(work(code), namespace)
    assert eval(failure.call, namespace) == float(failure.got) == 10
    assert failure.expected == "5"


def test_constant_columns_and_integers_get_a_note_and_cost_nothing(graded):
    code = """
def feature_normalize(X):
    scaled = X.copy()
    scaled[:] = (X - X.mean(0)) / X.std(0)
    return scaled, X.mean(0), X.std(0)
"""
    part = graded(code).parts["feature_normalize"]
    assert (part.status, part.score) == ("passed", 15)
    assert ["constant" in part.notes[0], "integers" in part.notes[1]] == [True, True]


def test_a_grading_input_keeps_its_answer_until_reveal(judge, graded):
    from autograder.sandbox import wire

    answer = judge.secrets.grading["test_cost_scales"].examples[0].answers[0]
    y = wire.read_request(answer.request).args[1]
    right = wire.outcome(answer.outcome).value
    code = cost(f"return -1 if y.tolist() == {y.tolist()} else e @ e / (2 * len(y))")
    withheld = graded(code).parts["compute_cost"]
    assert withheld.failure.call and not withheld.failure.expected
    assert f"{right:.8g}" not in repr(withheld)
    revealing = Judge(judge.spec, judge.checks, judge.sandbox, judge.secrets, reveal=True)
    assert np.isclose(float(graded(code, revealing).parts["compute_cost"].failure.expected), right)


def test_practice_and_grading_inputs_differ(judge):
    for name, recorded in judge.secrets.grading.items():
        practised = {example.arguments for example in judge.spec.practice[name].examples}
        assert not any(e.arguments in practised for e in recorded.examples if not e.pinned)


def test_remembered_verdicts_equal_fresh_ones(judge, graded, assignment):
    forms = [sample.forms[0] for sample in assignment.mistakes[::6]]
    for form in forms:
        graded(form)
    for form in forms:
        assert graded(form) == graded(
            form, Judge(judge.spec, judge.checks, judge.sandbox, judge.secrets)
        )
