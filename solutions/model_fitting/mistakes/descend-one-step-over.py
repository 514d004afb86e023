"""It takes one step more than max_iters allows.

When the cost keeps falling, there should be exactly max_iters steps. Check where your count ends.
"""


def descend(X, y, theta, alpha, tolerance, max_iters):
    costs = [compute_cost(X, y, theta)]
    for _ in range(max_iters + 1):
        theta = theta - alpha * compute_gradient(X, y, theta)
        costs.append(compute_cost(X, y, theta))
        if costs[-2] - costs[-1] < tolerance:
            break
    return theta, costs
