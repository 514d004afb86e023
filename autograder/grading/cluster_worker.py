"""What runs on a Dask worker. Each task borrows a judge, so no two threads share one."""

import asyncio
import threading
from pathlib import Path

from msgspec import Struct

from autograder.course import packing
from autograder.course.prepare import engine_digest, policy
from autograder.errors import UserError
from autograder.evaluation.judge import Judge
from autograder.grading import student
from autograder.grading.student import Out, Task
from autograder.grading.workers import JudgeSetup
from autograder.sandbox import canary
from autograder.sandbox.launch import Isolation

# A command that was killed cannot ask for its judges to be closed.
_IDLE_SECONDS = 20

OTHER_ENGINE = (
    "it has another version of autograder or numpy. "
    "Install the same versions as here, and restart it."
)


class PackedSetup(Struct, frozen=True):
    """All that a worker needs to take part in one run."""

    run: str
    engine: str
    assignment: bytes
    isolation: Isolation
    # Hidden too, for a worker that shares the instructor's disk after all.
    secrets: tuple[str, ...]
    reveal: bool


_lock = threading.Lock()
_idle: dict[Judge, tuple[str, threading.Timer]] = {}
# Importing checks changes sys.path and sys.modules.
_importing = threading.Lock()


def hold(packed: PackedSetup) -> PackedSetup:
    """Makes the setup a Dask result, which reaches each worker once and is remade if lost."""
    return packed


async def warm_up(packed: PackedSetup) -> None:
    """Raises if this worker is unfit. The event loop stays free to send its heartbeats."""
    _give_back(packed.run, await asyncio.to_thread(_new_judge, packed))


def grade(packed: PackedSetup, task: Task[Out]) -> Out:
    """Carries out one task, with an idle judge of this run or a new one."""
    judge = _borrow(packed.run) or _new_judge(packed)
    try:
        return student.grade(judge, task)
    finally:
        _give_back(packed.run, judge)


def release(run: str) -> None:
    """Closes the idle judges of a run."""
    while judge := _borrow(run):
        judge.sandbox.close()


def _new_judge(packed: PackedSetup) -> Judge:
    if engine_digest() != packed.engine:
        raise UserError(OTHER_ENGINE)
    # Once its checks are imported, a judge needs the files no longer.
    with packing.opened(packed.assignment) as prepared:
        with _importing:
            prepared.checks  # noqa: B018
        rules = policy(prepared.assignment, packed.isolation, *map(Path, packed.secrets))
        return JudgeSetup(prepared, rules, packed.reveal).judge(canary.verified(rules))


def _borrow(run: str) -> Judge | None:
    with _lock:
        for judge, (owner, timer) in _idle.items():
            if owner == run:
                timer.cancel()
                del _idle[judge]
                return judge
    return None


def _give_back(run: str, judge: Judge) -> None:
    timer = threading.Timer(_IDLE_SECONDS, _retire, [judge])
    timer.daemon = True
    with _lock:
        _idle[judge] = run, timer
        timer.start()


def _retire(judge: Judge) -> None:
    with _lock:
        was_idle = _idle.pop(judge, None)
    if was_idle:
        judge.sandbox.close()
