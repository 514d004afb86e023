"""The steps of fit are m times too long.

The gradient of J is a mean over the examples, and not a sum.
"""


class LogisticClassifier:
    def __init__(self, alpha, num_iters):
        self.alpha, self.num_iters = alpha, num_iters

    def fit(self, X, y):
        self.theta = np.zeros(X.shape[1])
        for _ in range(self.num_iters):
            self.theta -= self.alpha * X.T @ (sigmoid(X @ self.theta) - y)
        return self

    def predict_proba(self, X):
        return sigmoid(X @ self.theta)

    def predict(self, X):
        return (sigmoid(X @ self.theta) > 0.5).astype(int)
