import numpy as np
import problems as p
from hypothesis import given

from autograder.checks import check, expect, expect_unchanged


def expect_optima(student, reference, problems):
    for X, y, _ in problems:
        expect(student.normal_eqn(X, y), reference.normal_eqn(X, y), "theta", scale=abs(y).max())


@check("normal_eqn", points=1)
def test_normal_worked_example(student):
    """The best line through (1, 2), (2, 3) and (3, 7) has intercept -1 and slope 2.5."""
    X = np.array([[1.0, 1], [1, 2], [1, 3]])
    expect(student.normal_eqn(X, np.array([2.0, 3, 7])), [-1.0, 2.5], "theta")


@check("normal_eqn", points=3, examples=2)
@given(problems=p.problems(p.SMALL, p.SMALL, p.SMALL))
def test_normal_small(student, reference, problems):
    """theta is right on small data sets."""
    expect_optima(student, reference, problems)


@check("normal_eqn", points=2, examples=1)
@given(problems=p.problems(*p.SHAPES, p.OVER_A_THOUSAND_ROWS))
def test_normal_shapes(student, reference, problems):
    """theta is right for any number of rows and features."""
    expect_optima(student, reference, problems)


@check("normal_eqn", points=2, examples=2)
@given(problems=p.problems(*p.SCALES))
def test_normal_scales(student, reference, problems):
    """theta is right for very small and very large values."""
    expect_optima(student, reference, problems)


@check("normal_eqn", points=1, examples=1)
@given(problems=p.problems(p.SMALL, p.SEVERAL_FEATURES))
def test_normal_exact_fit(student, problems):
    """Where some theta fits the data exactly, that theta is found."""
    for X, _, theta in problems:
        expect(student.normal_eqn(X, X @ theta), theta, "theta")


@check("normal_eqn", points=1, examples=1)
@given(problems=p.problems(p.THREE_COLUMNS))
def test_normal_row_order(student, problems):
    """Reversing the rows leaves theta as it was, and doubling y doubles it."""
    for X, y, _ in problems:
        theta = student.normal_eqn(X, y)
        expect(student.normal_eqn(X[::-1], y[::-1]), theta, "theta")
        expect(student.normal_eqn(X, 2 * y), 2 * theta, "theta")


@check("normal_eqn", points=1, examples=1, edge=True)
@given(problems=p.problems(p.SMALL, p.SEVERAL_FEATURES))
def test_normal_leaves_arguments(student, problems):
    """The arguments are left unchanged."""
    for X, y, _ in problems:
        expect_unchanged(student.normal_eqn, X, y)


@check("normal_eqn", points=2, examples=1, edge=True, mistake="normal-singular")
@given(y=p.generators.map(lambda rng: rng.permutation(np.arange(1.0, 30))[:4]))
def test_normal_singular(student, reference, y):
    """Where a feature repeats another, theta still fits as well as any can."""
    for X in p.SINGULAR:
        best = X @ reference.normal_eqn(X, y)
        theta = student.normal_eqn(X, y)
        expect(len(theta), X.shape[1], "The length of theta")
        expect(X @ theta, best, "The fit X @ theta")
