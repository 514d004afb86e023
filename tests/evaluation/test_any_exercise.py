"""Any kind of exercise is graded exactly. One class is graded, with a student for each case."""

import json
import subprocess
import sys
import zipfile

import pytest

SCALER = """
class Scaler:
    def fit(self, X):
        self.mean_, self.n = {mean}, len(X)
        return self
    def transform(self, X):
        return X {sign} self.mean_
    def __len__(self):
        return self.n
"""
FACTORIAL = """
import math
def factorial(n):
    if n < 0:
        raise {error}
    return math.factorial(n) {slip}
"""
NEGATIVE = "ValueError('it is negative')"
PROBABILITY = "def probability(x, weight):\n    return sigmoid(weight * sum(x))\n"
SIGN_SLIP = "import numpy as np\ndef sigmoid(z):\n    return 1 / (1 + np.exp(z))\n"
BY_REGION = "import pandas as pd\nsales = pd.read_csv('data/sales.csv').groupby('region').sales\n"

# By student: the part, and the code.
RIGHT = {
    "big_integer": ("factorial", FACTORIAL.format(error=NEGATIVE, slip="")),
    "generator": ("squares", "def squares(n):\n    for i in range(n):\n        yield i**2"),
    "complex": ("root", "import cmath\ndef root(x):\n    return cmath.sqrt(x)"),
    "long_text": ("repeat", "def repeat(word, n):\n    return ''.join([word] * n)"),
    "tuple": ("bounds", "def bounds(items):\n    return sorted(items)[0], sorted(items)[-1]"),
    "table": ("ranked", "def ranked(t):\n    return t.nlargest(len(t), 'sales')"),
    "pandas_testing": ("totals", "def totals(t):\n    return t.groupby('region')[['sales']].sum()"),
    "numpy_testing": ("sigmoid", SIGN_SLIP.replace("exp(z)", "exp(-z)")),
    "approx": (
        "probability",
        "def probability(x, weight):\n    return 1 / (1 + 2.718281828 ** (-weight * sum(x)))",
    ),
    "fresh_default": ("collect", "def collect(item, into=()):\n    return [*into, item]"),
    "callable": ("slope", "def slope(f, x):\n    return (f(x + 1e-7) - f(x)) / 1e-7"),
    "in_place": ("reverse", "def reverse(items):\n    items[:] = items[::-1]"),
    "class": ("Scaler", SCALER.format(mean="sum(X) / len(X)", sign="-")),
    "variable": ("top_region", BY_REGION + "top_region = sales.sum().idxmax()"),
    "other_halves": ("halves", "def halves(items, rng):\n    return items[::2], items[1::2]"),
    "own_sort": (
        "top_k",
        "def top_k(items, k):\n    sort = list(items)\n"
        "    return [sort.pop(sort.index(max(sort))) for _ in range(k)]",
    ),
}
# By student: the part, the most that it may earn, and the code.
WRONG = {
    "integer_a_little_off": (
        "factorial",
        3,
        FACTORIAL.format(error=NEGATIVE, slip="+ 123456789 * (n == 30)"),
    ),
    "other_generator": ("squares", 0, "def squares(n):\n    return (i**3 for i in range(n + 1))"),
    "generator_for_list": ("collect", 0, "def collect(item):\n    return iter([item])"),
    "other_complex": ("root", 0, "def root(x):\n    return -1j * (-x) ** 0.5"),
    "last_letter": ("repeat", 0, "def repeat(word, n):\n    return (word * n)[:-1] + '!'"),
    "list_for_tuple": ("bounds", 0, "def bounds(items):\n    return [min(items), max(items)]"),
    "other_columns": (
        "ranked",
        0,
        "def ranked(t):\n    return t.nlargest(len(t), 'sales').rename(columns=str.upper)",
    ),
    "no_labels": ("ranked", 0, "def ranked(t):\n    return t.nlargest(len(t), 'sales').values"),
    "other_table": ("totals", 0, "def totals(t):\n    return t.groupby('region').sum() + 1"),
    "not_approx": (
        "probability",
        5,
        "def probability(x, weight):\n    return 1.001 / (1 + 2.718281828 ** (-weight * sum(x)))",
    ),
    "mutable_default": (
        "collect",
        0,
        "def collect(item, into=[]):\n    into += [item]\n    return into",
    ),
    "wrong_slope": ("slope", 0, "def slope(f, x):\n    return f(x + 0.5) * 2 - f(x - 0.5) * 2"),
    "not_in_place": ("reverse", 0, "def reverse(items):\n    return items[::-1]"),
    "wrong_method": ("Scaler", 0, SCALER.format(mean="X.mean() + 0.125", sign="-")),
    "wrong_variable": ("top_region", 0, BY_REGION + "top_region = sales.sum().idxmin()"),
    "constant_halves": ("halves", 0, "def halves(items, rng):\n    return [1], [2]"),
    "loses_an_item": ("halves", 0, "def halves(items, rng):\n    return items[2::2], items[1::2]"),
}
FORBIDDEN = {
    "by_name": "def top_k(items, k):\n    return sorted(items)[::-1][:k]",
    "as_method": "def top_k(items, k):\n    items.sort()\n    return items[::-1][:k]",
    "by_alias": "order = sorted\ndef top_k(items, k):\n    return order(items)[::-1][:k]",
    "by_import": "from heapq import nlargest as top\ndef top_k(v, k):\n    return top(k, v)",
    "dotted": "import numpy as xp\ndef top_k(v, k):\n    return list(xp.partition(v, range(4)))",
    "in_helper": "def up(v):\n    return sorted(v)\ndef top_k(v, k):\n    return up(v)[::-1][:k]",
}
OTHERS = {
    "wrong_error": FACTORIAL.format(error="KeyError('negative')", slip=""),
    "wrong_message": FACTORIAL.format(error="ValueError('no')", slip=""),
    "fails_hidden": FACTORIAL.format(error=NEGATIVE, slip="+ 5 * (n == 11)"),
    "adds_mean": SCALER.format(mean="X.mean()", sign="+"),
    "not_required": "def sigmoid(z):\n    import scipy.special\n    return scipy.special.expit(z)",
    "sign_slip": SIGN_SLIP + PROBABILITY,
    "blank_helper": "def sigmoid(z):\n    raise NotImplementedError\n" + PROBABILITY,
    "two_slips": SIGN_SLIP + PROBABILITY.replace("sum(x)", "sum(x) + 1"),
    # The right helper raises on text, so its lines would be in the traceback.
    "breaks_helper": SIGN_SLIP + PROBABILITY.replace("weight * sum(x)", "str(x)"),
    "shows_helper": SIGN_SLIP
    + "def probability(x, weight):\n    print(sigmoid.__code__.co_varnames)\n"
    "    raise ValueError(sigmoid.__code__.co_varnames)",
    "matrix_product": "quiz_answers = {'product': 'X @ theta'}\n" + SIGN_SLIP,
    "plain_product": "quiz_answers = {'product': 'X * theta'}\n" + SIGN_SLIP,
}
CODE = {name: case[-1] for name, case in (RIGHT | WRONG).items()} | FORBIDDEN | OTHERS


