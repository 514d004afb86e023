"""`grade` where the kernel has no Landlock, and where nothing confines."""

import json
import shlex
import shutil
import subprocess
import tempfile
from dataclasses import replace
from pathlib import Path, PureWindowsPath

import pytest
from other_user import LIBRARIES, PUBLIC_PYTHON, VERSION, needs_another_user

import autograder
from autograder.cli import container
from autograder.course.prepare import policy
from autograder.grading import batch

# The kernel then answers as one without Landlock does, to this process and all that it starts.
WITHOUT_LANDLOCK = """
import errno, pyseccomp
from autograder.cli import main
calls = pyseccomp.SyscallFilter(pyseccomp.ALLOW)
calls.add_rule(pyseccomp.ERRNO(errno.ENOSYS), "landlock_create_ruleset")
calls.load()
main()
"""
SNOOP = """
def compute_cost(X, y, theta):
    import ctypes, os
    libc = ctypes.CDLL(None)  # So that only the system can refuse.
    found = [path for path in {paths!r} if libc.open(path.encode(), 0) >= 0]
    left = libc.open({note!r}.encode(), os.O_CREAT | os.O_WRONLY, 0o666) >= 0
    raise ValueError(f"root: {{os.getuid() == 0}}, found: {{found}}, left: {{left}}")
"""


@pytest.fixture
def disk():
    # pytest's own folders are closed to other users.
    with tempfile.TemporaryDirectory() as name:
        Path(name).chmod(0o1777)
        yield Path(name)


@needs_another_user
def test_without_landlock_root_grades_once_the_secrets_are_closed(disk, copy_course, work):
    subprocess.run([PUBLIC_PYTHON, "-m", "venv", "--without-pip", disk / "env"], check=True)
    packages = disk / f"env/lib/python{VERSION}/site-packages"
    (packages / "lent.pth").write_text(str(LIBRARIES))
    shutil.copytree(autograder.__path__[0], packages / "autograder")
    course = copy_course(disk / "course").assignment("linear_regression")
    (disk / "class").mkdir()
    (disk / "course/.git").mkdir()
    # Its files can be opened by name, though it cannot be listed.
    course.staff.parent.chmod(0o711)
    paths = [course.reference, course.state / "seed", disk / "class/ada.py", disk / "out/run.json"]
    snoop = SNOOP.format(paths=list(map(str, paths)), note=str(disk / "note"))
    (disk / "class/snoop.py").write_text(work(snoop))
    (disk / "class/ada.py").write_text(work("import numpy.polynomial\nopen('own', 'w').close()\n"))

    def grade():
        command = [disk / "env/bin/python", "-c", WITHOUT_LANDLOCK, "grade", course.name, "class"]
        command += ["--out", "out", "--course", "course", "--jobs", "2"]
        how = {"capture_output": True, "text": True, "timeout": 280}
        return subprocess.run(command, cwd=disk, env={}, **how)

    refused = grade()
    assert refused.returncode == 1 and not (disk / "out/run.json").exists()
    (chmod,) = (shlex.split(line) for line in refused.stderr.split("\n") if " chmod " in line)
    assert chmod[2:] == [str(disk / name) for name in ("course/solutions", "class", "course/.git")]
    subprocess.run(chmod, check=True)

    done = grade()
    assert done.returncode == 0 and "runs as an unused user" in done.stderr, done.stderr
    results = {path.stem: json.loads(path.read_text()) for path in disk.glob("out/results/*")}
    assert results["ada"]["score"] == 100
    said = results["snoop"]["parts"]["compute_cost"]["message"]
    assert "root: False, found: [], left: True" in said
    assert not (disk / "note").exists()


def test_the_refusal_gives_this_command_for_a_container(
    quick_cli, copy_course, work, tmp_path, monkeypatch
):
    monkeypatch.setattr(batch, "policy", lambda *given: replace(policy(*given), fork=False))
    course, late = copy_course(tmp_path / "my course").root, tmp_path / "late"
    monkeypatch.chdir(course)
    late.mkdir()
    (late / "ada.py").write_text(work())
    said = quick_cli("grade", "linear_regression", "../late", "--out", "out", "--reveal", code=1)
    assert "not Linux" in said.output and "--file Containerfile" in said.output
    (words,) = (shlex.split(line) for line in said.output.split("\n") if " run --rm " in line)
    assert words[words.index("autograder-state:/root/.local/state") + 1 :] == [
        *("--volume", f"{late}:{late}", "--volume", f"{course}:{course}"),
        *("--workdir", str(course), "autograder"),
        *("grade", "linear_regression", str(late), "--out", str(course / "out"), "--reveal"),
    ]
    assert container.inside(PureWindowsPath(r"C:\Users\Ada L\late")) == "/mnt/c/Users/Ada L/late"
