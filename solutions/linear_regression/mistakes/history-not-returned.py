"""Only theta is returned.

theta is right. The function should return a pair, with the cost history second.
"""


def gradient_descent(X, y, theta, alpha, num_iters):
    costs = [compute_cost(X, y, theta)]
    for _ in range(num_iters):
        theta = theta - alpha * X.T @ (X @ theta - y) / len(y)
        costs.append(compute_cost(X, y, theta))
    return theta
