"""Other parameter names, and extra parameters whose defaults come from a module's table."""

import numpy as np

DEFAULTS = {"lr": 0.01, "epochs": 1500}
DEFAULTS["l2"] = 0.0
DEFAULTS.update(ddof=1)


def compute_cost(features, targets, weights, l2=DEFAULTS["l2"]):
    misfit = np.sum((features @ weights - targets) ** 2)
    return (misfit + l2 * np.sum(weights[1:] ** 2)) / (2 * len(targets))


def gradient_descent(
    features, targets, weights=None, lr=DEFAULTS["lr"], epochs=DEFAULTS["epochs"], *, callback=None
):
    w = np.zeros(features.shape[1]) if weights is None else weights
    trace = []
    for epoch in range(epochs):
        w = w - lr * features.T @ (features @ w - targets) / len(targets)
        trace.append(compute_cost(features=features, targets=targets, weights=w))
        if callback is not None:
            callback(epoch, w)
    return w, trace


def feature_normalize(data, centre=None, spread=None):
    if centre is None:
        centre = data.mean(axis=0)
    if spread is None:
        spread = data.std(axis=0, ddof=DEFAULTS["ddof"])
    scaled = np.divide(data - centre, spread, out=np.zeros(data.shape), where=spread > 0)
    return scaled, centre, spread


def normal_eqn(A, b, solver=np.linalg.pinv, **options):
    return solver(A, **options) @ b
