def logistic_gradient(X, y, theta):
    return pd.DataFrame(X).mul(sigmoid(X @ theta) - y, axis=0).mean()


def precision_recall(y, predicted):
    table = pd.DataFrame({"y": y, "predicted": predicted})
    shares = [table[table.predicted == 1].y.mean(), table[table.y == 1].predicted.mean()]
    return tuple(pd.Series(shares).fillna(0))


missed_by_size = len(tumours.query("size < 20 and malignant == 1"))
