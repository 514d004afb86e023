"""Laws that spell out a formula, and so stay with the staff."""

import numpy as np
import problems as p
from hypothesis import given

from autograder.checks import OneOf, check, expect


@check("compute_cost", points=2, examples=1)
@given(problems=p.problems(p.SMALL, p.MANY_ROWS))
def test_cost_of_constant_error(student, problems):
    """Missing every target by the same amount costs the same on any data."""
    for X, _, theta in problems:
        for error in (3.0, -0.5):
            y = X @ theta - error
            scale = p.size_of(X, y, theta) ** 2
            expect(student.compute_cost(X, y, theta), error**2 / 2, "The cost", scale=scale)


@check("gradient_descent", points=1, examples=1)
@given(descents=p.descents(p.THREE_COLUMNS, p.HOUSES, steps=(1, 1), pace=(0.1, 0.5)))
def test_small_step_lowers_cost(student, descents):
    """A small step lowers the cost."""
    for X, y, start, alpha, steps in descents:
        theta = student.gradient_descent(X, y, start, alpha, steps).theta
        assert np.sum((X @ theta - y) ** 2) < np.sum((X @ start - y) ** 2), "The cost did not fall."


@check("gradient_descent", points=1, examples=1)
@given(descents=p.descents(p.THREE_COLUMNS, p.SEVERAL_FEATURES))
def test_optimum_is_fixed_point(student, descents):
    """Descent that starts at the optimum stays there."""
    for X, y, _, alpha, steps in descents:
        best = np.linalg.lstsq(X, y)[0]
        expect(student.gradient_descent(X, y, best, alpha, steps).theta, best, "theta")


@check("feature_normalize", points=1, examples=1)
@given(problems=p.problems(p.SEVERAL_FEATURES, p.PRICES))
def test_normalized_columns_are_standard(student, problems):
    """Each column of X_norm has mean 0 and standard deviation 1."""
    for X, _, _ in problems:
        X_norm = student.feature_normalize(X[:, 1:]).X_norm
        ones = np.ones(X.shape[1] - 1)
        expect(X_norm.mean(axis=0), 0 * ones, "A column's mean", atol=1e-4)
        spreads = OneOf(ones, ones * (1 - 1 / len(X)) ** 0.5)
        expect(X_norm.std(axis=0), spreads, "A column's standard deviation", rtol=1e-4)


@check("normal_eqn", points=2, examples=1)
@given(problems=p.problems(p.ONE_FEATURE, p.SEVERAL_FEATURES, p.MANY_ROWS))
def test_residuals_are_orthogonal(student, problems):
    """What the fit leaves over is orthogonal to every column of X."""
    for X, y, _ in problems:
        theta = student.normal_eqn(X, y)
        expect(X.T @ (X @ theta), X.T @ y, "The fit's product with each column")
