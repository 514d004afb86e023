"""Right functions earn their points, whatever else learners have in their files."""

import pytest

from autograder.sources import Cell, Source

COST = "def compute_cost(X, y, theta):\n    return np.mean((X @ theta - y) ** 2) / 2\n"
NUMPY = "import numpy as np\n"
STUB = "def compute_cost(X, y, theta):\n    raise NotImplementedError\n"
COURSERA_STUB = "def computeCostMulti(X, y, theta):\n    m = y.shape[0]\n    J = 0\n    return J\n"
WITH_HALF = "def compute_cost(X, y, theta):\n    return half(((X @ theta - y) ** 2).mean())\n"
HALF = "def half(value):\n    return value / 2\n"
BY_TABLE = COST.replace("/ 2", "* table['half']")


def sources(files):
    """A string is a script, and a list is a notebook's cells."""
    return [
        Source(path, (Cell(None, code),))
        if isinstance(code, str)
        else Source(path, tuple(Cell(n, text) for n, text in enumerate(code, 1)))
        for path, code in files.items()
    ]


def cost_of(judge, files):
    files = files if isinstance(files, dict) else {"work.py": files}
    return judge.result("s", sources(files), only=["compute_cost"]).parts["compute_cost"]


@pytest.mark.parametrize(
    "files",
    [
        NUMPY
        + "data = np.loadtxt('C:/missing.txt')\nX, y = data.T\n"
        + COST
        + "compute_cost(X, y, 0)",
        NUMPY + "while True:\n    pass\n" + COST + "input('go on')\nexit()",
        "import tensorflow, numpy as np\nfrom google.colab import drive\nimport utils\n" + COST,
        "from utils import *\n" + NUMPY + COST,
        COST + NUMPY,
        NUMPY + "print 'start'\n" + COST + "print 'cost', 3",
        NUMPY + "def normal_eqn(X, y):\n    return (X.T @ y\n\n" + COST,
        NUMPY + "def normal_eqn(X, y):\n\n" + COST,
        NUMPY + COST + "def normal_eqn(X, y):\n    '''unclosed\n    return y\n",
        NUMPY
        + "def other():\n    '''a\nb\n    '''\n    return 1 +\n"
        + COST.replace(":", ":\n    '''c'''"),
        NUMPY + COST.replace("theta", "th\ufffdta"),
        NUMPY + COST.replace("/ 2", "") + COST,
        NUMPY + COST + STUB,
        NUMPY + STUB + COURSERA_STUB + COST.replace("compute_cost", "computeCost"),
        NUMPY + COST + "compute_cost = compute_cost(np.eye(2), np.ones(2), np.ones(2))",
        "sum = 0\ndef compute_cost(X, y, t):\n    return sum((X @ t - y) ** 2) / 2 / len(y)",
        NUMPY + COST.replace("X, y", "X: npt.NDArray, y: pd.Series"),
        NUMPY + "table = {}\ntable['half'] = 0.5\n" + BY_TABLE,
        NUMPY + "table = {'half': 1}\n" + BY_TABLE + "table.update(half=0.5)",
        NUMPY + "table = {}\ndef fill(t):\n    t['half'] = 0.5\nfill(table)\n" + BY_TABLE,
        NUMPY + "def start():\n    global table\n    table = {'half': 0.5}\nstart()\n" + BY_TABLE,
        COST + "if __name__ == '__main__':\n    open('missing')\n    import numpy as np",
        "try:\n    import cupy as np\nexcept ImportError:\n    import numpy as np\n" + COST,
        NUMPY + "mean = [x for x in iter(int, 1) if x]\n" + COST,
        NUMPY
        + COST.replace("    return", "    input()\n    open('log', 'a').write('.')\n    return"),
        NUMPY
        + "ROWS = len(np.loadtxt('data/city_profit.txt', delimiter=','))\n"
        + COST[:-1]
        + " * ROWS / 97",
        "import matplotlib.pyplot as plt\n"
        + NUMPY
        + COST.replace("    r", "    plt.plot(y), plt.show()\n    r"),
        {
            "w.ipynb": [
                "%matplotlib inline\n!pip list\nnp.mean?\n" + NUMPY,
                "%%time\n" + COST,
                "%%bash\nls",
            ]
        },
        {"w.ipynb": ["  import numpy as np", "not python at all", COST]},
        {"w.py": "from helpers import half\n" + WITH_HALF, "helpers.py": "input(1 / 0)\n" + HALF},
        {"w.py": "from helpers import *\n" + WITH_HALF, "helpers.py": "while 1: pass\n" + HALF},
        {"w.py": "import helpers\nhalf = helpers.half\n" + WITH_HALF, "helpers.py": HALF},
        {"w.py": "import lib.tools\nhalf = lib.tools.half\n" + WITH_HALF, "lib/tools.py": HALF},
        {"w.py": "from . import tools\nhalf = tools.half\n" + WITH_HALF, "tools.py": HALF},
        {"w.py": "from statistics import half\n" + WITH_HALF, "statistics.py": HALF},
        {"w.py": "from ml import half\n" + WITH_HALF, "ml/__init__.py": HALF},
        {
            "w.py": "import ml\nhalf = ml.half\n" + WITH_HALF,
            "ml/__init__.py": "from .a import *",
            "ml/a.py": HALF,
        },
        {
            "w.py": "from ml import a\nhalf = a.half\n" + WITH_HALF,
            "ml/__init__.py": "#",
            "ml/a.py": HALF,
        },
        {"w.ipynb": ["%%writefile a.py\nH = 2", NUMPY + "import a\n" + COST[:-2] + "a.H"]},
        {"w.ipynb": ["%pylab inline", COST]},
        {"w.ipynb": [">>> import numpy as np", COST]},
        {"w.ipynb": [NUMPY + "@same\n" + COST, "def same(f):\n    return f"]},
        NUMPY + "n = len(open('no').read())\n" + COST.replace("theta)", "theta=np.zeros(n))", 1),
        NUMPY + "print(table := {'half': 0.5})\n" + BY_TABLE,
        NUMPY + "globals().update(table={'half': 0.5})\n" + BY_TABLE,
        NUMPY + "table = {'half': 1}\nsame = table\nsame['half'] = 0.5\n" + BY_TABLE,
        NUMPY + "class C: pass\nsetattr(C, 'two', 2)\n" + COST[:-2] + "C.two",
        NUMPY
        + "table = {}\ndef add(f):\n    table['half'] = f()\n@add\ndef h(): return 0.5\n"
        + BY_TABLE,
        "import functools\n@functools.singledispatch\ndef half(v): 1 / 0\n"
        + "@half.register(float)\ndef _(v): return v / 2\n"
        + WITH_HALF,
        NUMPY
        + "import argparse\ntwo = len(vars(argparse.ArgumentParser().parse_args())) + 2\n"
        + COST[:-2]
        + "two",
        NUMPY + "import math\n" + COST[:-2] + "math.sqrt(4)\nmath = [90, 75]",
        NUMPY + "from rich.progress import track\n" + COST[:-2] + "sum(track([1, 1]))",
        NUMPY + "def two(n): return two(n - 1) if n else 2\n" + COST[:-2] + "two(2000)",
        {"w.ipynb": ["%run helpers.py", WITH_HALF], "helpers.py": HALF},
        {"w.ipynb": ["%%writefile helpers.py\n" + HALF, "from helpers import half", WITH_HALF]},
        {
            "w.ipynb": [
                "%%writefile tools.py\n" + HALF,
                "import tools\nhalf = tools.half",
                WITH_HALF,
            ]
        },
        {
            "ex1.py": "from cost import J as compute_cost",
            "cost.py": NUMPY + COST.replace("compute_cost", "J"),
        },
        {"linear_regression.py": STUB, "copy of it.ipynb": [NUMPY, COST]},
        {"linear_regression.py": NUMPY + COST, "linear_regression.ipynb": [STUB]},
        {"w.py": NUMPY + COST, "numpy.py": "def mean(a):\n    return 0", "conftest.py": "1 / 0"},
    ],
)
def test_right_work_earns_its_points(judge, files):
    part = cost_of(judge, files)
    assert (part.status, part.score) == ("passed", 20), part.message


