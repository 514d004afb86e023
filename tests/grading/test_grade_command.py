"""`grade`, `demo`, `init`, `check` and the commands for appeals, as an instructor runs them."""

import csv
import json
import stat
import subprocess
import sys

import pytest
from click.testing import CliRunner
from msgspec.structs import replace

from autograder.cli import main
from autograder.evaluation.judge import Judge
from autograder.grading import appeals
from autograder.results.store import Store

NOT_HALVED = "def compute_cost(X, y, theta):\n    return np.mean((X @ theta - y) ** 2)\n"
PLAIN_INVERSE = "def normal_eqn(X, y):\n    return np.linalg.inv(X.T @ X) @ X.T @ y\n"


def grades(out):
    with (out / "grades.csv").open(encoding="utf-8-sig") as file:
        return {row["student"]: row for row in csv.DictReader(file)}


def scores(out):
    return {student: row["score"] for student, row in grades(out).items()}


def snapshot(folder):
    return {path: path.read_bytes() for path in folder.rglob("*") if path.is_file()}


@pytest.fixture
def submissions(tmp_path, work, assignment):
    folder = tmp_path / "class"
    (folder / "王 芳").mkdir(parents=True)
    (folder / "ada.py").write_text(work())
    (folder / "ben.py").write_text(work(NOT_HALVED) + "quiz_answers['samuel'] = 'a'\n")
    (folder / "王 芳" / "作业.ipynb").write_bytes(
        assignment.stub.with_suffix(".ipynb").read_bytes()
    )
    (folder / "cy.pdf").write_bytes(b"%PDF-1.4")
    return folder


@pytest.fixture
def grade(command, submissions, tmp_path):
    out = tmp_path / "out"
    return lambda *more, **how: command(
        "grade", "linear_regression", submissions, "--out", out, *more, **how
    )


def test_a_folder_made_by_hand(grade, submissions, tmp_path):
    before, out = snapshot(submissions), tmp_path / "out"
    shown = grade()
    assert "cy: unreadable" in shown and "Read class as a class folder" in shown
    assert scores(out) == {"ada": "100.0", "ben": "79.0", "cy": "", "王 芳": "0.0"}
    assert list(grades(out)["ada"])[:5] == [
        "student",
        "status",
        "score",
        "max_score",
        "compute_cost",
    ]
    result = json.loads((out / "results/ben.json").read_text())
    assert (result["format"], result["status"], result["max_score"]) == (1, "graded", 100)
    assert result["parts"]["compute_cost"]["mistake"] == "cost-not-halved"
    assert json.loads((out / "results/cy.json").read_text())["score"] is None
    assert "twice too large" in (out / "feedback/ben.html").read_text()
    assert snapshot(submissions) == before
    assert not any(stat.S_IMODE(path.stat().st_mode) & 0o077 for path in (out, *out.rglob("*")))


def test_only_what_changed_is_graded_again(grade, submissions, tmp_path, work, assignment):
    out = tmp_path / "out"
    grade()
    (submissions / "ben.py").write_text(work())
    (out / "results/ada.json").write_text('{"format": 1, "stu')
    assert "(2 unchanged" in grade()
    assert scores(out)["ben"] == scores(out)["ada"] == "100.0"
    why = assignment.quiz_notes["house_prediction"].explanation
    assert why not in (out / "feedback/ben.html").read_text()
    assert "unchanged" not in grade("--reveal")
    assert why in (out / "feedback/ben.html").read_text()


def test_clear_errors_and_nothing_overwritten(command, submissions, tmp_path):
    (tmp_path / "empty").mkdir()
    (tmp_path / "taken").mkdir()
    (tmp_path / "taken" / "grades.csv").write_text("mine")
    before, new = snapshot(tmp_path), tmp_path / "new"
    for name, folder, out, cause in [
        ("linear_regression", tmp_path / "missing", new, "missing"),
        ("linear_regresion", submissions, new, "Did you mean linear_regression"),
        ("linear_regression", tmp_path / "empty", new, "empty"),
        ("linear_regression", submissions, tmp_path / "taken", "holds other files"),
        ("linear_regression", submissions, submissions / "out", "among the submissions"),
    ]:
        assert cause in command("grade", name, folder, "--out", out, code=1)
    assert "not empty" in command("init", tmp_path / "taken", code=1)
    assert snapshot(tmp_path) == before
    assert not new.exists()


def test_adjustments_survive_a_regrade(command, grade, tmp_path):
    out = tmp_path / "out"
    grade()
    command("override", out, "ben", "compute_cost", 12, "--reason", "Agreed <b>in</b> person")
    command("accept", out, "samuel", "A")
    assert "between 0 and 20" in command("override", out, "ben", "compute_cost", 21, code=1)
    assert "none of the choices" in command("accept", out, "samuel", "z", code=1)
    grade("--reveal")
    assert scores(out)["ben"] == "92.0"
    assert "Agreed &lt;b&gt;in" in (out / "feedback/ben.html").read_text()
    assert "Expected: 5" in command("reproduce", out, "ben")
    command("override", out / "results", "ben", "compute_cost", "--undo")
    assert scores(out)["ben"] == "80.0"


