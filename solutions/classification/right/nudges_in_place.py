def numerical_gradient(f, theta):
    slopes = np.zeros_like(theta)
    for j in range(len(theta)):
        theta[j] += 1e-6
        above = f(theta)
        theta[j] -= 2e-6
        slopes[j] = (above - f(theta)) / 2e-6
        theta[j] += 1e-6
    return slopes
