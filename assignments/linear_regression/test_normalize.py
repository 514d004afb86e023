import numpy as np
import problems as p
from hypothesis import example, given

from autograder.checks import OneOf, check, expect, expect_unchanged, note

X3_WITH_ONES = np.array([[1.0, 1, 10], [1, 3, 40], [1, 5, 70]])
X3 = X3_WITH_ONES[:, 1:]
WORKED = [(X3_WITH_ONES, None, None)]
# Of a standard deviation. Scaled data is often kept in single precision, or to six decimals.
CLOSE = 1e-5

small = p.problems(p.SMALL, p.SMALL, p.SMALL)
shapes = p.problems(*p.SHAPES, p.OVER_A_THOUSAND_ROWS)
scales = p.problems(p.TENTHS, p.HOUSES, p.PRICES)


def features_of(problems):
    return [X[:, 1:] for X, _, _ in problems]


def stretch(X):
    """The standard deviation with ddof=1 is this much larger than with ddof=0. Both are right."""
    return (len(X) / (len(X) - 1)) ** 0.5


def expect_normalized(student, reference, problems, rtol=CLOSE):
    for X in features_of(problems):
        want = reference.feature_normalize(X).X_norm
        got = student.feature_normalize(X).X_norm
        expect(got, OneOf(want, want / stretch(X)), "X_norm", rtol=rtol, atol=CLOSE)


def expect_statistics(student, reference, problems):
    for X in features_of(problems):
        _, mu, sigma = reference.feature_normalize(X)
        result = student.feature_normalize(X)
        expect(result.mu, mu, "mu", rtol=CLOSE, atol=CLOSE * sigma.min())
        expect(result.sigma, OneOf(sigma, sigma * stretch(X)), "sigma", rtol=CLOSE)


@check("feature_normalize", points=1)
def test_normalize_worked_example(student):
    """Two evenly spaced columns come out alike, whatever their units."""
    want = np.array([[-1.0, -1], [0, 0], [1, 1]])
    got = student.feature_normalize(X3).X_norm
    expect(got, OneOf(want * stretch(X3), want), "X_norm", atol=CLOSE)


@check("feature_normalize", points=2, examples=2)
@given(problems=small)
def test_normalize_small(student, reference, problems):
    """X_norm is right on small data sets."""
    expect_normalized(student, reference, problems)


@check("feature_normalize", points=2, examples=1)
@given(problems=shapes)
def test_normalize_shapes(student, reference, problems):
    """X_norm is right for any number of rows and features."""
    expect_normalized(student, reference, problems)


@check("feature_normalize", points=2, examples=2)
@given(problems=scales)
def test_normalize_scales(student, reference, problems):
    """X_norm is right for very small and very large values."""
    expect_normalized(student, reference, problems)


@check("feature_normalize", points=2, examples=1)
@given(problems=shapes)
@example(problems=WORKED)
def test_normalize_statistics(student, reference, problems):
    """mu and sigma are each column's mean and standard deviation."""
    expect_statistics(student, reference, problems)


@check("feature_normalize", points=2, examples=2)
@given(problems=scales)
@example(problems=WORKED)
def test_normalize_can_be_undone(student, problems):
    """mu and sigma turn X_norm back into X."""
    for X in features_of(problems):
        X_norm, mu, sigma = student.feature_normalize(X)
        restored = X_norm * sigma + mu
        for got, want in zip(restored.T, X.T, strict=True):
            near = CLOSE * want.std()
            expect(got, want, "A column restored from X_norm, mu and sigma", rtol=CLOSE, atol=near)


@check("feature_normalize", points=1)
def test_normalize_indicator(student, reference):
    """A column of zeros and ones, of tiny values, or with an outlier is scaled like any other."""
    X = np.array([[1, row < 12, row if row < 19 else 1000, row - 9.5] for row in range(20)])
    expect_normalized(student, reference, [(X, None, None)])
    # Looser, so that a small guard against dividing by zero does no harm.
    expect_normalized(student, reference, [(X3_WITH_ONES * [1, 1e-2, 1e-5], None, None)], 1e-3)


@check("feature_normalize", points=2, examples=1, edge=True)
@given(problems=p.problems(p.SMALL, p.SEVERAL_FEATURES))
def test_normalize_leaves_arguments(student, problems):
    """The argument is left unchanged."""
    for X in features_of(problems):
        expect_unchanged(student.feature_normalize, X)


@note("feature_normalize")
def test_normalize_constant_column(student):
    """Tip: a constant column has sigma 0, which gives NaN. Add the ones after scaling."""
    assert np.isfinite(student.feature_normalize(X3_WITH_ONES).X_norm).all()


@note("feature_normalize")
def test_normalize_integers(student):
    """Tip: it goes wrong if X is an array of integers. Convert it to floats first."""
    X = np.array([[1, 10], [2, 40], [6, 90]])
    expect(student.feature_normalize(X).X_norm, student.feature_normalize(X * 1.0).X_norm)
