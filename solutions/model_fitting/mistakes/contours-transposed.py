"""The table of costs is transposed.

contour wants a row for each θ₁, the vertical axis, and a column for each θ₀. Yours is the other way
round.
"""


def plot_contours(X, y, theta0_values, theta1_values):
    J = [[compute_cost(X, y, np.array([a, b])) for b in theta1_values] for a in theta0_values]
    plt.contour(theta0_values, theta1_values, J)
    plt.xlabel("theta0")
    plt.ylabel("theta1")


# %%
def plot_contours(X, y, theta0_values, theta1_values):
    J = [[compute_cost(X, y, np.array([a, b])) for b in theta1_values] for a in theta0_values]
    plt.contourf(theta0_values, theta1_values, np.log(J), 20)
    plt.xlabel("theta0")
    plt.ylabel("theta1")
