"""m is a fixed number.

The steps have the right length on one data set only. Work m out from the arguments.
"""


def gradient_descent(X, y, theta, alpha, num_iters):
    history = []
    for _ in range(num_iters):
        theta = theta - alpha * X.T @ (X @ theta - y) / ROWS
        history.append(compute_cost(X, y, theta))
    return theta, history


ROWS = 97


# %%
ROWS = 47
