"""cost_history is never filled in.

theta is right, but the history comes back as it was first made. Store the cost at each step.
"""


def gradient_descent(X, y, theta, alpha, num_iters):
    for _ in range(num_iters):
        theta = theta - alpha * X.T @ (X @ theta - y) / len(y)

    return theta, np.zeros(num_iters)


# %%
def gradient_descent(X, y, theta, alpha, num_iters):
    history = []
    for _ in range(num_iters):
        theta = theta - alpha * X.T @ (X @ theta - y) / len(y)

    return theta, history
