"""The examples are joined by a line, with no markers.

plot joins its points unless you ask for markers. Examples are separate points, so use a marker or
scatter.
"""


def plot_fit(x, y, theta, x_label, y_label):
    plt.plot(x, y)
    plt.plot(x, theta[0] + theta[1] * x)
    plt.xlabel(x_label)
    plt.ylabel(y_label)
