"""The first example is missing.

pandas takes the first line for the columns' names unless you tell it that there is no header.
"""


def load_data(path):
    with open(path) as file:
        separator = "," if "," in file.read() else r"\s+"
    table = pd.read_csv(path, sep=separator).to_numpy()
    return table[:, :-1], table[:, -1]
