def gradient_descent(X, y, theta, alpha, num_iters):
    history = []
    for _ in xrange(num_iters):
        theta = theta - alpha * X.T @ (X @ theta - y) / len(y)
        history.append(compute_cost(X, y, theta))
    return theta, history
