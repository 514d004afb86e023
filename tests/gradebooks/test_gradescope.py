"""The bundle's own scripts, in Gradescope's folder layout. Only the downloads are stood in for."""

import json
import os
import shutil
import stat
import subprocess
import sys
import sysconfig
import tempfile
import zipfile
from importlib import metadata
from pathlib import Path

import pytest
from other_user import PUBLIC_PYTHON, VERSION, needs_another_user
from packaging.requirements import Requirement
from packaging.utils import canonicalize_name

from autograder.errors import UserError
from autograder.gradebooks.gradescope import bundle as gradescope
from autograder.sandbox import wire
from autograder.sources import Cell, Source

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="Gradescope runs Linux")

UV = """#!/bin/sh
for last; do :; done
if [ "$1" = venv ]; then exec {python} -m venv --without-pip "$last"; fi
"""
NOT_HALVED = """
def compute_cost(X, y, theta):
    return float(((X @ theta - y) ** 2).mean())
"""
SNOOP = """
def compute_cost(X, y, theta):
    import ctypes, os, scipy.linalg
    # Through libc, so that only the system can refuse.
    found = [path for path in {paths!r} if ctypes.CDLL(None).open(path.encode(), 0) >= 0]
    raise ValueError(f"<b>root: {{os.getuid() == 0}}, found: {{found}}</b>\\x1b")
"""


def not_installed_by(requirements):
    """The modules here that installing `requirements` would not bring."""
    wanted, todo = set(), [Requirement(line) for line in requirements]
    while todo:
        each = todo.pop()
        name = canonicalize_name(each.name)
        if name not in wanted and (not each.marker or each.marker.evaluate({"extra": ""})):
            wanted.add(name)
            todo += map(Requirement, metadata.requires(name) or ())
    return [
        module
        for module, owners in metadata.packages_distributions().items()
        if module.isidentifier() and module != "autograder"
        if not wanted & set(map(canonicalize_name, owners))
    ]


class Container:
    def __init__(self, disk, bundle):
        self.root = disk / "autograder"
        self.zip = disk / "tmp/autograder.zip"
        self.zip.parent.mkdir()
        shutil.copyfile(bundle, self.zip)
        shutil.unpack_archive(self.zip, self.root / "source")
        shutil.copyfile(self.root / "source/run_autograder", self.root / "run_autograder")
        (self.root / "run_autograder").chmod(0o755)
        self.environment = {"AUTOGRADER_ROOT": str(self.root), "HOME": str(Path.home())}
        self.environment["PATH"] = f"{disk}:{os.defpath}"
        for name, script in {
            "uv": UV.format(python=PUBLIC_PYTHON or sys.executable),
            "apt-get": "#!/bin/sh\n",
            "ldconfig": "#!/bin/sh\n",
        }.items():
            (disk / name).write_text(script)
            (disk / name).chmod(0o755)
        self.absent = not_installed_by((self.root / "source/requirements.txt").read_text().split())
        self.lack()
        subprocess.run(["bash", self.root / "source/setup.sh"], env=self.environment, check=True)

    def lack(self, *modules):
        """Lends it our libraries, as far as the bundle asks for them."""
        folder = self.root / f"runtime/venv/lib/python{VERSION}/site-packages"
        folder.mkdir(parents=True, exist_ok=True)
        (folder / "lent.pth").write_text(
            f"{sysconfig.get_path('purelib')}\n"
            f"import sys; sys.modules.update(dict.fromkeys({[*self.absent, *modules]}))\n"
        )

    def submit(self, text, name="work.py", lacking=(), code=0):
        self.lack(*lacking)
        for folder in ("submission", "results"):
            shutil.rmtree(self.root / folder, ignore_errors=True)
            (self.root / folder).mkdir()
        (self.root / "submission" / name).write_text(text)
        (self.root / "submission_metadata.json").write_text("{}")
        done = subprocess.run(
            [self.root / "run_autograder"],
            cwd=self.root,
            env=self.environment,
            capture_output=True,
            text=True,
            timeout=200,
        )
        assert done.returncode == code, done.stdout + done.stderr
        self.log = done.stdout
        return json.loads((self.root / "results/results.json").read_text())


@pytest.fixture(scope="module")
def bundle(prepared, tmp_path_factory):
    path = tmp_path_factory.mktemp("bundle") / "bundle.zip"
    gradescope.release(prepared, path)
    return path


@pytest.fixture(scope="module")
def container(bundle):
    # pytest's own folders are closed to other users.
    with tempfile.TemporaryDirectory() as disk:
        Path(disk).chmod(0o755)
        yield Container(Path(disk), bundle)


def visible(report):
    tests = [test for test in report["tests"] if test["visibility"] == "visible"]
    return {"output": report["output"], "tests": tests}


def by_name(report):
    return {test["name"]: test for test in report["tests"]}


def test_the_command_writes_a_private_bundle(cli, prepared, tmp_path):
    path = tmp_path / "new/bundle.zip"
    assert "solutions" in cli("release", "linear_regression", "--gradescope", path).stdout
    assert stat.S_IMODE(path.stat().st_mode) == 0o600
    with zipfile.ZipFile(path) as archive:
        assert archive.getinfo("run_autograder").external_attr >> 16 & stat.S_IXUSR
        assert b"://" not in archive.read("setup.sh")
        requirements = archive.read("requirements.txt").decode().split()
    assert f"numpy=={metadata.version('numpy')}" in requirements
    assert f"scipy=={metadata.version('scipy')}" in requirements
    assert not {"autograder", "nbgrader"} & {Requirement(line).name for line in requirements}


