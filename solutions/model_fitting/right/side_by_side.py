"""The plot that was asked for is one of several."""

from mpl_toolkits.mplot3d import Axes3D


def plot_fit(x, y, theta, x_label, y_label):
    fig, (top, bottom) = plt.subplots(2, 1, sharex=True)
    fitted = np.polyval(theta[::-1], x)
    top.plot(x, y, ".")
    top.plot(x, fitted)
    top.vlines(x, y, fitted, colors="gray")
    top.set_ylabel(y_label)
    bottom.scatter(x, y - fitted)
    bottom.axhline(0)
    bottom.set(xlabel=x_label, ylabel="residual")
    plt.show()


def plot_contours(X, y, theta0_values, theta1_values):
    A, B = np.meshgrid(theta0_values, theta1_values, indexing="ij")
    J = np.vectorize(lambda a, b: compute_cost(X, y, np.array([a, b])))(A, B)
    fig = plt.figure(figsize=(12, 5))
    fig.add_subplot(121, projection="3d").plot_surface(A, B, J, cmap="viridis")
    plt.subplot(122)
    plt.contour(A, B, J, linewidths=2, levels=np.logspace(-2, 3, 20))
    plt.xlabel("theta0")
    plt.ylabel("theta1")


def plot_cost(cost_history):
    fig, axes = plt.subplots(1, 2)
    axes[0].plot(cost_history[:10])
    axes[1].plot(cost_history)
    axes[1].set_yscale("log")
    fig.supxlabel("step")
    fig.supylabel("cost")
