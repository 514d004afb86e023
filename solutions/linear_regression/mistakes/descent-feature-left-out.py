"""The errors are not weighted by the features.

Every parameter gets the slope that belongs to the intercept. Look at the last factor in the
update rule.
"""


def gradient_descent(X, y, theta, alpha, num_iters):
    history = []
    for _ in range(num_iters):
        theta = theta - alpha * np.mean(X @ theta - y)
        history.append(compute_cost(X, y, theta))
    return theta, history
