"""No def at all: lambdas, a partial and a fold."""

# ruff: noqa: E731

from functools import partial, reduce

import numpy as np

compute_cost = lambda X, y, theta: ((X @ theta - y) ** 2).mean() / 2

step = lambda X, y, theta, alpha: theta - alpha * (X @ theta - y) @ X / len(y)

record = lambda X, y, theta, costs: (theta, [*costs, compute_cost(X, y, theta)])

gradient_descent = lambda X, y, theta, alpha, num_iters: reduce(
    lambda state, _: record(X, y, step(X, y, state[0], alpha), state[1]),
    range(num_iters),
    (theta, []),
)

standardize = lambda X, ddof: ((X - (mu := X.mean(0))) / (sigma := X.std(0, ddof=ddof)), mu, sigma)

feature_normalize = partial(standardize, ddof=0)

normal_eqn = lambda X, y: np.linalg.pinv(X) @ y
