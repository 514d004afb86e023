import numpy as np
import problems as p
from hypothesis import given

from autograder.checks import check, expect

# Descent only approaches the optimum.
CLOSE = 1e-4


def house_table(features):
    """X, for the two features of a house."""
    X = features[:, [0, 0, 1]]
    X[:, 0] = 1
    return X


@check("agreement", points=5, examples=2)
@given(problem=p.generators.map(p.make_round_problem))
def test_descent_reaches_normal_equation(student, reference, problem):
    """Gradient descent converges to the theta that the normal equation gives."""
    X, y, start = problem
    best = reference.normal_eqn(X, y)
    solved = student.normal_eqn(X, y)
    expect(solved, best, "theta")
    expect(student.gradient_descent(X, y, start, 0.8, 25).theta, solved, "theta", rtol=CLOSE)


@check("agreement", points=5, examples=1)
@given(houses=p.generators.map(p.make_houses))
def test_both_predict_house_prices(student, reference, houses):
    """Descent on normalised features predicts the house prices that the normal equation does."""
    features, prices = houses
    X = house_table(features)
    best = X @ reference.normal_eqn(X, prices)
    solved = X @ student.normal_eqn(X, prices)
    expect(solved, best, "A predicted price")
    scaled = house_table(student.feature_normalize(features).X_norm)
    theta = student.gradient_descent(scaled, prices, np.zeros(3), 0.9, 35).theta
    expect(scaled @ theta, solved, "A predicted price", rtol=CLOSE)