@pytest.fixture(scope="module")
def out(toolbox, quick_cli, tmp_path_factory):
    """The results folder. The submissions lie beside it."""
    folder = tmp_path_factory.mktemp("any")
    (folder / "class").mkdir()
    for student, code in CODE.items():
        (folder / "class" / f"{student}.py").write_text(code + "\n")
    options = ("--out", folder / "out", "--course", toolbox, "--jobs", 1)
    quick_cli("grade", "toolbox", folder / "class", *options)
    return folder / "out"


@pytest.fixture(scope="module")
def result(out):
    return lambda student: json.loads((out / f"results/{student}.json").read_text("utf-8"))


@pytest.fixture(scope="module")
def shown(out):
    """All that is written for a student."""
    names = ("results/{}.json", "feedback/{}.html")
    return lambda student: "".join((out / n.format(student)).read_text("utf-8") for n in names)


@pytest.fixture(scope="module")
def at_home(toolbox, out):
    """The parts, as the handout's checker sees them."""

    def check(*students):
        work = out.parent / "home.py"
        work.write_text("\n".join(CODE[student] for student in students) + "\n")
        command = [sys.executable, toolbox / "handout/check.pyz", work, "--json"]
        return json.loads(subprocess.run(command, capture_output=True).stdout)["parts"]

    return check


@pytest.mark.parametrize("student", RIGHT)
def test_right_work_earns_all_its_points(result, student):
    part = result(student)["parts"][RIGHT[student][0]]
    assert (part["status"], part["score"]) == ("passed", part["max_score"]), part["message"]
    assert result(student)["score"] == part["max_score"] > 0


@pytest.mark.parametrize("student", WRONG)
def test_wrong_work_fails(result, student):
    name, most, _ = WRONG[student]
    assert result(student)["parts"][name]["status"] == "failed"
    assert result(student)["score"] <= most


def test_a_failure_shows_values_as_they_are(result):
    def failure(student):
        return result(student)["parts"][WRONG[student][0]]["failure"]

    pair = failure("list_for_tuple")
    assert (pair["expected"][0], pair["got"][0]) == ("(", "[")
    assert failure("integer_a_little_off")["got"] == "265252859812191058636308603456789"
    assert failure("other_complex")["got"].rstrip(")").endswith("j")
    assert "SALES" in result("other_columns")["parts"]["ranked"]["message"]


@pytest.mark.parametrize("student", ["wrong_error", "wrong_message"])
def test_pytest_raises_judges_the_class_and_the_message(result, student):
    assert result(student)["score"] == 5


@pytest.mark.parametrize(
    ("student", "part", "mistake"),
    [
        ("adds_mean", "Scaler", "scaler-adds"),
        ("wrong_variable", "top_region", "lowest-region"),
        ("wrong_slope", "slope", "slope-not-divided"),
    ],
)
def test_a_mistake_is_named_in_any_kind_of_part(result, student, part, mistake):
    assert result(student)["parts"][part]["mistake"] == mistake


