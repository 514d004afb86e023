"""cost_history holds only the last cost.

theta is right. Each step's cost should be kept, and not replace the one before.
"""


def gradient_descent(X, y, theta, alpha, num_iters):
    costs = [compute_cost(X, y, theta)]
    for _ in range(num_iters):
        theta = theta - alpha * X.T @ (X @ theta - y) / len(y)
        costs.append(compute_cost(X, y, theta))
    return theta, costs[-1]


# %%
def gradient_descent(X, y, theta, alpha, num_iters):
    costs = [compute_cost(X, y, theta)]
    for _ in range(num_iters):
        theta = theta - alpha * X.T @ (X @ theta - y) / len(y)
        costs.append(compute_cost(X, y, theta))
    return theta, costs[:-1][-1:]
