def normal_eqn(X, y):
    theta = np.linalg.pinv(X) @ y
