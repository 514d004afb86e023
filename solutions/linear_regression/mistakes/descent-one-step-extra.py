"""It takes one step too many.

Count the turns of your loop. Counting from 0 up to and including n makes n + 1 of them.
"""


def gradient_descent(X, y, theta, alpha, num_iters):
    history = []
    for _ in range(num_iters + 1):
        theta = theta - alpha * X.T @ (X @ theta - y) / len(y)
        history.append(compute_cost(X, y, theta))
    return theta, history