@pytest.mark.parametrize(
    ("code", "status", "mistake"),
    [
        (STUB, "unattempted", None),
        (COURSERA_STUB, "unattempted", None),
        (NUMPY + COST.replace("compute_cost", "my_cost"), "unattempted", "wrong-name"),
        (NUMPY + STUB + COST.replace("compute_cost", "my_cost"), "unattempted", "wrong-name"),
        ("def compute_cost(X, y, theta):\n    return 0.0", "failed", None),
        ("def compute_cost(X, y, theta):\n    return 5.0", "failed", None),
        (
            NUMPY + COST.replace("    return", "    print 'hi'\n    return"),
            "error",
            "python2-syntax",
        ),
        (NUMPY + COST.replace("2) /", "2 /"), "error", "syntax-error"),
        (NUMPY + STUB + COST.replace("2) /", "2 /"), "error", "syntax-error"),
        (COST, "error", "missing-import"),
        (NUMPY + COST.replace("**", "^"), "error", "caret-for-power"),
        ("import cupy as np\n" + COST, "error", "missing-library"),
        (NUMPY + COST.replace("X @", "x @"), "error", None),
        (NUMPY + "m = len(open('no').read())\n" + COST[:-1] + " / m", "error", "reads-global"),
        (
            NUMPY + COST.replace("return", "J =") + "    raise NotImplementedError",
            "error",
            "stub-left",
        ),
        (NUMPY + "SHIFT = 1\n" + COST[:-1] + " + SHIFT", "failed", None),
    ],
)
def test_other_work_earns_nothing_and_gets_only_a_true_hint(judge, code, status, mistake):
    part = cost_of(judge, code)
    assert (part.status, part.score, part.mistake) == (status, 0, mistake), part.message


