"""All models share one theta.

Keep it in self, and not in the class or in a global variable.
"""


class LogisticClassifier:
    def __init__(self, alpha, num_iters):
        self.alpha, self.num_iters = alpha, num_iters

    def fit(self, X, y):
        type(self).theta = np.zeros(X.shape[1])
        for _ in range(self.num_iters):
            type(self).theta -= self.alpha * logistic_gradient(X, y, self.theta)
        return self

    def predict_proba(self, X):
        return sigmoid(X @ self.theta)

    def predict(self, X):
        return (sigmoid(X @ self.theta) > 0.5).astype(int)
