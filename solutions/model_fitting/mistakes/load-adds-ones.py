"""X has a column of ones.

Return the features as they are in the file. The ones are added later, after scaling.
"""


def load_data(path):
    with open(path) as file:
        separator = "," if "," in file.read() else r"\s+"
    table = pd.read_csv(path, sep=separator, header=None).to_numpy()
    return np.c_[np.ones(len(table)), table[:, :-1]], table[:, -1]
