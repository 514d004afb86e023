"""The first step is never tested.

The first step may already be the last. Compare its cost with the cost at the start.
"""


def descend(X, y, theta, alpha, tolerance, max_iters):
    costs = [compute_cost(X, y, theta)]
    for _ in range(max_iters):
        theta = theta - alpha * compute_gradient(X, y, theta)
        costs.append(compute_cost(X, y, theta))
        if len(costs) > 2 and costs[-2] - costs[-1] < tolerance:
            break
    return theta, costs
