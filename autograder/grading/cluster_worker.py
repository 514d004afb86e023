"""What runs on a Dask worker. Each task borrows a judge, so no two threads share one."""

import asyncio
import threading
from typing import Any

from msgspec import Struct

from autograder.course.prepare import engine_digest
from autograder.errors import UserError
from autograder.grading.roles import Errand, Out, PackedSetup

# A command that was killed cannot ask for its judges to be closed.
_IDLE_SECONDS = 20

OTHER_ENGINE = (
    "it has another version of autograder or numpy. "
    "Install the same versions as here, and restart it."
)


class PackedRun(Struct, frozen=True):
    """All that a worker needs to take part in one run."""

    run: str
    engine: str
    setup: PackedSetup


_lock = threading.Lock()
_idle: dict[Any, tuple[str, threading.Timer]] = {}


def hold(packed: PackedRun) -> PackedRun:
    """Makes the setup a Dask result, which reaches each worker once and is remade if lost."""
    return packed


async def warm_up(packed: PackedRun) -> None:
    """Raises if this worker is unfit. The event loop stays free to send its heartbeats."""
    _give_back(packed.run, await asyncio.to_thread(_new_judge, packed))


def grade(packed: PackedRun, errand: Errand[Out]) -> Out:
    """Carries out one errand, with an idle judge of this run or a new one."""
    judge = _borrow(packed.run) or _new_judge(packed)
    try:
        return errand.run(judge)
    finally:
        _give_back(packed.run, judge)


async def try_out(packed: PackedRun, errand: Errand[Out]) -> Out:
    """As `grade`, outside the scheduler's tasks."""
    return await asyncio.to_thread(grade, packed, errand)


def release(run: str) -> None:
    """Closes the idle judges of a run."""
    while judge := _borrow(run):
        judge.sandbox.close()


def _new_judge(packed: PackedRun) -> Any:
    if engine_digest() != packed.engine:
        raise UserError(OTHER_ENGINE)
    return packed.setup.verified_judge()


def _borrow(run: str) -> Any | None:
    with _lock:
        for judge, (owner, timer) in _idle.items():
            if owner == run:
                timer.cancel()
                del _idle[judge]
                return judge
    return None


def _give_back(run: str, judge: Any) -> None:
    timer = threading.Timer(_IDLE_SECONDS, _retire, [judge])
    timer.daemon = True
    with _lock:
        _idle[judge] = run, timer
        timer.start()


def _retire(judge: Any) -> None:
    with _lock:
        was_idle = _idle.pop(judge, None)
    if was_idle:
        judge.sandbox.close()
