"""Makes plain pytest run an assignment's checks. It is idle, and light, in any other folder."""

from collections.abc import Iterable
from pathlib import Path
from types import ModuleType
from typing import TYPE_CHECKING, Any

import pytest

if TYPE_CHECKING:
    from autograder.handout.pytest_runner import PytestRunner

# In a course, and in a handout.
_MARKERS = ("assignment.toml", "practice.msgpack")
_BENCHES = pytest.StashKey[dict[Path, "PytestRunner"]]()


def pytest_addoption(parser: pytest.Parser) -> None:
    parser.addoption("--submission", metavar="FILE", help="the work that the checks are run on")


def _bench(config: pytest.Config, folder: Path) -> "PytestRunner":
    from autograder.handout.pytest_runner import PytestRunner

    benches = config.stash.setdefault(_BENCHES, {})
    if folder not in benches:
        named = config.getoption("submission")
        benches[folder] = PytestRunner(
            folder, config.invocation_params.dir / named if named else None
        )
        config.add_cleanup(benches[folder].close)
    return benches[folder]


def _staff_folder(public: Path) -> Path:
    return public.parent.parent / "solutions" / public.name


class Checks(pytest.Module):
    """A file of checks, public or hidden, of the assignment in `folder`."""

    def __init__(self, *, folder: Path, **arguments: Any) -> None:
        super().__init__(**arguments)
        self.folder = folder

    def _getobj(self) -> ModuleType:
        from autograder.checks.declare import import_checks, importing_from

        with importing_from([self.folder, self.path.parent]):
            return import_checks(self.path)

    @property
    def bench(self) -> "PytestRunner":
        return _bench(self.config, self.folder)


class Quiz(pytest.Item):
    def runtest(self) -> None:
        _bench(self.config, self.path.parent).run_quiz()


class Remainder(pytest.File):
    """What is not in the public files: the hidden checks and the quiz."""

    def collect(self) -> Iterable[pytest.Item | pytest.Collector]:
        folder = self.path.parent
        if self.path.name == _MARKERS[0]:
            for path in sorted(_staff_folder(folder).glob("test_*.py")):
                yield Checks.from_parent(self, path=path, folder=folder)
        yield Quiz.from_parent(self, name="test_quiz")


def pytest_collect_file(file_path: Path, parent: pytest.Collector) -> pytest.Collector | None:
    return Remainder.from_parent(parent, path=file_path) if file_path.name in _MARKERS else None


@pytest.hookimpl(tryfirst=True)
def pytest_pycollect_makemodule(module_path: Path, parent: pytest.Collector) -> Checks | None:
    home = module_path.parent
    for folder in (home, home.parent.parent / "assignments" / home.name):
        if any((folder / marker).exists() for marker in _MARKERS):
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
    pyfuncitem.parent.bench.run(pyfuncitem.name, pyfuncitem.obj)
    return True
