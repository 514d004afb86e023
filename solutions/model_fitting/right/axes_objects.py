"""Draws on Axes of its own, and returns the figure."""


def plot_fit(x, y, theta, x_label, y_label):
    fig, ax = plt.subplots(figsize=(12, 8))
    wide = np.linspace(x.min() - 1, x.max() + 1, 100)
    ax.plot(wide, theta[0] + theta[1] * wide, "r", label="Prediction")
    ax.scatter(x, y, label="Training data")
    ax.legend(loc=2)
    ax.set_xlabel(x_label.title())
    ax.set_ylabel(y_label.title())
    fig.tight_layout()
    return fig


def plot_contours(X, y, theta0_values, theta1_values, ax=None):
    if ax is None:
        ax = plt.figure().add_subplot(111)
    A, B = np.meshgrid(theta0_values, theta1_values)
    J = np.mean((A[..., None] + B[..., None] * X[:, 1] - y) ** 2, axis=-1) / 2
    ax.clabel(ax.contour(A, B, J, 20), inline=True, fontsize=8)
    ax.plot(A.flat[J.argmin()], B.flat[J.argmin()], "rx")
    ax.set(xlabel=r"$\theta_0$", ylabel=r"$\theta_1$", aspect="equal")
    return ax


def plot_cost(cost_history):
    fig, ax = plt.subplots(layout="constrained")
    ax.plot(np.arange(1, len(cost_history) + 1), cost_history, "o-")
    ax.set(xlabel="step", ylabel="J", ylim=(0, None))
    plt.show()
    return fig, ax
