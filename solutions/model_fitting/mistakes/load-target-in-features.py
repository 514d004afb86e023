"""X still holds the target.

The last column is y, and must be left out of X.
"""


def load_data(path):
    with open(path) as file:
        separator = "," if "," in file.read() else r"\s+"
    table = pd.read_csv(path, sep=separator, header=None).to_numpy()
    return table, table[:, -1]
