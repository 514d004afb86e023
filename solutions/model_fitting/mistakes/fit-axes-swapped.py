"""x and y have changed places.

The feature x goes across and the target y goes up. matplotlib takes the horizontal values first.
"""


def plot_fit(x, y, theta, x_label, y_label):
    plt.scatter(y, x)
    plt.plot(x, theta[0] + theta[1] * x)
    plt.xlabel(x_label)
    plt.ylabel(y_label)
