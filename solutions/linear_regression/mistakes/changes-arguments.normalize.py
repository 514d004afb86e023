def feature_normalize(X):
    mu, sigma = X.mean(axis=0), X.std(axis=0)
    X -= mu
    X /= sigma
    return X, mu, sigma
