"""It reads only files with spaces.

Some files separate their numbers with commas. Look into the file first, and choose the separator.
"""


def load_data(path):
    table = pd.read_csv(path, sep=r"\s+", header=None).to_numpy()
    return table[:, :-1], table[:, -1]
