"""axline for the fit, bands with lines on top for the contours, and stems for the cost."""

from matplotlib.colors import LogNorm


def plot_fit(x, y, theta, x_label, y_label):
    plt.scatter(x, y, c=y, marker="x")
    plt.colorbar()
    plt.axline((0, theta[0]), slope=theta[1])
    plt.xlabel(x_label)
    plt.ylabel(y_label)


def plot_contours(X, y, theta0_values, theta1_values):
    thetas = np.stack(np.meshgrid(theta0_values, theta1_values), axis=-1)
    J = ((thetas @ X.T - y) ** 2).mean(axis=2) / 2
    levels = np.geomspace(J.min(), J.max(), 12)
    plt.contourf(theta0_values, theta1_values, J, levels, norm=LogNorm())
    plt.contour(theta0_values, theta1_values, J, levels, colors="white")
    plt.xlabel("θ₀")
    plt.ylabel("θ₁")


def plot_cost(cost_history):
    plt.stem(cost_history)
    plt.xlabel("step")
    plt.ylabel("cost")
