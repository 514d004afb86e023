"""Fixtures that the whole suite shares."""

import os
import shutil
import subprocess
import sys

import pytest
from click.testing import CliRunner
from hypothesis import settings

from autograder.cli import main
from autograder.course.course import BUNDLED, Course, init
from autograder.course.prepare import policy, prepare
from autograder.course.samples import Composer
from autograder.evaluation.judge import Judge
from autograder.loading.plan import Plan
from autograder.sandbox import canary, wire
from autograder.sandbox.session import Session

settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
settings.load_profile("seeded")


def pytest_addoption(parser):
    parser.addoption("--no-skips", action="store_true", help="count a skipped test as failed")


def pytest_collection_modifyitems(items):
    """The slowest files go first, so that the workers end together."""
    slow = ("tests/test_installed.py", "tests/course/", "tests/grading/", "tests/handout/")
    items.sort(key=lambda item: not item.nodeid.startswith(slow))


def without_skips(report, config):
    if report.skipped and config.getoption("no_skips") and not hasattr(report, "wasxfail"):
        report.outcome, report.longrepr = "failed", f"With --no-skips: {report.longrepr[2]}"
    return report


@pytest.hookimpl(wrapper=True, tryfirst=True)
def pytest_runtest_makereport(item):
    return without_skips((yield), item.config)


@pytest.hookimpl(wrapper=True, tryfirst=True)
def pytest_make_collect_report(collector):
    return without_skips((yield), collector.config)


@pytest.fixture(scope="session", autouse=True)
def private_state(tmp_path_factory, request):
    """The bundled course's seed and recordings stay out of the user's own state folder.

    The workers of one run share them, so that each assignment is compiled once.
    """
    own = tmp_path_factory.getbasetemp()
    run = own.parent if hasattr(request.config, "workerinput") else own
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("XDG_STATE_HOME", str(run / "state"))
        yield


@pytest.fixture(scope="session")
def assignment(private_state):
    return Course(BUNDLED).assignment("linear_regression")


@pytest.fixture(scope="session")
def prepared(assignment):
    return prepare(assignment)


@pytest.fixture(scope="session")
def copy_course(prepared):
    """Copies the bundled course to a folder, with all that was drawn for linear_regression."""

    def copy(folder):
        course, state, name = init(folder), prepared.assignment.state, prepared.assignment.name
        shutil.copy(state / "seed", course.state)
        shutil.copytree(state / name, course.state / name)
        return course

    return copy


@pytest.fixture(scope="session")
def composer(assignment):
    return Composer(assignment)


@pytest.fixture(scope="session")
def judge(prepared):
    with canary.best_available(policy(prepared.assignment, "landlock")) as sandbox:
        yield Judge(prepared.spec, prepared.checks, sandbox, prepared.secrets)


@pytest.fixture(scope="session")
def call(judge):
    """Loads `sources` in a child, calls one function, and gives the outcome."""

    def run(sources, name, *args, sandbox=judge.sandbox, form="exact"):
        with Session(sandbox, Plan(tuple(sources), {name: (name,)}), seconds=10) as session:
            return wire.outcome(session.run(name, [wire.request(name, "call", args, form=form)])[0])

    return run


@pytest.fixture(scope="session")
def work(composer):
    """A script: `code`, and the reference's own for whatever `code` does not define."""
    return lambda code="": "\n\n".join(composer.cells(code))


@pytest.fixture(scope="session")
def cli(tmp_path_factory):
    """Runs the real command, away from the checkout, and requires its exit code."""
    elsewhere = tmp_path_factory.mktemp("elsewhere")

    def run(*arguments, code=0, cwd=elsewhere, **environment):
        done = subprocess.run(
            [sys.executable, "-m", "autograder", *map(str, arguments)],
            cwd=cwd,
            env=os.environ | environment,
            capture_output=True,
            text=True,
            timeout=280,
        )
        assert done.returncode == code, done.stdout + done.stderr
        assert "Traceback" not in done.stderr
        return done

    return run


@pytest.fixture(scope="session")
def quick_cli():
    """As `cli`, but in this process, which spares the time of starting Python."""

    def run(*arguments, code=0):
        done = CliRunner().invoke(main, list(map(str, arguments)), catch_exceptions=False)
        assert done.exit_code == code, done.output
        return done

    return run