def test_it_holds_only_the_modules_that_it_imports(prepared, tmp_path):
    gradescope.release(prepared, tmp_path / "bundle.zip")
    with zipfile.ZipFile(tmp_path / "bundle.zip") as archive:
        folders = {name.split("/")[1] for name in archive.namelist() if "/" in name}
    assert "evaluation" in folders
    assert not folders & {"bundled", "cli", "audit", "demo"}


def test_a_folder_is_no_name_for_the_bundle(prepared, tmp_path):
    with pytest.raises(UserError, match=r"FILE\.zip"):
        gradescope.release(prepared, tmp_path)


def test_grades_equal_the_local_ones(container, judge, work):
    text = work(NOT_HALVED)
    report = container.submit(text)
    local = judge.result("student", [Source("work.py", (Cell(None, text),))])
    assert 0 < report["score"] == local.score < local.max_score
    scored = {t["name"]: (t["score"], t["max_score"]) for t in report["tests"] if "score" in t}
    assert scored == {name: (part.score, part.max_score) for name, part in local.parts.items()}
    assert local.parts["compute_cost"].hint in by_name(visible(report))["compute_cost"]["output"]
    assert "Isolation: landlock" in container.log


def test_what_is_visible_does_not_tell_right_quiz_answers_from_wrong(container, prepared, work):
    keys = prepared.secrets.keys
    missing, malformed, *rest = keys
    right = {name: keys[name].accepted[0] for name in rest} | {malformed: "no idea"}
    wrong = right | {rest[0]: "b" if right[rest[0]] == "a" else "a"}
    better, worse = (container.submit(work(f"quiz_answers = {a}")) for a in (right, wrong))
    assert better["score"] > worse["score"]
    assert visible(better) == visible(worse)
    form = visible(worse)["tests"][-1]
    assert "score" not in form
    assert f"Not answered yet: {missing}." in form["output"]
    assert f"{malformed}: 'no idea'" in form["output"]
    assert keys[rest[0]].explanation in by_name(worse)["quiz"]["output"]
    assert by_name(worse)["quiz"]["visibility"] == "after_published"


def test_the_answer_to_a_grading_input_waits_for_publication(container, prepared, work):
    # It is wrong on one grading input alone, so that no practice input can be shown.
    answer = prepared.secrets.grading["test_cost_scales"].examples[0].answers[0]
    y = wire.read_request(answer.request).args[1].tolist()
    report = container.submit(work(NOT_HALVED.rstrip() + f" / 2 + (y.tolist() == {y})\n"))
    assert "Expected:" not in json.dumps(visible(report))
    later = by_name(report)["compute_cost: the expected answer"]
    assert "Expected:" in later["output"]
    assert later["visibility"] == "after_published"
    assert "score" not in later


def test_a_written_answer_is_left_to_gradescopes_own_rubric(quick_cli, tmp_path):
    course, disk = tmp_path / "course", tmp_path / "disk"
    for folder in (course / "assignments", course / "solutions", disk):
        folder.mkdir(parents=True)
    quick_cli("new", "why", "--course", course)
    manifest, reference = (
        course / "assignments/why/assignment.toml",
        course / "solutions/why/why.py",
    )
    manifest.write_text("score_written = true\n" + manifest.read_text())
    solved = reference.read_text()
    reference.write_text(solved + '\n# %% [markdown] tags=["written"] points=5\n# Why?\n')
    quick_cli("build", "--course", course)
    quick_cli("release", "why", "--gradescope", tmp_path / "bundle.zip", "--course", course)
    container = Container(disk, tmp_path / "bundle.zip")
    blank = (course / "assignments/why/why.py").read_text() + solved
    for text, reminded in ((blank, True), (blank.replace("YOUR ANSWER HERE", "Because."), False)):
        report = container.submit(text)
        assert report["score"] == sum(test.get("max_score", 0) for test in report["tests"]) == 10
        assert ("written-1" in by_name(visible(report))) == reminded


def test_unreadable_work_is_told_why_and_is_flagged(container):
    report = container.submit("%PDF-1.4\n", name="<b>work.pdf")
    assert (report["score"], report["extra_data"]) == (0, {"status": "unreadable"})
    assert "not your grade" in report["output"]
    assert report["tests"] == []
    assert "<b>work.pdf" in report["output"]
    assert report["output_format"] == "text"


@needs_another_user
def test_without_landlock_another_user_runs_the_code(container, work):
    names = (f"source/{gradescope.PACKED}", "results", "submission_metadata.json")
    paths = [str(container.zip), *(str(container.root / name) for name in names)]
    report = container.submit(work(SNOOP.format(paths=paths)), lacking=["landlock"])
    assert "Isolation: user" in container.log
    tests = by_name(report)
    assert "<b>root: False, found: []</b>\ufffd" in tests["compute_cost"]["output"]
    assert tests["compute_cost"]["output_format"] == "text"
    assert tests["normal_eqn"]["status"] == "passed"


def test_without_confinement_nothing_is_run_or_scored(container, work):
    report = container.submit(work(), lacking=["pyseccomp"], code=1)
    assert (report["score"], report["extra_data"]) == (0, {"status": "grader_error"})
    assert report["tests"] == []
    assert "no score yet" in report["output"]
    assert "cannot be confined" in container.log
    assert "seccomp" not in json.dumps(report)
