"""The public laws, on more rows and more features."""

import cases
from hypothesis import given

from autograder.checks import check, expect


@check("logistic_cost", points=4, examples=2)
@given(problem=cases.large_problems)
def test_cost_of_many(student, reference, problem):
    """The cost is right for many rows and features."""
    want = reference.logistic_cost(*problem)
    expect(student.logistic_cost(*problem), want, "The cost", rtol=cases.GUARDED)


@check("logistic_gradient", points=3, examples=2)
@given(problem=cases.large_problems)
def test_gradient_of_many(student, reference, problem):
    """The gradient is right for many rows and features."""
    want = reference.logistic_gradient(*problem)
    expect(student.logistic_gradient(*problem), want, "The gradient", atol=cases.SLOPE_ERROR)


@check("LogisticClassifier", points=4, examples=1)
@given(problem=cases.large_problems)
def test_classifier_of_many(student, reference, problem):
    """The classifier is right for many rows and features."""
    X, y, _ = problem
    got, want = (each.LogisticClassifier(0.7, 10) for each in (student, reference))
    got.fit(X, y)
    want.fit(X, y)
    expect(got.predict_proba(X), want.predict_proba(X), "The probability")
    clear = X[abs(want.predict_proba(X) - 0.5) > 1e-6]
    expect(got.predict(clear), want.predict(clear), "The prediction")
