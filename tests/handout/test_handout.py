"""The student's folder: what is not in it, and that its three ways of checking agree."""

import io
import json
import os
import re
import shutil
import subprocess
import sys
import sysconfig
import zipfile

import msgspec
import nbformat
import pytest
from nbclient import NotebookClient

from autograder.handout.own_work import judge_own
from autograder.spec.compiled import PublicSpec

NOT_HALVED = "def compute_cost(X, y, theta):\n    return np.mean((X @ theta - y) ** 2)\n"


@pytest.fixture
def handout(released, tmp_path):
    return shutil.copytree(released, tmp_path / "my work")


@pytest.fixture(scope="module")
def python(tmp_path_factory):
    """It lacks the staff package, the grader's libraries, and those that are optional."""
    absent = "autograder|landlock|seccomp|jinja|babel|filelock|nbgrader|pandas|scipy|tqdm"
    env = tmp_path_factory.mktemp("env")
    subprocess.run([sys.executable, "-m", "venv", "--without-pip", env], check=True)
    packages = next(env.glob("lib/*/site-packages"))
    for entry in os.scandir(sysconfig.get_path("purelib")):
        if not re.search(absent, entry.name):
            (packages / entry.name).symlink_to(entry.path)
    return env / "bin/python"


def run(python, handout, *arguments, **environment):
    options = {"cwd": handout, "env": os.environ | environment, "text": True}
    return subprocess.run([python, *arguments], capture_output=True, **options)


def contents(data):
    yield data
    if zipfile.is_zipfile(io.BytesIO(data)):
        archive = zipfile.ZipFile(io.BytesIO(data))
        yield from (inner for name in archive.namelist() for inner in contents(archive.read(name)))


def test_a_library_that_the_lesson_does_not_use_is_optional(python, handout, work):
    lines = (handout / "requirements.txt").read_text().splitlines()
    assert any(line.startswith("matplotlib") for line in lines)
    optional = [re.match(r"# optional: (\w+)", line) for line in lines]
    assert [found[1] for found in optional if found] == ["pandas", "scipy", "tqdm"]
    code = "from scipy import linalg\ndef normal_eqn(X, y):\n    return linalg.lstsq(X, y)[0]\n"
    (handout / "linear_regression.py").write_text(work(code))
    parts = json.loads(run(python, handout, "check.pyz", "--json").stdout)["parts"]
    assert "Install an optional one with pip" in parts["normal_eqn"]["message"]
    assert parts["compute_cost"]["status"] == "passed"


def test_it_holds_nothing_secret(released, prepared, assignment):
    files = [path.read_bytes() for path in released.rglob("*") if path.is_file()]
    everything = b"\n".join(inner for data in files for inner in contents(data))
    solutions = re.findall(r"BEGIN SOLUTION\n(.*?)###", assignment.reference_text, re.S)
    code = [*solutions, *(sample.forms[-1] for sample in assignment.mistakes)]
    lines = {line.strip() for text in code for line in text.split("\n")}
    secrets = [line for line in lines if re.search(r" @ | / |\.std\(|\.mean\(", line)]
    secrets += [text for c in prepared.checks if c.hidden for text in (c.name, c.title)]
    secrets += [key.explanation for key in prepared.secrets.keys.values()]
    secrets += [(assignment.state / "seed").read_text().strip()]
    assert len(secrets) > 100
    assert [secret for secret in secrets if secret.encode() in everything] == []
    drawn = [
        e for found in prepared.secrets.grading.values() for e in found.examples if not e.pinned
    ]
    assert not any(example.arguments in everything for example in drawn)
    spec = msgspec.msgpack.decode(
        (released / "checks/practice.msgpack").read_bytes(), type=PublicSpec
    )
    assert all(spec.questions[name].answer is None for name in prepared.secrets.keys)


def test_it_does_not_depend_on_the_key_and_is_refused_if_the_reference_fails(cli, tmp_path):
    course = tmp_path / "course"
    cli("init", course)
    reference = course / "solutions/linear_regression/linear_regression.py"
    cli("release", "linear_regression", "--out", tmp_path / "out", cwd=course)
    reference.write_text(reference.read_text().replace('"samuel": "c"', '"samuel": "a"'))
    (course / ".autograder/seed").write_text("another")
    before = {path: path.read_bytes() for path in tmp_path.glob("out/**/*.*")}
    cli("release", "linear_regression", "--out", tmp_path / "out", cwd=course)
    assert {path: path.read_bytes() for path in tmp_path.glob("out/**/*.*")} == before
    (tmp_path / "out/linear_regression.py").write_text("work")
    again = cli("release", "linear_regression", "--out", tmp_path / "out", cwd=course, code=1)
    assert "already holds linear_regression.py" in again.stderr
    reference.write_text(reference.read_text().replace("(2 * len(y))", "len(y)"))
    refusal = cli("release", "linear_regression", "--out", tmp_path / "new", cwd=course, code=1)
    assert "the reference fails" in refusal.stderr
    assert not (tmp_path / "new").exists()


