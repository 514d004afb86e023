"""Makes plain pytest run an assignment's checks. It is idle, and light, in any other folder."""

import importlib
import sys
from collections import Counter
from collections.abc import Iterable, Iterator
from itertools import pairwise
from pathlib import Path
from types import ModuleType
from typing import TYPE_CHECKING, Any

import pytest

if TYPE_CHECKING:
    from autograder.handout.pytest_runner import PytestRunner

_IN_COURSE, _IN_HANDOUT = "assignment.toml", "practice.msgpack"
_RUNNERS = pytest.StashKey[dict[Path, "PytestRunner"]]()
_CASE = pytest.StashKey[int]()


def _places(config: pytest.Config) -> Iterator[Path]:
    """The folders that pytest was pointed at or started in, and the two above each."""
    start, words = config.invocation_params.dir, map(str, config.invocation_params.args)
    named = (
        start / word.partition("::")[0]
        for before, word in pairwise(["", *words])
        # Work is often handed in with its handout, whose engine staff must not run.
        if not word.startswith("-") and before != "--submission"
    )
    for path in (start, *named):
        yield from (path, *path.parents[:3])


def _has_checks(folder: Path) -> bool:
    try:
        return (folder / "checks" / _IN_HANDOUT).is_file() or any(
            folder.glob(f"assignments/*/{_IN_COURSE}")
        )
    except (OSError, ValueError):  # The word was no path.
        return False


def pytest_addoption(parser: pytest.Parser, pluginmanager: pytest.PytestPluginManager) -> None:
    """Only where there are checks, since other projects have a `--submission` of their own."""
    config: Any = pluginmanager.get_plugin("pytestconfig")
    if any(map(_has_checks, _places(config))) and not _other_checker(config):
        parser.addoption("--submission", metavar="FILE", help="the work that the checks are run on")


def _other_checker(config: pytest.Config) -> bool:
    """Whether this is a handout, and we are not the engine that came with it."""
    checkers = (folder / "check.pyz" for folder in _places(config) if _has_checks(folder))
    return "check.pyz" not in Path(__file__).parts and any(path.is_file() for path in checkers)


@pytest.hookimpl(tryfirst=True)
def pytest_load_initial_conftests(early_config: pytest.Config) -> None:
    """A handout is read by its own engine, of whichever version. Its conftest.py loads that."""
    if _other_checker(early_config):
        early_config.pluginmanager.unregister(sys.modules[__name__])
        for name in [name for name in sys.modules if name.partition(".")[0] == "autograder"]:
            del sys.modules[name]


def _runner(config: pytest.Config, folder: Path) -> "PytestRunner":
    from autograder.handout.pytest_runner import PytestRunner

    runners = config.stash.setdefault(_RUNNERS, {})
    if folder not in runners:
        kind = PytestRunner
        if (folder / _IN_COURSE).exists():
            # By name, so that the staff's code is not packed into a handout with ours.
            kind = importlib.import_module("autograder.course.live_search").SearchingRunner
        named = config.getoption("submission", None)
        runners[folder] = kind(folder, config.invocation_params.dir / named if named else None)
        config.add_cleanup(runners[folder].cleanup.close)
    return runners[folder]


class Checks(pytest.Module):
    """A file of checks, public or hidden, of the assignment in `folder`."""

    def __init__(self, *, folder: Path, **arguments: Any) -> None:
        super().__init__(**arguments)
        self.folder = folder

    def _getobj(self) -> ModuleType:
        from autograder.checks.declare import import_checks, importing_from

        with importing_from([self.folder, self.path.parent]):
            return import_checks(self.path)

    def collect(self) -> Iterable[pytest.Item | pytest.Collector]:
        seen: Counter[str] = Counter()
        for item in super().collect():
            if isinstance(item, pytest.Function):
                item.stash[_CASE] = seen[item.originalname]
                seen[item.originalname] += 1
            yield item


class WholePart(pytest.Item):
    """A part that the checks here do not cover."""

    def runtest(self) -> None:
        _runner(self.config, self.path.parent).run_part(self.name.removeprefix("test_"))


class Remainder(pytest.File):
    """What is not in the public files: the hidden checks, the quiz and, at home, the variables."""

    def collect(self) -> Iterable[pytest.Item | pytest.Collector]:
        folder, parts = self.path.parent, ["quiz"]
        if self.path.name == _IN_COURSE:
            for path in sorted(
                (folder.parent.parent / "solutions" / folder.name).glob("test_*.py")
            ):
                yield Checks.from_parent(self, path=path, folder=folder)
        else:
            parts[:0] = _runner(self.config, folder).judge.spec.manifest.variables
        yield from (WholePart.from_parent(self, name=f"test_{part}") for part in parts)


def _is_marker(path: Path) -> bool:
    """Other projects have files called assignment.toml too."""
    in_course = (
        path.name == _IN_COURSE and (path.parents[2] / "solutions").is_dir()
        if len(path.parents) > 2
        else False
    )
    return (in_course or path.name == _IN_HANDOUT) and path.is_file()


def pytest_collect_file(file_path: Path, parent: pytest.Collector) -> pytest.Collector | None:
    return Remainder.from_parent(parent, path=file_path) if _is_marker(file_path) else None


@pytest.hookimpl(tryfirst=True)
def pytest_pycollect_makemodule(module_path: Path, parent: pytest.Collector) -> Checks | None:
    home = module_path.parent
    for folder in (home, home.parent.parent / "assignments" / home.name):
        if _is_marker(folder / _IN_COURSE) or _is_marker(folder / _IN_HANDOUT):
            return Checks.from_parent(parent, path=module_path, folder=folder)
    return None


@pytest.fixture
def student() -> None:
    """The work that is being checked. It is handed to a check when the check is called."""


@pytest.fixture
def reference() -> None:
    """The staff's solution, or its recorded answers. It is handed over likewise."""


@pytest.hookimpl(tryfirst=True)
def pytest_pyfunc_call(pyfuncitem: pytest.Function) -> bool | None:
    if not isinstance(pyfuncitem.parent, Checks):
        return None
    runner = _runner(pyfuncitem.config, pyfuncitem.parent.folder)
    runner.run(pyfuncitem.originalname, pyfuncitem.stash[_CASE])
    return True
