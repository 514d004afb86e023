"""cost_history starts with a stray zero.

theta is right, but the first entry is no cost at all. Look at how the history starts out, and at
the first index that you write to.
"""


def gradient_descent(X, y, theta, alpha, num_iters):
    costs = [compute_cost(X, y, theta)]
    for _ in range(num_iters):
        theta = theta - alpha * X.T @ (X @ theta - y) / len(y)
        costs.append(compute_cost(X, y, theta))
    return theta, [0.0, *costs[KEPT]]


KEPT = slice(1, None)


# %%
KEPT = slice(None, -1)


# %%
KEPT = slice(1, -1)


# %%
KEPT = slice(2, None)
