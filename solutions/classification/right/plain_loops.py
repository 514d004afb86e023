import math


def sigmoid(z):
    if np.ndim(z):
        return [sigmoid(each) for each in z]
    return 1 / (1 + math.exp(-z)) if z >= 0 else math.exp(z) / (1 + math.exp(z))


def logistic_cost(X, y, theta):
    total = 0
    for row, label in zip(X, y):
        z = sum(a * b for a, b in zip(row, theta))
        total += max(z, 0) - label * z + math.log1p(math.exp(-abs(z)))
    return total / len(X)


def logistic_gradient(X, y, theta):
    slopes = [0.0] * len(theta)
    for row, label in zip(X, y):
        error = sigmoid(sum(a * b for a, b in zip(row, theta))) - label
        for j in range(len(theta)):
            slopes[j] += error * row[j] / len(X)
    return slopes


class LogisticClassifier:
    def __init__(self, alpha, num_iters):
        self.alpha, self.num_iters = alpha, num_iters

    def fit(self, X, y):
        self.weights = [0.0] * len(X[0])
        for _ in range(self.num_iters):
            slopes = logistic_gradient(X, y, self.weights)
            self.weights = [w - self.alpha * s for w, s in zip(self.weights, slopes)]
        return self

    def predict_proba(self, X):
        return [sigmoid(sum(a * b for a, b in zip(row, self.weights))) for row in X]

    def predict(self, X):
        return [p >= 0.5 for p in self.predict_proba(X)]
