"""The costs in cost_history are twice too large.

theta is right, but the history holds the plain mean squared error. You already have a function
for the cost.
"""


def gradient_descent(X, y, theta, alpha, num_iters):
    costs = [compute_cost(X, y, theta)]
    for _ in range(num_iters):
        theta = theta - alpha * X.T @ (X @ theta - y) / len(y)
        costs.append(compute_cost(X, y, theta))
    return theta, [2 * cost for cost in costs[KEPT]]


KEPT = slice(1, None)


# %%
KEPT = slice(None, -1)
