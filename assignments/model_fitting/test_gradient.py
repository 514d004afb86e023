import inputs as i
import numpy as np
from hypothesis import given

from autograder.checks import check, expect, expect_unchanged


def expect_gradients(student, reference, problems):
    for X, y, theta in problems:
        scale = abs(X).max() * (abs(X) @ abs(theta) + abs(y)).max()
        want = reference.compute_gradient(X, y, theta)
        expect(student.compute_gradient(X, y, theta), want, "The gradient", scale=scale)


@check("compute_gradient", points=1)
def test_gradient_worked_example(student):
    """With errors of 1, 2 and 6 at x = 1, 2 and 3, the slopes are 3 and 23/3."""
    X, y = np.array([[1.0, 1], [1, 2], [1, 3]]), np.array([2.0, 3, 1])
    expect(student.compute_gradient(X, y, np.array([1.0, 2])), [3, 23 / 3], "The gradient")


@check("compute_gradient", points=2, examples=2)
@given(problems=i.each(i.problem, i.SMALL))
def test_gradient_small(student, reference, problems):
    """The gradient is right on small data sets."""
    expect_gradients(student, reference, problems)


@check("compute_gradient", points=2, examples=1)
@given(problems=i.each(i.problem, i.ONE_ROW + i.SHAPES))
def test_gradient_shapes(student, reference, problems):
    """The gradient is right for any number of rows and features."""
    expect_gradients(student, reference, problems)


@check("compute_gradient", points=1, examples=1)
@given(problems=i.each(i.scaled_problem, i.SCALES))
def test_gradient_scales(student, reference, problems):
    """The gradient is right for very small and very large values."""
    expect_gradients(student, reference, problems)


@check("compute_gradient", points=2, examples=1, edge=True)
@given(problems=i.each(i.problem, i.SMALL[:2]))
def test_gradient_leaves_arguments(student, problems):
    """The arguments are left unchanged."""
    for problem in problems:
        expect_unchanged(student.compute_gradient, *problem)
