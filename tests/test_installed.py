"""The package as users get it: from a wheel or a git URL, as root or as an ordinary user."""

import os
import shutil
import subprocess
import sys
import sysconfig
import tempfile
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[1]
LIBRARIES = sysconfig.get_path("purelib")
NOBODY = 65534

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="it tests confinement")


def run(*command, **options):
    done = subprocess.run(list(map(str, command)), capture_output=True, text=True, **options)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


def as_user(uid):
    return {} if uid == os.getuid() else {"user": uid, "group": uid, "extra_groups": []}


def python_for(uid):
    """One that this user can run, and that can import the tests' own libraries."""
    probe = f"import sys; sys.path.append({LIBRARIES!r}); import numpy"
    for python in (sys.executable, "/usr/bin/python{}.{}".format(*sys.version_info)):
        try:
            run(python, "-c", probe, cwd="/", **as_user(uid))
        except (OSError, AssertionError):
            continue
        return python
    pytest.skip(f"user {uid} cannot use this Python and its libraries")


@pytest.fixture
def place():
    """Unlike pytest's own folders, it is open to another user."""
    with tempfile.TemporaryDirectory() as folder:
        os.chmod(folder, 0o777)
        yield Path(folder)


@pytest.fixture(scope="module")
def wheel(tmp_path_factory):
    """The copy of the checkout that it was built from lies beside it."""
    copy = tmp_path_factory.mktemp("built") / "checkout"
    shutil.copytree(ROOT, copy, ignore=shutil.ignore_patterns(".*", "__pycache__"))
    run(sys.executable, "-m", "build", "--wheel", "--no-isolation", "-o", copy.parent, copy)
    return next(copy.parent.glob("*.whl"))


# From the checkout as this user, the rest of the suite is just that.
OTHER_USER = [("wheel", NOBODY), ("checkout", NOBODY)] if os.getuid() == 0 else []


@pytest.mark.parametrize(("origin", "uid"), [("wheel", os.getuid()), *OTHER_USER])
def test_containment_holds(place, wheel, origin, uid):
    copy = place / "checkout"
    shutil.copytree(wheel.with_name("checkout"), copy)
    python = install(place, uid, *[wheel] * (origin == "wheel"))
    if origin == "checkout":
        next(place.glob("env/lib/*/site-packages")).joinpath("checkout.pth").write_text(str(copy))
    shutil.copytree(copy / "tests", place / "tests")
    options = {"cwd": place, "env": {"HOME": str(place), "PATH": os.defpath}, **as_user(uid)}
    where = run(python, "-c", "import autograder; print(autograder.__file__)", **options)
    assert ("site-packages" in where) == (origin == "wheel") and where.startswith(str(place))
    tests = ["tests/sandbox/test_containment.py", "tests/sandbox/test_misbehaviour.py"]
    chosen = "containment or (own_parts and (exit or crash or files or reply or memory or sleep))"
    run(python, "-m", "pytest", *tests, "-k", chosen, "--basetemp", place / "temp", **options)


def install(place, uid, *what):
    run(python_for(uid), "-m", "venv", "--without-pip", place / "env")
    next(place.glob("env/lib/*/site-packages")).joinpath("libraries.pth").write_text(LIBRARIES)
    python = place / "env/bin/python"
    if what:
        pip = [sys.executable, "-m", "pip", "--python", python, "install", "--no-deps"]
        run(*pip, "--no-build-isolation", "--ignore-installed", *what)
    return python


@pytest.mark.skipif(not (ROOT / ".git").exists(), reason="this is not a git checkout")
def test_demo_works_when_installed_from_a_git_url(place):
    install(place, os.getuid(), f"git+{ROOT.as_uri()}")
    assert "Graded 29 of 30" in run(place / "env/bin/autograder", "demo", cwd=place)
