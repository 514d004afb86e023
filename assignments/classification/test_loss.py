import cases
import numpy as np
from hypothesis import example, given

from autograder.checks import check, expect, expect_unchanged


@check("logistic_cost", points=7, examples=4)
@given(problem=cases.problems)
@example(problem=cases.fixed_problem(5, 3))
@example(problem=cases.fixed_problem(3, 3))
@example(problem=cases.fixed_problem(1, 1))
@example(problem=cases.with_margins([5, -5], y=[0, 1]))
def test_cost(student, reference, problem):
    """The cost is the mean log loss."""
    want = reference.logistic_cost(*problem)
    expect(student.logistic_cost(*problem), want, "The cost", rtol=cases.GUARDED)


@check("logistic_cost", points=1, mistake="cost-cut-off")
def test_sure_and_wrong(student):
    """An answer that is sure and wrong costs about as much as its margin."""
    cost = student.logistic_cost(*cases.with_margins([14, -14], y=[0, 1]))
    # Here, adding 1e-7 to h takes 0.11 off the cost.
    expect(cost, 14.0, "The cost", atol=0.12)


@check("logistic_cost", points=2, edge=True, mistake="cost-not-finite")
def test_cost_is_finite(student):
    """The cost stays finite when the model is very sure, rightly or wrongly."""
    for margin in (40, -40, 1000, -1000):
        cost = student.logistic_cost(*cases.with_margins([margin, margin], y=[0, 1]))
        assert np.isfinite(cost), "The cost should be a finite number."


@check("logistic_cost", points=1, edge=True)
def test_cost_leaves_arguments(student):
    """The arguments are left unchanged."""
    expect_unchanged(student.logistic_cost, *cases.fixed_problem(5, 3))


@check("logistic_gradient", points=6, examples=4)
@given(problem=cases.problems)
@example(problem=cases.fixed_problem(5, 3))
@example(problem=cases.fixed_problem(3, 3))
@example(problem=cases.fixed_problem(1, 1))
def test_gradient(student, reference, problem):
    """The gradient holds the cost's slope along each parameter."""
    want = reference.logistic_gradient(*problem)
    expect(student.logistic_gradient(*problem), want, "The gradient", atol=cases.SLOPE_ERROR)


@check("logistic_gradient", points=1, edge=True)
def test_gradient_leaves_arguments(student):
    """The arguments are left unchanged."""
    expect_unchanged(student.logistic_gradient, *cases.fixed_problem(5, 3))
