"""The last step is thrown away.

It stops at the right moment, but returns theta from before that step. Keep the step, and then stop.
"""


def descend(X, y, theta, alpha, tolerance, max_iters):
    costs = [compute_cost(X, y, theta)]
    for _ in range(max_iters):
        moved = theta - alpha * compute_gradient(X, y, theta)
        costs.append(compute_cost(X, y, moved))
        if costs[-2] - costs[-1] < tolerance:
            break
        theta = moved
    return theta, costs