def test_from_the_blank_stub_to_every_check(python, handout, work):
    blank = run(python, handout, "check.pyz")
    assert blank.returncode == 1
    assert "Next: compute_cost\n  compute_cost is still to be written." in blank.stdout

    (handout / "linear_regression.py").write_text(work(NOT_HALVED))
    wrong = run(python, handout, "check.pyz", COLUMNS="80").stdout
    assert "twice too large" in wrong and "\x1b" not in wrong
    assert len(wrong.splitlines()) <= 24
    assert "\x1b[31m" in run(python, handout, "check.pyz", FORCE_COLOR="1", TERM="xterm").stdout
    result = json.loads(run(python, handout, "check.pyz", "--json").stdout)
    assert result["parts"]["compute_cost"]["mistake"] == "cost-not-halved"
    under_pytest = run(python, handout, "-m", "pytest")
    assert under_pytest.returncode == 1
    assert under_pytest.stdout.count("twice too large") == 1

    # A wrong answer to the graded quiz passes here, since it is well formed.
    answers = "quiz_answers.update(samuel='a', practice_cost=4)\n"
    (handout / "linear_regression.py").write_text(work() + answers)
    done = run(python, handout, "check.pyz")
    assert done.returncode == 0
    assert "practice_cost: not quite" in done.stdout and "samuel" not in done.stdout
    assert run(python, handout, "-m", "pytest").returncode == 0


def test_watching_checks_again_on_a_save(python, handout, work):
    command = [python, "check.pyz", "--watch", "--json"]
    with subprocess.Popen(command, cwd=handout, stdout=subprocess.PIPE) as watcher:
        try:
            assert json.loads(watcher.stdout.readline())["score"] == 0
            (handout / "draft").write_text(work())
            (handout / "draft").replace(handout / "linear_regression.py")
            assert json.loads(watcher.stdout.readline())["score"] == 85
        finally:
            watcher.kill()


def executed(handout, *solutions):
    notebook = nbformat.read(handout / "linear_regression.ipynb", 4)
    nbformat.validate(notebook)
    for code in solutions:
        for cell in notebook.cells:
            if cell.source.startswith(code[:14]):
                cell.source = code
    NotebookClient(notebook, resources={"metadata": {"path": handout}}).execute()
    outputs = [output for cell in notebook.cells for output in cell.get("outputs", ())]
    assert not [output.text for output in outputs if output.get("name") == "stderr"]
    plots = sum("image/png" in output.get("data", {}) for output in outputs)
    return "".join(output.get("text", "") for output in outputs), plots


def test_the_unfilled_notebook_runs_to_its_end(handout):
    text, plots = executed(handout)
    assert text.count("is still to be written") == 4
    assert "Still to do: compute_cost" in text
    assert plots == 1


def test_the_filled_notebook_plots_and_survives_an_endless_loop(handout, composer):
    endless = "def normal_eqn(X, y):\n    while True:\n        pass"
    text, plots = executed(handout, *composer.cells(), endless)
    assert text.count("a loop that never ends") == 1
    assert "A city of 70,000" in text
    assert plots == 5


def first_cell(handout):
    cells = nbformat.read(handout / "linear_regression.ipynb", 4).cells
    return next(cell.source for cell in cells if cell.cell_type == "code")


def test_the_first_cell_explains_a_moved_notebook_and_a_missing_library(python, handout, tmp_path):
    moved = run(python, tmp_path, "-c", first_cell(handout), PYTHONPATH="")
    assert (moved.stdout[:21], moved.stderr) == ("check.pyz is not here", "")
    bare = run(python, handout, "-S", "-c", first_cell(handout), PYTHONPATH="")
    assert "No module named" in bare.stdout and "pip install -r" in bare.stdout and not bare.stderr


def test_validate_fails_a_blank_handout(handout):
    said = run(sys.executable, handout, "-m", "nbgrader", "validate", "linear_regression.ipynb")
    assert "VALIDATION FAILED" in said.stdout and "still to be written" in said.stdout


@pytest.mark.parametrize(
    ("line", "passes"),
    [
        ("import babel", False),
        ("open('data/mine.txt', 'w')", False),
        ("import subprocess; subprocess.run(['true'])", False),
        ("import os; os.makedirs('plots', exist_ok=True); open('plots/a', 'w').close()", True),
        ("open('mine.json').close()", True),
    ],
)
def test_home_permits_just_what_grading_does(handout, judge, line, passes):
    code = f"def compute_cost(X, y, t):\n    {line}\n    return ((X @ t - y) ** 2).mean() / 2\n"
    (handout / "mine.json").write_text("{}")
    (handout / "linear_regression.py").write_text(code)
    at_home = run(sys.executable, handout, "check.pyz", "linear_regression.py", "--json").stdout
    graded = judge_own(judge, handout / "linear_regression.py", ["compute_cost"])
    assert json.loads(at_home)["score"] == graded.score == 20 * passes