def test_adjusting_runs_no_code_and_equals_grading_afresh(command, tmp_path, work, monkeypatch):
    out, folder = tmp_path / "out", tmp_path / "own"
    folder.mkdir()
    for student, answers in {
        "a": {"samuel": "a"},
        "b": {"samuel": "b"},
        "also_wrong": {"samuel": "a", "stock_sales": "b"},
        "one_missing": {"samuel": "a", "stock_sales": None},
        "one_of_each": {"samuel": "a", "stock_sales": "?!", "tumours": None},
    }.items():
        (folder / f"{student}.py").write_text(work() + f"quiz_answers.update({answers})")

    def stored():
        results = {result.student: result for result in Store(out).results()}
        return results, {path.name: path.read_text() for path in out.glob("feedback/*")}

    command("grade", "linear_regression", folder, "--out", out, "--lang", "zh")
    before, written = stored(), (out / "results/b.json").stat().st_mtime_ns
    with monkeypatch.context() as patch:
        patch.delattr(Judge, "result")
        command("override", out, "a", "quiz", 3, "--reason", "Agreed")
        assert "(1 unchanged" in command("accept", out, "samuel", "a")
        command("override", out, "a", "quiz", "--undo")
        assert (scores(out)["a"], scores(out)["b"]) == ("100.0", "99.0")
        for student, result in stored()[0].items():
            assert (result.parts["quiz"].status == "passed") == (student == "a")
        accepted = stored()[0]
        command("accept", out, "samuel", "a", "--undo")
    assert stored() == before
    assert (out / "results/b.json").stat().st_mtime_ns == written
    command("accept", out, "samuel", "a")
    for student, result in accepted.items():
        # `reproduce` runs the code, and marks with the wider key from the start.
        afresh = appeals.reproduce(Store(out), student)
        assert replace(result, fingerprint="", written={}) == afresh


def test_a_fault_in_a_check_is_no_students_zero(command, grade, tmp_path):
    course = tmp_path / "course"
    command("init", course)
    assert stat.S_IMODE((course / ".autograder" / "seed").stat().st_mode) == 0o600
    grade("--course", course)
    (course / "solutions/linear_regression/test_flaky.py").write_text(
        "from autograder.checks import check\n"
        "@check('normal_eqn', points=1)\n"
        "def test_flaky(student):\n"
        "    'Breaks, but only once students are being graded.'\n"
        "    import multiprocessing\n"
        "    return 1 / (multiprocessing.parent_process() is None)\n"
    )
    assert "test_flaky, line 6: ZeroDivisionError" in grade("--jobs", 2, code=1)
    row = grades(tmp_path / "out")["ada"]
    assert (row["status"], row["score"]) == ("grader_error", "")


def test_student_text_stays_text_in_the_terminal(cli, tmp_path, work):
    path = tmp_path / "w.py"
    path.write_text(work("def normal_eqn(X, y):\n    raise OSError('\\x1b]0;title\\x07[bold]x')\n"))
    shown = cli("check", "linear_regression", path, code=1).stdout
    assert "?]0;title?[bold]x" in shown
    assert "\x1b" not in shown


@pytest.mark.parametrize("encoding", ["cp1252", "gbk", "ascii"])
def test_output_in_a_narrow_encoding(submissions, tmp_path, encoding):
    (submissions / "Zoë 한 王.pdf").write_bytes(b"%PDF-1.4")
    runner, out = CliRunner(charset=encoding), str(tmp_path / "out")
    graded = runner.invoke(
        main, ["grade", "linear_regression", str(submissions), "--out", out, "--jobs", "1"]
    )
    assert (graded.exit_code, "Graded 3 of 5" in graded.output) == (0, True)
    shown = runner.invoke(main, ["reproduce", out, "ben"])
    assert (shown.exit_code, "twice too large" in shown.output) == (0, True)


def test_demo(cli, tmp_path):
    assert str(tmp_path / "report.html") in cli("demo", "--out", tmp_path).stdout
    found = scores(tmp_path)
    assert (len(found), found["reference"], found["stub"]) == (30, "100.0", "0.0")
    results = [json.loads(path.read_text()) for path in (tmp_path / "results").iterdir()]
    assert any("compute_cost" in result["parts"] for result in results)
    statuses = {part["status"] for result in results for part in result["parts"].values()}
    assert statuses >= {"passed", "failed", "timeout", "unattempted", "blocked"}


@pytest.mark.parametrize(
    "code", ["", NOT_HALVED + PLAIN_INVERSE, "def normal_eqn(X, y):\n    pass"]
)
def test_grade_check_and_pytest_give_the_same_verdicts(
    command, quick_cli, work, assignment, tmp_path, code
):
    (tmp_path / "class").mkdir()
    path = tmp_path / "class" / "s.py"
    path.write_text(work(code))
    command("grade", "linear_regression", path.parent, "--out", tmp_path / "out")
    graded = json.loads((tmp_path / "out/results/s.json").read_text())["parts"]
    checked = json.loads(
        quick_cli("check", "linear_regression", path, "--json", code=bool(code)).stdout
    )
    assert checked["parts"] == graded

    # The work came with its handout, of which nothing may be run.
    (path.parent / "checks").mkdir()
    for name in ("check.pyz", "checks/practice.msgpack", "conftest.py"):
        (path.parent / name).write_text("raise RuntimeError")
    options = ["-rp", "-q", "--tb=no", "-p", "no:cacheprovider", "--submission", path]
    line = [sys.executable, "-m", "pytest", assignment.public, *options]
    done = subprocess.run(line, cwd=tmp_path, capture_output=True, text=True)
    passed = {line.rpartition("::")[2] for line in done.stdout.splitlines() if "PASSED" in line}
    checks = {c["name"]: bool(c["passed"]) for part in graded.values() for c in part["checks"]}
    assert {name: name in passed for name in checks} == checks
    assert "test_quiz" in passed
    assert done.returncode == bool(code)
