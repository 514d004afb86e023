import cases
import numpy as np
from hypothesis import example, given
from hypothesis import strategies as st

from autograder.checks import check, expect

# A model that is fitted to these changes its answer a little above 0.
STEP = cases.with_margins([-1, -0.5, 0, 1, 1.5, 2], y=[0, 0, 0, 1, 1, 1])[:2]


def fitted(solution, X, y, alpha=0.5, num_iters=6):
    model = solution.LogisticClassifier(alpha, num_iters)
    model.fit(X, y)
    return model


@check("LogisticClassifier", points=8, examples=2)
@given(problem=cases.problems, alpha=st.sampled_from([0.3, 0.8]), num_iters=st.integers(2, 6))
@example(problem=cases.fixed_problem(5, 3), alpha=0.5, num_iters=3)
@example(problem=cases.fixed_problem(5, 3), alpha=0.001, num_iters=12)
def test_probabilities(student, reference, problem, alpha, num_iters):
    """After fit, predict_proba gives the probabilities that descent from zeros leads to."""
    X, y, _ = problem
    got, want = (fitted(each, X, y, alpha, num_iters) for each in (student, reference))
    new = X[:3] * [1, *[-2] * (X.shape[1] - 1)]
    expect(got.predict_proba(new), want.predict_proba(new), "The probability")


@check("LogisticClassifier", points=4)
def test_predictions(student, reference):
    """predict gives 1 where the probability is above 0.5, and 0 where it is below."""
    got, want = (fitted(each, *STEP) for each in (student, reference))
    new = cases.with_margins([-2, 0.01, 0.1, 0.2, 0.3, 0.5, 3], y=[])[0]
    expect(got.predict(new), want.predict(new), "The prediction")


@check("LogisticClassifier", points=3)
def test_each_fit_is_its_own(student, reference):
    """What a model has learnt depends only on its own last fit."""
    X, y = STEP
    model = fitted(student, X, 1 - y)
    model.fit(X, y)
    fitted(student, X, np.ones(6), alpha=0.1, num_iters=2)
    expect(model.predict_proba(X), fitted(reference, X, y).predict_proba(X), "The probability")


@check("LogisticClassifier", points=1, edge=True, mistake="fit-returns-no-model")
def test_fit_returns_the_model(student):
    """fit returns the model itself."""
    model = student.LogisticClassifier(0.5, 1)
    assert model.fit(*STEP) == model, "fit should return self."
