"""The intercept and the slope have changed places.
theta[0] is the intercept, and theta[1] multiplies x. np.polyval expects the opposite order.
"""


def plot_fit(x, y, theta, x_label, y_label):
    plt.scatter(x, y)
    plt.plot(x, np.polyval(theta, x))
    plt.xlabel(x_label)
    plt.ylabel(y_label)
