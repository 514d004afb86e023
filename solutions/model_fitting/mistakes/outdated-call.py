def scale_by_range(X):
    mu, span = X.mean(axis=0), X.ptp(axis=0)
    return (X - mu) / span, mu, span