@pytest.mark.parametrize("student", FORBIDDEN)
def test_what_is_forbidden_earns_nothing_and_its_line_is_shown(result, student):
    part = result(student)["parts"]["top_k"]
    assert (part["score"], part["mistake"]) == (0, "forbidden")
    assert part["failure"]["traceback"][0]["code"].strip() in FORBIDDEN[student]


def test_only_the_requirements_can_be_imported(toolbox, result):
    part = result("not_required")["parts"]["sigmoid"]
    assert (part["status"], part["score"]) == ("error", 0)
    assert "scipy" in part["message"]
    listed = (toolbox / "handout/requirements.txt").read_text()
    assert "pandas" in listed and "scipy" not in listed


def test_home_and_grading_agree(at_home, result):
    cases = {"not_required": "sigmoid", "by_alias": "top_k", "mutable_default": "collect"}
    cases |= {"other_columns": "ranked", "class": "Scaler", "callable": "slope"}
    parts = at_home(*cases)
    for student, name in cases.items():
        graded = result(student)["parts"][name]
        assert (parts[name]["status"], parts[name]["score"]) == (graded["status"], graded["score"])


def test_a_mutable_default_fails_under_pytest_too(toolbox, out):
    work = out.parent / "class/mutable_default.py"
    command = [sys.executable, "-m", "pytest", "-k", "collect", f"--submission={work}"]
    done = subprocess.run(command, cwd=toolbox / "handout", capture_output=True, text=True)
    assert done.returncode == 1 and "failed" in done.stdout, done.stdout + done.stderr


@pytest.mark.parametrize("student", ["sign_slip", "blank_helper"])
def test_a_right_function_keeps_its_points_with_a_wrong_helper(result, student):
    parts = result(student)["parts"]
    assert (parts["sigmoid"]["score"], parts["probability"]["score"]) == (0, 10)
    assert parts["probability"]["helpers"] == ["sigmoid"]


@pytest.mark.parametrize("student", ["two_slips", "breaks_helper", "shows_helper"])
def test_a_right_helper_excuses_nothing_else_and_its_text_is_never_shown(result, shown, student):
    assert result(student)["parts"]["probability"]["score"] == 0
    assert "staff_only" not in shown(student)
    assert "exp(-z)" not in shown(student)


def test_a_hidden_answer_waits_for_reveal(toolbox, quick_cli, out, result, shown):
    assert result("fails_hidden")["parts"]["factorial"]["status"] == "failed"
    assert "39916805" in shown("fails_hidden")
    assert "39916800" not in shown("fails_hidden")
    check = ("check", "toolbox", out.parent / "class/fails_hidden.py", "--json")
    assert "39916800" not in quick_cli(*check, "--course", toolbox, code=1).stdout
    assert "39916800" in quick_cli(*check, "--course", toolbox, "--reveal", code=1).stdout


def test_a_variables_value_is_secret(at_home, shown):
    assert "southland" not in shown("wrong_variable")
    right, wrong = (at_home(student)["top_region"] for student in ("variable", "wrong_variable"))
    assert right | {"definition": None} == wrong | {"definition": None}


@pytest.mark.parametrize(
    "secret",
    ["southland", "staff_only", "39916800", "The answer to a written question", "a worked demo"],
)
def test_the_handout_holds_no_answer(toolbox, secret):
    paths = [p for p in (toolbox / "handout").rglob("*") if p.is_file() and p.suffix != ".csv"]
    files = {path.name: path.read_bytes() for path in paths}
    with zipfile.ZipFile(toolbox / "handout/check.pyz") as archive:
        files |= {name: archive.read(name) for name in archive.namelist()}
    assert b"One exercise of each kind" in files["toolbox.ipynb"]
    assert [name for name, content in files.items() if secret.encode() in content] == []


def test_choices_that_differ_in_a_sign_stay_apart_in_a_quiz_for_practice_only(result):
    right, wrong = result("matrix_product"), result("plain_product")
    assert (right["answers"]["product"]["given"], wrong["answers"]["product"]["given"]) == (
        "a",
        "b",
    )
    assert right["score"] == wrong["score"] == 0


def test_another_project_keeps_its_own_submission_option(tmp_path):
    (tmp_path / "conftest.py").write_text(
        "def pytest_addoption(parser):\n    parser.addoption('--submission')\n"
    )
    (tmp_path / "test_theirs.py").write_text(
        "def test_it(pytestconfig):\n"
        "    assert pytestconfig.pluginmanager.has_plugin('autograder.pytest_plugin')\n"
        "    assert pytestconfig.getoption('submission') == 'theirs'\n"
    )
    command = [sys.executable, "-m", "pytest", "--submission=theirs"]
    done = subprocess.run(command, cwd=tmp_path, capture_output=True, text=True)
    assert "1 passed" in done.stdout, done.stdout + done.stderr
