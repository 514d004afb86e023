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
from pathlib import Path
from typing import Any, TypeVar

from autograder.course import packing
from autograder.course.prepare import Prepared, policy
from autograder.errors import UserError
from autograder.evaluation.judge import Judge
from autograder.grading.roles import Everywhere, Setup
from autograder.sandbox import canary
from autograder.sandbox.launch import Isolation, Policy, Sandbox
from autograder.storage import digest

T = TypeVar("T")
R = TypeVar("R")

_QUEUED_FOR_EACH = 4
_MAX_RESTARTS = 5
# Importing checks changes sys.path and sys.modules.
_importing = threading.Lock()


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

    def judge(self, sandbox: Sandbox) -> Judge:
        prepared = self.prepared
        return Judge(prepared.spec, prepared.checks, sandbox, prepared.secrets, self.reveal)

    def packed(self) -> "PackedAssignment":
        secrets = tuple(str(path.resolve()) for path in self.policy.secrets)
        files = packing.pack(self.prepared)
        return PackedAssignment(files, self.policy.isolation, secrets, self.reveal)

    def prove(self, everywhere: Everywhere) -> None:
        """Preparing the assignment has run its reference already."""


@dataclass(frozen=True)
class PackedAssignment:
    """A `JudgeSetup` that needs no file of this machine."""

    files: bytes
    isolation: Isolation
    # Hidden too, for a worker that shares the instructor's disk after all.
    secrets: tuple[str, ...]
    reveal: bool

    def verified_judge(self) -> Judge:
        # Once its checks are imported, a judge needs the files no longer.
        with packing.opened(self.files) as prepared:
            with _importing:
                prepared.checks  # noqa: B018
            rules = policy(prepared.assignment, self.isolation, *map(Path, self.secrets))
            return JudgeSetup(prepared, rules, self.reveal).judge(canary.verified(rules))


def cores() -> int:
    """How many cores this process may use."""
    return len(os.sched_getaffinity(0)) if sys.platform == "linux" else os.cpu_count() or 1


def judge_all(
    setup: Setup,
    sandbox: Sandbox,
    work: Callable[[Any, Any], R],
    items: Sequence[T],
    jobs: int | None = None,
    sent: Callable[[T], object] = lambda item: item,
) -> Generator[R, None, None]:
    """Yields `work` on each item, as they finish. `sandbox` serves if one process is enough.

    `sent` runs in this process, and turns an item into what `work` is given.
    """
    if not items:
        return
    judge = setup.judge(sandbox)
    jobs = min(jobs or cores(), len(items))
    if jobs == 1:
        yield from (work(judge, sent(item)) for item in items)
        return
    from concurrent.futures.process import BrokenProcessPool

    sandbox.close()
    left = dict(enumerate(items))
    failures = 0
    while left:
        try:
            for result in _in_pool(setup, sandbox.policy, work, left, jobs, sent):
                failures = 0
                yield result
        except BrokenProcessPool:
            if (failures := failures + 1) > _MAX_RESTARTS:
                raise UserError(
                    "The workers keep being killed, perhaps for want of memory. "
                    "Run the command again with fewer --jobs; what is done is kept."
                ) from None


def _in_pool(
    setup: Setup,
    rules: Policy,
    work: Callable[[Any, Any], R],
    left: dict[int, T],
    jobs: int,
    sent: Callable[[T], object],
) -> Iterator[R]:
    from concurrent.futures import FIRST_COMPLETED, Future, ProcessPoolExecutor, wait

    context = multiprocessing.get_context("fork" if sys.platform == "linux" else "spawn")
    others = set(multiprocessing.active_children())
    waiting = iter(list(left.items()))
    running: dict[Future[R], int] = {}
    with ProcessPoolExecutor(jobs, context, _start_worker, (setup, rules)) as pool:
        try:
            while left:
                for index, item in itertools.islice(
                    waiting, jobs * _QUEUED_FOR_EACH - len(running)
                ):
                    running[pool.submit(_work, work, sent(item))] = index
                for future in wait(running, return_when=FIRST_COMPLETED).done:
                    result = future.result()
                    del left[running.pop(future)]
                    yield result
        except BaseException:
            for worker in set(multiprocessing.active_children()) - others:
                worker.kill()
            raise


_judge: Any


def _start_worker(setup: Setup, rules: Policy) -> None:
    global _judge
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    gc.freeze()
    _judge = setup.judge(Sandbox(rules, ahead=False))
    Finalize(None, _judge.sandbox.close, exitpriority=0)
    threading.Thread(target=_exit_with_parent, daemon=True).start()


def _exit_with_parent() -> None:
    if parent := multiprocessing.parent_process():
        parent.join()
        os._exit(1)


def _work(work: Callable[[Any, T], R], item: T) -> R:
    return work(_judge, item)
