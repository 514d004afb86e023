"""The tolerance is taken as a share of the cost.

Compare the fall itself with the tolerance, without dividing by the cost.
"""


def descend(X, y, theta, alpha, tolerance, max_iters):
    costs = [compute_cost(X, y, theta)]
    for _ in range(max_iters):
        theta = theta - alpha * compute_gradient(X, y, theta)
        costs.append(compute_cost(X, y, theta))
        if (costs[-2] - costs[-1]) / costs[-2] < tolerance:
            break
    return theta, costs
