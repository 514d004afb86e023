import inputs as i
import numpy as np
from hypothesis import given

from autograder.checks import check, expect

# Rounding may move the last step by one, and that step is tiny.
CLOSE = 1e-4


def predictions(solution, file, examples):
    features, y = solution.load_data(file)
    scaled, mu, span = solution.scale_by_range(features)
    X = solution.add_intercept(scaled)
    theta = solution.descend(X, y, np.zeros(X.shape[1]), 1.0, 1e-10 * y.var(), 400).theta
    return [solution.predict(x, theta, mu, span) for x in examples]


@check("predictions", points=2, examples=1)
@given(task=i.generators.map(i.children))
def test_predicts_heights(student, reference, task):
    """From a file of children, it predicts the height at three and a half, and at seven."""
    want = predictions(reference, *task)
    expect(predictions(student, *task), want, "A predicted height", rtol=CLOSE)


@check("predictions", points=2, examples=1)
@given(task=i.generators.map(i.houses))
def test_predicts_price(student, reference, task):
    """From a file of sales, it predicts the price of 1,650 square feet with three bedrooms."""
    want = predictions(reference, *task)
    expect(predictions(student, *task), want, "The predicted price", rtol=CLOSE)
