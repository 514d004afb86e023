"""It chooses the separator by the file's name.
The ending of a name says nothing about what is inside. Look for a comma in the file itself.
"""


def load_data(path):
    separator = r"\s+" if path.endswith(".dat") else ","
    table = pd.read_csv(path, sep=separator, header=None).to_numpy()
    return table[:, :-1], table[:, -1]
