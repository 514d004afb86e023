"""Extra spaces are read as empty columns.

Numbers may have several spaces between them, and a line may start with some. The separator must
match a whole run of spaces.
"""


def load_data(path):
    with open(path) as file:
        separator = "," if "," in file.read() else " "
    table = pd.read_csv(path, sep=separator, header=None).to_numpy()
    return table[:, :-1], table[:, -1]
