"""The numbers are still text.
Splitting a line gives strings. Turn each into a float.
"""


def load_data(path):
    table = np.array([line.replace(",", " ").split() for line in open(path)])
    return table[:, :-1], table[:, -1]
