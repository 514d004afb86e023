"""Saves each plot, then closes or wipes it."""

import os


def plot_fit(x, y, theta, x_label, y_label):
    plt.figure()
    plt.plot(x, y, "o", x, add_intercept(x[:, None]) @ theta, "-")
    plt.xlabel(x_label)
    plt.ylabel(y_label)
    os.makedirs("figures", exist_ok=True)
    plt.savefig("figures/fit.png", dpi=300, bbox_inches="tight")
    plt.close()


def plot_contours(X, y, theta0_values, theta1_values):
    plt.clf()
    J = [[compute_cost(X, y, np.array([a, b])) for a in theta0_values] for b in theta1_values]
    plt.contourf(theta0_values, theta1_values, J, levels=30, cmap="viridis")
    plt.colorbar(label="J")
    plt.xlabel("theta0")
    plt.ylabel("theta1")
    plt.savefig("contours.pdf")
    plt.clf()


def plot_cost(cost_history):
    plt.semilogy(cost_history)
    plt.xlabel("step")
    plt.ylabel("cost")
    plt.savefig("cost.png")
    plt.clf()
    plt.plot(np.diff(cost_history))
    plt.savefig("changes.png")
    plt.close("all")
