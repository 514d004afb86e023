"""The axes count the table's rows and columns.

Given only the costs, contour numbers the axes 0, 1, 2 and so on. Pass it the values of θ₀ and θ₁
too.
"""


def plot_contours(X, y, theta0_values, theta1_values):
    J = [[compute_cost(X, y, np.array([a, b])) for a in theta0_values] for b in theta1_values]
    plt.contour(J)
    plt.xlabel("theta0")
    plt.ylabel("theta1")


# %%
def plot_contours(X, y, theta0_values, theta1_values):
    J = [[compute_cost(X, y, np.array([a, b])) for b in theta1_values] for a in theta0_values]
    plt.contour(J)
    plt.xlabel("theta0")
    plt.ylabel("theta1")
