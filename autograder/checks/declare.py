"""How a pytest function becomes a check, and how the checks of a folder are found."""

import importlib
import inspect
import itertools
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
# The public checks' text by file, which failures may quote. On a cluster the files are soon gone.
PUBLIC_SOURCES: dict[str, str] = {}


@dataclass(frozen=True)
class Terms:
    """What a check is worth, and to which part."""

    part: str
    points: float
    tier: Tier
    mistake: str | None = None


@dataclass(frozen=True, eq=False)
class Check:
    """A test function, with its title and terms."""

    name: str
    title: str
    terms: Terms
    test: Any
    path: Path
    hidden: bool

    @property
    def drawn(self) -> bool:
        """Whether Hypothesis supplies some of its arguments."""
        return hasattr(self.test, "hypothesis")

    @cached_property
    def cases(self) -> list[dict[str, Any]]:
        """The arguments that `parametrize` gives it, in pytest's order. One, if it has none."""
        tables = [_parametrized(*m.args, **m.kwargs) for m in getattr(self.test, "pytestmark", ())]
        return [
            {k: v for row in rows for k, v in row.items()} for rows in itertools.product(*tables)
        ]

    @cached_property
    def fixtures(self) -> list[str]:
        """Its other parameters."""
        return [n for n in inspect.signature(self.test).parameters if n not in self.cases[0]]

    @cached_property
    def body(self) -> Callable[..., None]:
        """The test without Hypothesis around it."""
        body: Callable[..., None] = self.test.hypothesis.inner_test if self.drawn else self.test
        return body


def _parametrized(
    argnames: Any, argvalues: Any, *_rest: Any, **_options: Any
) -> list[dict[str, Any]]:
    names = argnames.replace(",", " ").split() if isinstance(argnames, str) else argnames
    alone = isinstance(argnames, str) and len(names) == 1
    rows = []
    for row in argvalues:
        is_param = type(row).__name__ == "ParameterSet"
        if is_param and row.marks:
            raise ValueError("a case of a check cannot have marks")
        rows.append(
            dict(zip(names, row.values if is_param else [row] if alone else row, strict=True))
        )
    return rows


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
            from hypothesis import HealthCheck, Phase, settings

            # One more, since Hypothesis opens with its simplest example, whatever the seed.
            test = settings(
                max_examples=examples + 1,
                deadline=None,
                database=None,
                derandomize=False,
                phases=[phase for phase in Phase if phase is not Phase.explain],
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
    # pytest's rewriting of `assert` would have a check ask more than it does in grading.
    finders = sys.meta_path[:]
    sys.meta_path[:] = [f for f in finders if type(f).__name__ != "AssertionRewritingHook"]
    importlib.invalidate_caches()
    try:
        yield
    finally:
        sys.path[:], sys.dont_write_bytecode = path, no_bytecode
        sys.meta_path[:] = [*finders, *(f for f in sys.meta_path if f not in finders)]
        for name in names:
            sys.modules.pop(name, None)
        sys.modules.update(shadowed)


def collect(public: Path, hidden: Path | None = None) -> list[Check]:
    """The checks in these folders, in the order of their files."""
    folders = [public, hidden] if hidden else [public]
    checks: dict[str, Check] = {}
    with importing_from(folders):
        for path in public.glob("*.py"):
            PUBLIC_SOURCES[str(path)] = path.read_text("utf-8-sig", "replace")
        for path in (path for folder in folders for path in sorted(folder.glob("test_*.py"))):
            for name, test in vars(import_checks(path)).items():
                if name.startswith("test") and callable(test):
                    if name in checks:
                        raise AuthorError(path, f"{name} is also in {checks[name].path.name}")
                    checks[name] = _declared(name, test, path, hidden=path.parent != public)
    return list(checks.values())


def import_checks(path: Path) -> ModuleType:
    """Imports one file of checks, and tells the author of any slip in it."""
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
    for mark in getattr(test, "pytestmark", ()):
        if mark.name != "parametrize" or mark.kwargs.get("indirect"):
            raise AuthorError(
                path, f"{name}: of pytest's marks, only a plain parametrize is followed"
            )
    try:
        if not found.cases:
            raise ValueError("parametrize gives it no case")
    except (TypeError, ValueError) as error:
        raise AuthorError(path, f"{name}: {error}") from None
    if "student" not in found.fixtures or set(found.fixtures) - set(FIXTURES):
        raise AuthorError(
            path,
            f"{name} must take `student`, and may take `reference`; "
            "its other arguments come from @given, @example and parametrize",
        )
    return found
