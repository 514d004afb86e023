import inputs as i
import numpy as np
from hypothesis import example, given

from autograder.checks import check, expect, expect_unchanged

X3 = np.array([[1.0, 10], [2, 70], [6, 40]])


def expect_scaled(student, reference, tables):
    for X in tables:
        want = reference.scale_by_range(X).X_scaled
        expect(student.scale_by_range(X).X_scaled, want, "X_scaled")


@check("scale_by_range", points=2, examples=2)
@given(tables=i.each(i.features, i.SMALL))
@example(tables=[X3])
def test_scale_small(student, reference, tables):
    """X_scaled is right on small data sets."""
    expect_scaled(student, reference, tables)


@check("scale_by_range", points=2, examples=1)
@given(shapes=i.each(i.features, i.SHAPES), scales=i.each(i.scaled_features, i.SCALES))
def test_scale_shapes(student, reference, shapes, scales):
    """X_scaled is right for any shape, and for very small and very large values."""
    expect_scaled(student, reference, shapes + scales)


@check("scale_by_range", points=2, examples=1)
@given(shapes=i.each(i.features, i.SHAPES), scales=i.each(i.scaled_features, i.SCALES))
@example(shapes=[X3], scales=[])
def test_scale_statistics(student, reference, shapes, scales):
    """mu and span are each column's mean and range."""
    for X in shapes + scales:
        _, mu, span = reference.scale_by_range(X)
        expect(student.scale_by_range(X).mu, mu, "mu", scale=span.max())
        expect(student.scale_by_range(X).span, span, "span")


@check("scale_by_range", points=1, examples=1, edge=True)
@given(tables=i.each(i.features, i.SMALL[:2]))
def test_scale_leaves_arguments(student, tables):
    """The argument is left unchanged."""
    for X in tables:
        expect_unchanged(student.scale_by_range, X)


def model(rng, *spreads):
    """(x, theta, mu, span). x may lie far outside the training data."""
    count = len(spreads)
    mu = i.digits(rng.uniform(1, 3, count) * spreads, 2)
    span = i.digits(rng.uniform(2, 5, count) * spreads, 2)
    x = i.digits(mu + span * rng.uniform(0.2, 2, count) * rng.choice([-1, 1], count), 3)
    return x, i.digits(rng.uniform(1, 9, count + 1) * rng.choice([-1, 1], count + 1), 2), mu, span


SMALL_MODELS = [(1,), (1, 1), (2, 1, 3)]


def expect_predictions(student, reference, models):
    for arguments in models:
        want = reference.predict(*arguments)
        expect(student.predict(*arguments), want, "The prediction", scale=100)


@check("predict", points=1)
def test_predict_worked_example(student):
    """An average house costs θ₀, and one that is half a span larger costs θ₁ / 2 more."""
    theta, mu, span = np.array([300.0, 400, 50]), np.array([2000.0, 3]), np.array([3000.0, 4])
    expect(student.predict(np.array([2000.0, 3]), theta, mu, span), 300, "The prediction")
    expect(student.predict(np.array([3500.0, 3]), theta, mu, span), 500, "The prediction")


@check("predict", points=3, examples=2)
@given(models=i.each(model, SMALL_MODELS))
def test_predict_small(student, reference, models):
    """The prediction is right for one feature or a few."""
    expect_predictions(student, reference, models)


@check("predict", points=3, examples=1)
@given(models=i.each(model, [*i.SCALES, (1,) * 9]))
def test_predict_scales(student, reference, models):
    """The prediction is right for many features, and for very small and very large ones."""
    expect_predictions(student, reference, models)


@check("predict", points=1, examples=1, edge=True)
@given(models=i.each(model, SMALL_MODELS))
def test_predict_leaves_arguments(student, models):
    """The arguments are left unchanged."""
    for arguments in models:
        expect_unchanged(student.predict, *arguments)
