"""The cost history comes where theta should.

Return theta first, and the history second.
"""


def gradient_descent(X, y, theta, alpha, num_iters):
    costs = [compute_cost(X, y, theta)]
    for _ in range(num_iters):
        theta = theta - alpha * X.T @ (X @ theta - y) / len(y)
        costs.append(compute_cost(X, y, theta))
    return costs[KEPT], theta


KEPT = slice(1, None)


# %%
KEPT = slice(None, -1)


# %%
KEPT = slice(None)
