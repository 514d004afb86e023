"""Only the first feature is kept.

A file may have any number of columns. X is all of them but the last.
"""


def load_data(path):
    with open(path) as file:
        separator = "," if "," in file.read() else r"\s+"
    table = pd.read_csv(path, sep=separator, header=None).to_numpy()
    return table[:, :1], table[:, -1]
