"""No handout holds the solution to an exercise of any assignment, under any names or spacing."""

import ast
import functools
import json
import re
import textwrap
import zipfile

import msgspec
import pytest

from autograder.course.course import BUNDLED

NAMES = sorted(path.parent.name for path in BUNDLED.glob("assignments/*/assignment.toml"))
# Shorter expressions, such as np.ones(len(X)), are in all numerical code.
SHORTEST = 12
# The key step of an exercise, where it is shorter than that or can be written in another way.
KEY_STEPS = [
    "X @ theta - y",
    "thetas @ X.T - y",
    "np.dot(X, theta) - y",
    "X.dot(theta) - y",
    "np.linalg.pinv(X) @ y",
    "np.linalg.lstsq(X, y)[0]",
    "np.linalg.lstsq(np.c_[",
    "np.linalg.matrix_rank(",
    "np.c_[np.ones(",
    "np.column_stack([np.ones(",
    "np.hstack([np.ones(",
    "np.insert(X, 0, 1",
    "theta @ [1, *x]",
    "plt.contour(across, up, heights",
]

_TOKEN = re.compile(r"\.\s*[A-Za-z_]\w*|[A-Za-z_]\w*|\d[\d_]*\.?\d*|\*\*|\S")
_REGION = re.compile(r"BEGIN SOLUTION\n(.*?)[ ]*### END SOLUTION", re.S)
_EXPRESSIONS = (ast.BinOp, ast.Call, ast.Compare, ast.IfExp, ast.ListComp, ast.Tuple)


def outline(text):
    """Its tokens, with _ for each name. Attributes stay, since they say what is called."""
    tokens = ["".join(token.split()) for token in _TOKEN.findall(text.replace('"', "'"))]
    tokens = [re.sub(r"^(\d+)\.0?$", r"\1", token) for token in tokens]
    return " " + " ".join("_" if token.isidentifier() else token for token in tokens) + " "


def calculations(code):
    """The text of each long expression that does arithmetic, slices, or calls a library."""
    nodes = [node for node in ast.walk(ast.parse(code)) if isinstance(node, _EXPRESSIONS)]
    found = [ast.get_source_segment(code, node) for node in nodes]
    found = [text for text in found if re.search(r"[-+*/@:]|\b(np|pd|plt)\.", text)]
    return [text for text in found if len(outline(text).split()) >= SHORTEST]


@functools.cache
def solutions():
    """Pieces of every assignment's solutions, by their outline."""
    references = [(BUNDLED / "solutions" / name / f"{name}.py").read_text() for name in NAMES]
    regions = [textwrap.dedent(region) for text in references for region in _REGION.findall(text)]
    pieces = [piece for region in regions for piece in calculations(region)]
    return {outline(piece): piece for piece in pieces + KEY_STEPS}


def solutions_in(text):
    outlined = outline(text)
    return [piece for key, piece in solutions().items() if key in outlined]


def strings(value):
    if isinstance(value, str):
        yield value
    elif isinstance(value, dict | list):
        for item in value.values() if isinstance(value, dict) else value:
            yield from strings(item)


def texts(folder):
    """Each file of a handout, with the notebook, the checker and its hints unpacked."""
    for path in folder.rglob("*.*"):
        if path.suffix == ".pyz":
            with zipfile.ZipFile(path) as archive:
                yield from (
                    (name, archive.read(name).decode(errors="replace"))
                    for name in archive.namelist()
                )
        elif path.suffix == ".ipynb":
            cells = json.loads(path.read_text())["cells"]
            yield path.name, "\n".join("".join(cell["source"]) for cell in cells)
        elif path.suffix == ".msgpack":
            yield path.name, "\n".join(strings(msgspec.msgpack.decode(path.read_bytes())))
        else:
            yield path.name, path.read_text()


@pytest.mark.parametrize("name", NAMES)
def test_a_handout_holds_no_solution(quick_cli, tmp_path, name):
    quick_cli("release", name, "--out", tmp_path)
    files = dict(texts(tmp_path))
    assert {f"{name}.py", f"{name}.ipynb", "practice.msgpack", "__main__.py"} <= files.keys()
    leaks = {file: found for file, text in files.items() if (found := solutions_in(text))}
    assert leaks == {}


@pytest.mark.parametrize(
    "code",
    [
        "J = e@e / (2.0*len(targets))",
        "cost = numpy.sum( miss ** 2 )/(2*len(b))",
        "return a[:,:-1], a[:,-1]",
        "h = w[0] + w[1:]@((new-mean)/size)",
        "A = np.column_stack(\n    [np.ones(m), ages]\n)",
        'WARM_UP = "d -= 0.5 * (a.T @ (np.dot(a, d) - b))"',
    ],
)
def test_a_solution_is_found_under_other_names_and_spacing(code):
    assert solutions_in(code)
