"""The learning rate is a fixed number.

The steps do not depend on alpha. Use the one that is passed in.
"""


def gradient_descent(X, y, theta, alpha, num_iters):
    history = []
    for _ in range(num_iters):
        theta = theta - RATE * X.T @ (X @ theta - y) / len(y)
        history.append(compute_cost(X, y, theta))
    return theta, history


RATE = 0.01


# %%
RATE = 0.1
