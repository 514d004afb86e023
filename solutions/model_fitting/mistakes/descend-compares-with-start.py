"""It compares each cost with the cost at the start.
The fall that matters is that of the latest step. Update the cost that you compare with after each
step.
"""


def descend(X, y, theta, alpha, tolerance, max_iters):
    costs = [compute_cost(X, y, theta)]
    for _ in range(max_iters):
        theta = theta - alpha * compute_gradient(X, y, theta)
        costs.append(compute_cost(X, y, theta))
        if costs[0] - costs[-1] < tolerance:
            break
    return theta, costs
