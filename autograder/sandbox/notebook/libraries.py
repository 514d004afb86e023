"""The libraries that a fork server imports, and uses once, ahead of the notebooks."""

import io
import re
from collections.abc import Iterable, Iterator

# These take a while to import, and still work after a fork. Any other is imported by the child.
_SAFE = """
    IPython PIL bs4 ipywidgets matplotlib mpl_toolkits mpmath networkx nltk nose numpy openpyxl
    pandas patsy plotly pytest requests scipy seaborn skimage sklearn statsmodels sympy tqdm
    unittest xarray yaml
""".split()  # noqa: SIM905
_IMPORT = re.compile(r"^[ \t]*(?:from +([\w.]+) +)?import +(\([^)]*|.*)", re.M)
_DRAWS = re.compile(r"matplotlib|pylab|seaborn|\.(?:plot|hist|boxplot)\b")


def worth_importing(code: Iterable[str]) -> tuple[str, ...]:
    """Reads cells or scripts, which need not parse. Some of the names are not of modules."""
    text = "\n".join(code)
    names = [name for name in _imported(text) if name.partition(".")[0] in _SAFE]
    names += [name.partition(".")[0] for name in names]
    return tuple(dict.fromkeys(names + ["matplotlib.pyplot"] * bool(_DRAWS.search(text))))


def _imported(text: str) -> Iterator[str]:
    for package, listed in _IMPORT.findall(text):
        names = re.findall(r"(?:^|[,(])\s*([\w.]+)", listed)
        yield from [package, *(f"{package}.{name}" for name in names)] if package else names


def _draw() -> None:
    """pyplot is left untouched."""
    from matplotlib.figure import Figure

    figure = Figure()
    axes = figure.subplots()
    axes.plot([0, 1], "o-", label="line")
    axes.legend(title="$x^2$")
    figure.savefig(io.BytesIO(), format="png", bbox_inches="tight")


def _show_table() -> None:
    import pandas as pd

    table = pd.read_csv(io.StringIO("a,b\n1.5,x"))
    table.to_string()
    table.to_html()


def _fit() -> None:
    import pandas as pd
    from sklearn.preprocessing import StandardScaler

    repr(StandardScaler().fit(pd.DataFrame({"a": [0.0, 1.0]})))


# A library's first use loads more of it, and takes several times as long as the next.
FIRST_USES = {"matplotlib.pyplot": _draw, "pandas": _show_table, "sklearn": _fit}
