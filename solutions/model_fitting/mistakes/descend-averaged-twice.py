"""The steps are m times too small.
The gradient is already an average over the examples. Do not divide it by m again.
"""


def descend(X, y, theta, alpha, tolerance, max_iters):
    costs = [compute_cost(X, y, theta)]
    for _ in range(max_iters):
        theta = theta - alpha / len(y) * compute_gradient(X, y, theta)
        costs.append(compute_cost(X, y, theta))
        if costs[-2] - costs[-1] < tolerance:
            break
    return theta, costs
