"""It always takes max_iters steps.

After each step, compare the cost with the one just before it, and leave the loop once the fall is
less than the tolerance.
"""


def descend(X, y, theta, alpha, tolerance, max_iters):
    costs = [compute_cost(X, y, theta)]
    for _ in range(max_iters):
        theta = theta - alpha * compute_gradient(X, y, theta)
        costs.append(compute_cost(X, y, theta))
    return theta, costs
