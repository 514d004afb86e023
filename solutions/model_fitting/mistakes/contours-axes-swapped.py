"""θ₀ and θ₁ have changed places.

The contours are right, but θ₀ should go across and θ₁ up.
"""


def plot_contours(X, y, theta0_values, theta1_values):
    J = [[compute_cost(X, y, np.array([a, b])) for b in theta1_values] for a in theta0_values]
    plt.contour(theta1_values, theta0_values, J)
    plt.xlabel("theta0")
    plt.ylabel("theta1")
