"""It reads only files with commas.

Some files separate their numbers with spaces. Look into the file first, and choose the separator.
"""


def load_data(path):
    table = pd.read_csv(path, header=None).to_numpy()
    return table[:, :-1], table[:, -1]


# %%
def load_data(path):
    table = np.loadtxt(path, delimiter=",")
    return table[:, :-1], table[:, -1]
