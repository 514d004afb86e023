"""The history ends in entries for steps that were never taken.

If you make room for max_iters costs beforehand, cut off the unused part before you return.
"""


def descend(X, y, theta, alpha, tolerance, max_iters):
    costs = [compute_cost(X, y, theta)]
    for _ in range(max_iters):
        theta = theta - alpha * compute_gradient(X, y, theta)
        costs.append(compute_cost(X, y, theta))
        if costs[-2] - costs[-1] < tolerance:
            break
    return theta, costs + [0.0] * (max_iters + 1 - len(costs))


# %%
def descend(X, y, theta, alpha, tolerance, max_iters):
    costs = [compute_cost(X, y, theta)]
    for _ in range(max_iters):
        theta = theta - alpha * compute_gradient(X, y, theta)
        costs.append(compute_cost(X, y, theta))
        if costs[-2] - costs[-1] < tolerance:
            break
    return theta, costs[1:] + [0.0] * (max_iters + 1 - len(costs))