def test_a_traceback_holds_only_the_students_frames_with_cell_and_line(judge):
    cells = [NUMPY, "%%time\n\ndef half(v):\n    return np.linalg.inv(v)", "# mine\n" + WITH_HALF]
    frames = cost_of(judge, {"w.ipynb": cells}).failure.traceback
    assert [(f.cell, f.line, f.function) for f in frames] == [
        (3, 3, "compute_cost"),
        (2, 4, "half"),
    ]
    assert frames[1].code == "return np.linalg.inv(v)"


def test_feedback_says_which_file_and_which_definition_were_graded(judge):
    named = COST.replace("compute_cost", "computeCost")
    result = judge.result("s", sources({"a.py": STUB, "b.ipynb": [NUMPY, named]}))
    assert result.notes == ("Graded the work in b.ipynb.",)
    assert result.parts["compute_cost"].notes == (
        "Graded your computeCost, at b.ipynb, cell 2, line 1.",
    )


def test_what_could_not_be_read_is_never_a_silent_zero(judge):
    blank = judge.result("s", sources({"a.py": STUB}), problems=["b.ipynb is cut off."])
    assert (blank.status, blank.score, blank.message) == ("unreadable", None, "b.ipynb is cut off.")
    octave = "function J = computeCost(X, y, theta)\nm = length(y);\nJ = sum((X*theta-y).^2);\nend"
    assert judge.result("s", sources({"a.py": octave})).status == "unreadable"
    assert (
        judge.result("s", sources({"a.py": NUMPY + COST}), problems=["c.pdf is a PDF."]).score == 20
    )
