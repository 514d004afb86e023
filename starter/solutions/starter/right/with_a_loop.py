def mean_absolute_error(predicted, actual):
    total = 0
    for guess, truth in zip(predicted, actual):
        total += abs(guess - truth)
    return total / len(actual)
