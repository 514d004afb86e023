"""It steps uphill.
The gradient points the way in which the cost rises, so subtract it.
"""


def descend(X, y, theta, alpha, tolerance, max_iters):
    costs = [compute_cost(X, y, theta)]
    for _ in range(max_iters):
        theta = theta + alpha * compute_gradient(X, y, theta)
        costs.append(compute_cost(X, y, theta))
        if costs[-2] - costs[-1] < tolerance:
            break
    return theta, costs
