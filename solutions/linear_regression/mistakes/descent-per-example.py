"""theta is updated after each example.

That is stochastic descent. Batch descent goes through all the examples, and then takes one step.
"""


def gradient_descent(X, y, theta, alpha, num_iters):
    history = []
    for _ in range(num_iters):
        for row, target in zip(X, y, strict=True):
            theta = theta - alpha * (row @ theta - target) * row / len(y)
        history.append(compute_cost(X, y, theta))
    return theta, history


# %%
def gradient_descent(X, y, theta, alpha, num_iters):
    history = []
    for _ in range(num_iters):
        for row, target in zip(X, y, strict=True):
            theta = theta - alpha * (row @ theta - target) * row
        history.append(compute_cost(X, y, theta))
    return theta, history
