"""How a pytest function becomes a check, and how the checks of a folder are found."""

import importlib
import inspect
import sys
import traceback
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from types import ModuleType
from typing import Any, Literal, TypeVar

from autograder.errors import AuthorError

Test = TypeVar("Test", bound=Callable[..., None])
# Run in this order, so that a crash on an edge cannot cost more than the edge.
Tier = Literal["core", "edge", "note"]

FIXTURES = ("student", "reference")


@dataclass(frozen=True)
class Terms:
    part: str
    points: float
    tier: Tier
    mistake: str | None = None


@dataclass(frozen=True, eq=False)
class Check:
    name: str
    title: str
    terms: Terms
    test: Any
    path: Path
    hidden: bool

    @property
    def drawn(self) -> bool:
        return hasattr(self.test, "hypothesis")

    @cached_property
    def fixtures(self) -> list[str]:
        return list(inspect.signature(self.test).parameters)

    @cached_property
    def body(self) -> Callable[..., None]:
        """The test without Hypothesis around it."""
        body: Callable[..., None] = self.test.hypothesis.inner_test if self.drawn else self.test
        return body


def check(
    part: str,
    points: float | None = None,
    *,
    examples: int = 10,
    edge: bool = False,
    mistake: str | None = None,
) -> Callable[[Test], Test]:
    """Makes a test earn `points` in `part`. `mistake` names the only way to fail it."""
    if points is None or not points > 0:
        raise ValueError(f'a check needs its points, as in @check("{part}", points=2)')
    return _marker(Terms(part, points, "edge" if edge else "core", mistake), examples)


def note(part: str) -> Callable[[Test], Test]:
    """Makes a test cost nothing: when it fails, its docstring is shown as a remark."""
    return _marker(Terms(part, 0, "note"), examples=3)


def _marker(terms: Terms, examples: int) -> Callable[[Test], Test]:
    def mark(test: Test) -> Test:
        if hasattr(test, "hypothesis"):
            from hypothesis import HealthCheck, settings

            # One more, since Hypothesis opens with its simplest example, whatever the seed.
            test = settings(
                max_examples=examples + 1,
                deadline=None,
                database=None,
                derandomize=False,
                print_blob=False,
                report_multiple_bugs=False,
                suppress_health_check=list(HealthCheck),
            )(test)
        test.terms = terms  # type: ignore[attr-defined]
        return test

    return mark


@contextmanager
def importing_from(folders: Sequence[Path]) -> Iterator[None]:
    """Forgets the modules afterwards, since every assignment has a `test_public`."""
    names = {path.stem for folder in folders for path in folder.glob("*.py")}
    shadowed = {name: sys.modules.pop(name) for name in names & sys.modules.keys()}
    path, no_bytecode = sys.path[:], sys.dont_write_bytecode
    sys.path[:0] = map(str, folders)
    sys.dont_write_bytecode = True
    importlib.invalidate_caches()
    try:
        yield
    finally:
        sys.path[:], sys.dont_write_bytecode = path, no_bytecode
        for name in names:
            sys.modules.pop(name, None)
        sys.modules.update(shadowed)


def collect(public: Path, hidden: Path | None = None) -> list[Check]:
    folders = [public, hidden] if hidden else [public]
    checks: dict[str, Check] = {}
    with importing_from(folders):
        for path in (path for folder in folders for path in sorted(folder.glob("test_*.py"))):
            for name, test in vars(import_checks(path)).items():
                if name.startswith("test") and callable(test):
                    if name in checks:
                        raise AuthorError(path, f"{name} is also in {checks[name].path.name}")
                    checks[name] = _declared(name, test, path, hidden=path.parent != public)
    return list(checks.values())


def import_checks(path: Path) -> ModuleType:
    try:
        module = importlib.import_module(path.stem)
    except Exception as error:
        raise AuthorError(path, blame(error, path)) from None
    if Path(str(module.__file__)) != path:
        raise AuthorError(path, "give it another name than the file of public checks")
    return module


def blame(error: BaseException, path: Path) -> str:
    """The error, with the last line of `path` that led to it."""
    frames = traceback.extract_tb(error.__traceback__)
    lines = [f"line {frame.lineno}: " for frame in frames if frame.filename == str(path)]
    kind = "" if isinstance(error, AssertionError) and str(error) else f"{type(error).__name__}: "
    return f"{lines[-1] if lines else ''}{kind}{error}"


def _declared(name: str, test: Any, path: Path, hidden: bool) -> Check:
    if not hasattr(test, "terms"):
        raise AuthorError(path, f'{name} has no points: put @check("PART", points=N) on top of it')
    if not test.__doc__:
        raise AuthorError(path, f"{name} needs a docstring, which is its title")
    found = Check(name, " ".join(test.__doc__.split()), test.terms, test, path, hidden)
    if "student" not in found.fixtures or set(found.fixtures) - set(FIXTURES):
        raise AuthorError(
            path,
            f"{name} must take `student`, and may take `reference`; "
            "its other arguments come from @given and @example",
        )
    return found
