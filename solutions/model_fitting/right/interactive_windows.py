"""Written for a desktop: plots grow before the viewer's eyes, and wait for a key."""


def plot_fit(x, y, theta, x_label, y_label):
    plt.ion()
    plt.scatter(x, y)
    plt.show()
    plt.pause(2)
    plt.plot(x, theta[0] + theta[1] * x)
    plt.xlabel(x_label)
    plt.ylabel(y_label)
    plt.draw()
    input("Press enter to continue.")
    plt.ioff()


def plot_contours(X, y, theta0_values, theta1_values):
    J = [[compute_cost(X, y, np.array([a, b])) for a in theta0_values] for b in theta1_values]
    fig, ax = plt.subplots()
    for level in np.percentile(J, [5, 25, 60]):
        ax.contour(theta0_values, theta1_values, J, [level])
    ax.set(xlabel="theta0", ylabel="theta1")
    fig.show()
    plt.waitforbuttonpress()
    plt.close(fig)


def plot_cost(cost_history):
    plt.xlabel("step")
    plt.ylabel("cost")
    for step, cost in enumerate(cost_history):
        plt.plot(step, cost, "k.")
        plt.pause(0.1)
    plt.show()
