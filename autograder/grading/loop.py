"""The loop that grades a class. It can be stopped at any moment and run again."""

import sys
from collections.abc import Generator, Iterable, Iterator, Sequence
from contextlib import closing, contextmanager
from dataclasses import dataclass
from itertools import islice
from pathlib import Path
from typing import Any, Protocol, TypeVar

from filelock import FileLock, Timeout
from msgspec.structs import replace

from autograder.grading import workers
from autograder.grading.roles import Errand, Job, Setup
from autograder.reports.summary import Summary
from autograder.results.model import Result
from autograder.sandbox import canary
from autograder.sandbox.launch import Sandbox

T = TypeVar("T")
Out = TypeVar("Out")

_BY_USER = (
    "There is no Landlock here, so student code runs as an unused user. "
    "It cannot read the course or the submissions, but it can read what is open to every user."
)


@dataclass(frozen=True)
class Machines:
    """Where student code runs: in `jobs` processes here, or on a Dask cluster."""

    jobs: int | None = None
    scheduler: str | None = None


class Destination(Protocol[Out]):
    """Where a class's uploads come from, and where its results go."""

    # How many outcomes `save` takes at once.
    batch_size: int

    @property
    def setup(self) -> Setup: ...

    def tasks(self) -> Sequence[Job[Out]]:
        """Lists the students."""

    def stored(self, student: str) -> Result | None:
        """Gives an earlier run's result, if all that belongs with it is there."""

    def begin(self, unchanged: Sequence[str]) -> None:
        """Called once nothing can refuse the run. Until then, nothing may be written."""

    def save(self, outcomes: Sequence[Out]) -> list[Result]:
        """Stores newly graded students, and gives their results."""

    def finish(self, results: list[Result], reused: int) -> Summary:
        """Writes whatever concerns the whole class."""


def grade_into(destination: Destination[Out], sandbox: Sandbox, machines: Machines) -> Summary:
    """Grades each student whose stored result no longer holds. The caller holds the lock."""
    results: dict[str, Result] = {}
    todo = []
    for task in destination.tasks():
        old = destination.stored(task.student)
        if old and old.status != "grader_error" and old.fingerprint == task.present_fingerprint():
            results[task.student] = slim(old)
        else:
            todo.append(task)
    unchanged = list(results)
    with closing(_outcomes(destination.setup, sandbox, todo, machines)) as outcomes:
        destination.begin(unchanged)
        for batch in batched(_with_progress(outcomes, len(todo)), destination.batch_size):
            results |= {result.student: slim(result) for result in destination.save(batch)}
    return destination.finish([results[name] for name in sorted(results)], len(unchanged))


def _outcomes(
    setup: Setup, sandbox: Sandbox, tasks: Sequence[Job[Out]], machines: Machines
) -> Generator[Out, None, None]:
    """Proves that the machines are fit, and then yields the outcomes as they are reached."""
    if machines.scheduler:
        from autograder.grading import cluster

        return cluster.grade_all(setup, tasks, machines.scheduler)
    if tasks:
        canary.verify(sandbox)
        if sandbox.policy.isolation == "user":
            print(_BY_USER, file=sys.stderr)
        setup.prove(lambda errand: {"": errand.run(setup.judge(sandbox))})
    return workers.judge_all(
        setup, sandbox, _run, tasks, machines.jobs, lambda task: task.errand(remote=False)
    )


def _run(judge: Any, errand: Errand[Out]) -> Out:
    return errand.run(judge)


@contextmanager
def locked(path: Path, mode: int) -> Iterator[None]:
    """Keeps other runs out of the folder that holds the lock file `path`."""
    lock = FileLock(path, mode=mode)
    try:
        lock.acquire(timeout=0.5)
    except Timeout:
        print(f"Waiting for another run in {path.parent}.", file=sys.stderr)
        lock.acquire()
    try:
        yield
    finally:
        lock.release()


def batched(items: Iterable[T], size: int) -> Iterator[list[T]]:
    """Yields lists of at most `size` items."""
    left = iter(items)
    while batch := list(islice(left, size)):
        yield batch


def slim(result: Result) -> Result:
    """Keeps only what the overviews need, so that a large class fits in memory."""
    parts = {
        name: replace(
            part,
            checks=(),
            curve=None,
            notes=(),
            definition=None,
            message="",
            failure=None if part.mistake else part.failure and replace(part.failure, pictures=None),
        )
        for name, part in result.parts.items()
    }
    written = {name: replace(answer, text="") for name, answer in result.written.items()}
    return replace(result, parts=parts, written=written, wordings={})


def _with_progress(outcomes: Iterable[T], total: int) -> Iterable[T]:
    if total < 2 or not sys.stderr.isatty():
        return outcomes
    from tqdm import tqdm

    tqdm.monitor_interval = 0  # Its thread would be running when the workers are forked.
    return tqdm(outcomes, "Grading", total, leave=False, unit=" students")
