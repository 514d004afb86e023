"""It draws the best line, and not the one that was given.
There is nothing to fit here. Draw the line of theta, even if it misses the examples.
"""


def plot_fit(x, y, theta, x_label, y_label):
    plt.scatter(x, y)
    plt.plot(x, np.polyval(np.polyfit(x, y, 1), x))
    plt.xlabel(x_label)
    plt.ylabel(y_label)
