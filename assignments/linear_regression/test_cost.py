import numpy as np
import problems as p
from hypothesis import given

from autograder.checks import check, expect, expect_unchanged


def expect_costs(student, reference, problems):
    for X, y, theta in problems:
        want = reference.compute_cost(X, y, theta)
        expect(
            student.compute_cost(X, y, theta), want, "The cost", scale=p.size_of(X, y, theta) ** 2
        )


@check("compute_cost", points=2)
def test_cost_worked_example(student):
    """On three rows whose errors are 1, 2 and 5, the cost is 5."""
    X = np.array([[1.0, 1], [1, 2], [1, 3]])
    expect(student.compute_cost(X, np.array([2.0, 3, 2]), np.array([1.0, 2])), 5.0, "The cost")


@check("compute_cost", points=4, examples=2)
@given(problems=p.problems(p.SMALL, p.SMALL, p.SMALL))
def test_cost_small(student, reference, problems):
    """The cost is right on small data sets."""
    expect_costs(student, reference, problems)


@check("compute_cost", points=4, examples=1)
@given(problems=p.problems(p.ONE_ROW, p.MORE_FEATURES_THAN_ROWS, *p.SHAPES, p.OVER_A_THOUSAND_ROWS))
def test_cost_shapes(student, reference, problems):
    """The cost is right for any number of rows and features."""
    expect_costs(student, reference, problems)


@check("compute_cost", points=3, examples=2)
@given(problems=p.problems(*p.SCALES, p.PRICES))
def test_cost_scales(student, reference, problems):
    """The cost is right for very small and very large values."""
    expect_costs(student, reference, problems)


@check("compute_cost", points=1, examples=1)
@given(problems=p.problems(p.SMALL, p.HOUSES))
def test_cost_perfect_fit(student, problems):
    """A perfect fit costs nothing."""
    for X, _, theta in problems:
        y = X @ theta
        expect(
            student.compute_cost(X, y, theta), 0.0, "The cost", scale=p.size_of(X, y, theta) ** 2
        )


@check("compute_cost", points=1, examples=1)
@given(problems=p.problems(p.SMALL, p.SEVERAL_FEATURES))
def test_cost_row_order(student, problems):
    """Reversing the rows leaves the cost as it was."""
    for X, y, theta in problems:
        before = student.compute_cost(X, y, theta)
        expect(student.compute_cost(X[::-1], y[::-1], theta), before, "The cost")


@check("compute_cost", points=1, examples=1)
@given(problems=p.problems(p.SMALL))
def test_cost_second_call(student, reference, problems):
    """The cost follows a change in any one argument, down to all zeros."""
    for X, y, theta in problems:
        changed = [(X, y + 1, theta), (X, y, 0 * theta), (X, 0 * y, theta), (X[::-1], y, theta)]
        expect_costs(student, reference, [(X, y, theta), *changed])


@check("compute_cost", points=2, examples=1, edge=True)
@given(problems=p.problems(p.SMALL, p.SEVERAL_FEATURES))
def test_cost_leaves_arguments(student, problems):
    """The arguments are left unchanged."""
    for problem in problems:
        expect_unchanged(student.compute_cost, *problem)
