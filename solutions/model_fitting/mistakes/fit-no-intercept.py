"""The line lacks its intercept.

It has the right slope, but passes through the origin. θ₀ lifts the whole line.
"""


def plot_fit(x, y, theta, x_label, y_label):
    plt.scatter(x, y)
    plt.plot(x, theta[1] * x)
    plt.xlabel(x_label)
    plt.ylabel(y_label)
