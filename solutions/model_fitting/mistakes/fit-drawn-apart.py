"""The line and the examples are on separate plots.

Draw both on the same axes. After show() or figure(), drawing goes to a new plot.
"""


def plot_fit(x, y, theta, x_label, y_label):
    plt.scatter(x, y)
    plt.show()
    plt.plot(x, theta[0] + theta[1] * x)
    plt.xlabel(x_label)
    plt.ylabel(y_label)


# %%


def plot_fit(x, y, theta, x_label, y_label):
    plt.scatter(x, y)
    plt.twinx().plot(x, theta[0] + theta[1] * x)
    plt.xlabel(x_label)
    plt.ylabel(y_label)
