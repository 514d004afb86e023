"""It stops after one step although the cost is still falling.

Check the order of the subtraction in your test, and that return is not inside the loop.
"""


def descend(X, y, theta, alpha, tolerance, max_iters):
    costs = [compute_cost(X, y, theta)]
    for _ in range(max_iters):
        theta = theta - alpha * compute_gradient(X, y, theta)
        costs.append(compute_cost(X, y, theta))
        if True:
            break
    return theta, costs


# %%
def descend(X, y, theta, alpha, tolerance, max_iters):
    costs = [compute_cost(X, y, theta)]
    for _ in range(max_iters):
        theta = theta - alpha * compute_gradient(X, y, theta)
        costs.append(compute_cost(X, y, theta))
        if costs[-1] - costs[-2] < tolerance:
            break
    return theta, costs
