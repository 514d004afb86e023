"""Spreads work over processes, each with a judge and a sandbox of its own."""

import gc
import itertools
import multiprocessing
import os
import signal
import sys
import threading
from collections.abc import Callable, Generator, Iterator, Sequence
from dataclasses import dataclass
from multiprocessing.util import Finalize
from typing import TypeVar

from autograder.course.prepare import Prepared
from autograder.errors import UserError
from autograder.evaluation.judge import Judge
from autograder.sandbox.launch import Policy, Sandbox
from autograder.storage import digest

T = TypeVar("T")
R = TypeVar("R")

_QUEUED_FOR_EACH = 4
_MAX_RESTARTS = 5


@dataclass(frozen=True)
class JudgeSetup:
    """All that a process needs to make a judge."""

    prepared: Prepared
    policy: Policy
    reveal: bool = False

    @property
    def fingerprint(self) -> str:
        """A digest of the assignment, the engine and the options."""
        return digest(self.prepared.fingerprint, str(self.reveal), self.policy.isolation)

    def judge(self, sandbox: Sandbox | None = None) -> Judge:
        prepared = self.prepared
        sandbox = sandbox or Sandbox(self.policy)
        return Judge(prepared.spec, prepared.checks, sandbox, prepared.secrets, self.reveal)


def cores() -> int:
    """How many cores this process may use."""
    return len(os.sched_getaffinity(0)) if sys.platform == "linux" else os.cpu_count() or 1


def judge_all(
    setup: JudgeSetup,
    sandbox: Sandbox,
    work: Callable[[Judge, T], R],
    items: Sequence[T],
    jobs: int | None = None,
) -> Generator[R, None, None]:
    """Yields `work` on each item, as they finish. `sandbox` serves if one process is enough."""
    if not items:
        return
    judge = setup.judge(sandbox)
    jobs = min(jobs or cores(), len(items))
    if jobs == 1:
        yield from (work(judge, item) for item in items)
        return
    from concurrent.futures.process import BrokenProcessPool

    sandbox.close()
    left = dict(enumerate(items))
    failures = 0
    while left:
        try:
            for result in _in_pool(setup, work, left, jobs):
                failures = 0
                yield result
        except BrokenProcessPool:
            if (failures := failures + 1) > _MAX_RESTARTS:
                raise UserError(
                    "The workers keep being killed, perhaps for want of memory. "
                    "Run the command again with fewer --jobs; what is done is kept."
                ) from None


def _in_pool(
    setup: JudgeSetup, work: Callable[[Judge, T], R], left: dict[int, T], jobs: int
) -> Iterator[R]:
    from concurrent.futures import FIRST_COMPLETED, Future, ProcessPoolExecutor, wait

    context = multiprocessing.get_context("fork" if sys.platform == "linux" else "spawn")
    others = set(multiprocessing.active_children())
    waiting = iter(list(left.items()))
    running: dict[Future[R], int] = {}
    with ProcessPoolExecutor(jobs, context, _start_worker, (setup,)) as pool:
        try:
            while left:
                for index, item in itertools.islice(
                    waiting, jobs * _QUEUED_FOR_EACH - len(running)
                ):
                    running[pool.submit(_work, work, item)] = index
                for future in wait(running, return_when=FIRST_COMPLETED).done:
                    result = future.result()
                    del left[running.pop(future)]
                    yield result
        except BaseException:
            for worker in set(multiprocessing.active_children()) - others:
                worker.kill()
            raise


_judge: Judge


def _start_worker(setup: JudgeSetup) -> None:
    global _judge
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    gc.freeze()
    _judge = setup.judge()
    Finalize(None, _judge.sandbox.close, exitpriority=0)
    threading.Thread(target=_exit_with_parent, daemon=True).start()


def _exit_with_parent() -> None:
    if parent := multiprocessing.parent_process():
        parent.join()
        os._exit(1)


def _work(work: Callable[[Judge, T], R], item: T) -> R:
    return work(_judge, item)
