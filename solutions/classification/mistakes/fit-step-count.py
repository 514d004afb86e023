"""fit takes one step too few or too many.

Count the turns of your loop when num_iters is 1.
"""


class LogisticClassifier:
    def __init__(self, alpha, num_iters):
        self.alpha, self.num_iters = alpha, num_iters

    def fit(self, X, y):
        self.theta = np.zeros(X.shape[1])
        for _ in range(1, self.num_iters):
            self.theta -= self.alpha * logistic_gradient(X, y, self.theta)
        return self

    def predict_proba(self, X):
        return sigmoid(X @ self.theta)

    def predict(self, X):
        return (sigmoid(X @ self.theta) > 0.5).astype(int)


# %%
class LogisticClassifier:
    def __init__(self, alpha, num_iters):
        self.alpha, self.num_iters = alpha, num_iters

    def fit(self, X, y):
        self.theta = np.zeros(X.shape[1])
        for _ in range(self.num_iters + 1):
            self.theta -= self.alpha * logistic_gradient(X, y, self.theta)
        return self

    def predict_proba(self, X):
        return sigmoid(X @ self.theta)

    def predict(self, X):
        return (sigmoid(X @ self.theta) > 0.5).astype(int)
