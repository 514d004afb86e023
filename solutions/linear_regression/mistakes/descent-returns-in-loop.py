"""It takes one step, however many are asked for.

Check that return comes after the loop, and that each step starts from the theta of the step
before.
"""


def gradient_descent(X, y, theta, alpha, num_iters):
    for _ in range(num_iters):
        theta = theta - alpha * X.T @ (X @ theta - y) / len(y)
        return theta, [compute_cost(X, y, theta)]
    return theta, []
