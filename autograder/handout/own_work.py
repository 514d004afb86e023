"""Checks a student's own files, once or whenever they are saved."""

import re
import sys
from collections.abc import Callable, Collection
from contextlib import suppress
from itertools import chain, islice
from pathlib import Path

import msgspec

from autograder.errors import UserError
from autograder.evaluation.judge import Judge
from autograder.intake.attachments import attached
from autograder.intake.reading import Work, read
from autograder.intake.roster import submission_at
from autograder.intake.uploads import fetch
from autograder.language import _, speaking
from autograder.results.model import Result
from autograder.results.wording import in_language
from autograder.sources import Source

_IMPORTED = re.compile(r"^\s*(?:from|import|%run)\s+\.?(\w+)", re.M)
_MAX_FILES_NEAR = 2_000
_HANDOUT_FILES = re.compile(r"checks/|conftest\.py$")


def read_own(path: Path) -> Work:
    """A folder as it would be handed in; a file with the siblings that it imports."""
    if not path.exists():
        raise UserError(_("There is no file {path}.").format(path=path))
    work = read(fetch(submission_at(path.resolve())))
    sources = [source for source in work.sources if not _HANDOUT_FILES.match(source.path)]
    found = with_siblings(sources, path.parent) if path.is_file() else tuple(sources)
    return msgspec.structs.replace(work, sources=found)


def with_siblings(sources: list[Source], folder: Path) -> tuple[Source, ...]:
    """With the modules that they import from the folder, and the data files that they name."""
    sources = list(sources)
    for source in sources:
        for name in {name for cell in source.cells for name in _IMPORTED.findall(cell.text)}:
            sibling = folder / f"{name}.py"
            if sibling.is_file() and all(other.path != sibling.name for other in sources):
                sources += read(fetch(submission_at(sibling.resolve()))).sources
    near = islice(chain(folder.glob("*.*"), folder.glob("[!.]*/*.*")), _MAX_FILES_NEAR)
    sizes = {p.relative_to(folder).as_posix(): p.stat().st_size for p in near if p.is_file()}
    return attached(sources, sizes, lambda path: (folder / path).read_bytes())


def judge_own(
    judge: Judge, path: Path, only: Collection[str] = (), suspects: bool = True
) -> Result:
    with speaking(judge.spec.catalogue):
        work = read_own(path)
    return judge.result(path.resolve().stem, work.sources, work.problems, only, suspects)


def all_passed(result: Result) -> bool:
    return result.status == "graded" and all(p.status == "passed" for p in result.parts.values())


def report(judge: Judge, path: Path, *, watch: bool, as_json: bool, everything: bool) -> bool:
    """Whether every check passed, the last time."""
    from rich.console import Console

    from autograder.reports import terminal

    # A console that cannot show a tick should show the rest.
    getattr(sys.stdout, "reconfigure", lambda **options: None)(errors="replace")
    console = Console()
    passed = False

    def once() -> None:
        nonlocal passed
        result = judge_own(judge, path)
        passed = all_passed(result)
        if as_json:
            print(msgspec.json.encode(in_language(result)).decode(), flush=True)
            return
        if watch:
            console.clear()
        terminal.show(console, result, scores=bool(judge.secrets), everything=everything)
        if watch:
            console.print(terminal.plain(_("Save to check again. Ctrl-C stops."), "dim"))

    with speaking(judge.spec.catalogue):
        if watch:
            _on_every_save(path, once)
        else:
            once()
    return passed


def _on_every_save(path: Path, act: Callable[[], None]) -> None:
    import watchfiles

    saves = watchfiles.watch(
        path if path.is_dir() else path.parent,
        watch_filter=lambda change, name: name.endswith((".py", ".ipynb", path.name)),
        step=25,
        recursive=False,
        # It starts to watch only when first asked, and no save may fall before that.
        yield_on_timeout=True,
        rust_timeout=50,
    )
    with suppress(KeyboardInterrupt):
        next(saves)
        act()
        for changes in saves:
            # An editor may take the file away for a moment while it saves.
            if changes and path.exists():
                act()
