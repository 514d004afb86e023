"""What runs on a Dask cluster. Each task borrows a judge, so no two threads share one."""

import asyncio
import queue
from contextlib import suppress
from typing import Any

from distributed import Scheduler, SchedulerPlugin, Worker, WorkerPlugin, get_worker

from autograder.course.prepare import engine_digest
from autograder.errors import UserError
from autograder.grading.roles import Errand, Out, PackedSetup

OTHER_ENGINE = (
    "it has another version of autograder or numpy. "
    "Install the same versions as here, and restart it."
)


class Judges(WorkerPlugin):
    """The judges of one run. Dask gives it to each worker, also to one that joins later."""

    def __init__(self, setup: PackedSetup) -> None:
        self._setup, self._engine = setup, engine_digest()

    def setup(self, worker: Worker) -> None:
        self._idle: queue.SimpleQueue[Any] = queue.SimpleQueue()
        self._ended = False

    def teardown(self, worker: Worker) -> None:
        self._ended = True
        self._close_idle()

    def run(self, errand: Errand[Out] | None) -> Out | None:
        """Carries out the errand, with an idle judge or a new one."""
        try:
            judge = self._idle.get_nowait()
        except queue.Empty:
            if engine_digest() != self._engine:
                raise UserError(OTHER_ENGINE) from None
            judge = self._setup.verified_judge()
        try:
            return errand.run(judge) if errand else None
        finally:
            self._idle.put(judge)
            if self._ended:
                self._close_idle()

    def _close_idle(self) -> None:
        with suppress(queue.Empty):
            while True:
                self._idle.get_nowait().sandbox.close()


class EndWithClient(SchedulerPlugin):
    """Takes a run's judges and secrets off the cluster, even if its command was killed."""

    def __init__(self, run: str, client: str) -> None:
        self.name, self._client = run, client

    def remove_client(self, scheduler: Scheduler, client: str) -> None:
        if client == self._client:
            scheduler.remove_plugin(self.name)
            if self.name in scheduler.worker_plugins:
                scheduler.loop.add_callback(scheduler.unregister_worker_plugin, None, self.name)


def grade(run: str, errand: Errand[Out]) -> Out | None:
    """A Dask task. It depends on no other, so Dask may give it to any worker."""
    return _judges(get_worker(), run).run(errand)


async def try_out(run: str, errand: Errand[Out] | None, dask_worker: Worker) -> Out | None:
    """Raises if this worker is unfit. The event loop stays free to send its heartbeats."""
    return await asyncio.to_thread(_judges(dask_worker, run).run, errand)


def _judges(worker: Worker, run: str) -> Judges:
    judges = worker.plugins[run]
    assert isinstance(judges, Judges)
    return judges
