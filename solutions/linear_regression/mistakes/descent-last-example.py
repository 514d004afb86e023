"""Only the last example counts.

In your loop over the examples, each one replaces the previous one instead of adding to it.
"""


def gradient_descent(X, y, theta, alpha, num_iters):
    history = []
    for _ in range(num_iters):
        theta = theta - alpha * (X[-1] @ theta - y[-1]) * X[-1] / len(y)
        history.append(compute_cost(X, y, theta))
    return theta, history
