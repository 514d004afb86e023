"""Right answers that differ from the reference's."""


def descend(X, y, theta, alpha, tolerance, max_iters):
    costs = [compute_cost(X, y, theta)]
    for _ in range(max_iters):
        theta = theta - alpha * X.T @ (X @ theta - y) / len(y)
        costs.append(compute_cost(X, y, theta))
        if costs[-2] - costs[-1] < tolerance:
            break
    return theta, costs[KEPT]


KEPT = slice(1, None)

# %% The cost before each step
KEPT = slice(-1)
