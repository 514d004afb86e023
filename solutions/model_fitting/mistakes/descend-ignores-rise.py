"""It carries on when the cost rises.

A rise is a negative fall, which is less than the tolerance. Taking the absolute value hides that.
"""


def descend(X, y, theta, alpha, tolerance, max_iters):
    costs = [compute_cost(X, y, theta)]
    for _ in range(max_iters):
        theta = theta - alpha * compute_gradient(X, y, theta)
        costs.append(compute_cost(X, y, theta))
        if abs(costs[-2] - costs[-1]) < tolerance:
            break
    return theta, costs
