"""From the second step on, the update is not simultaneous.

The first step is right. After theta = temp, both names are one array, so writing to temp changes
theta in mid-step.
"""


def gradient_descent(X, y, theta, alpha, num_iters):
    temp = np.zeros(len(theta))
    history = []
    for _ in range(num_iters):
        for j in range(len(theta)):
            temp[j] = theta[j] - alpha * (X @ theta - y) @ X[:, j] / len(y)
        theta = temp
        history.append(compute_cost(X, y, theta))
    return theta, history
