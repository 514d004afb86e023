"""Spreads grading over a Dask cluster, which shares no disk with this machine."""

import asyncio
import itertools
import logging
import queue
import secrets
import time
import warnings
from collections import Counter, deque
from collections.abc import Generator, Iterator, Sequence
from concurrent.futures import CancelledError
from contextlib import contextmanager, suppress
from functools import partial
from typing import Any, Generic, cast

from autograder.course.prepare import engine_digest
from autograder.errors import UserError
from autograder.grading import cluster_worker
from autograder.grading.cluster_worker import PackedRun
from autograder.grading.roles import Job, Out, Setup

try:
    from distributed import Client, Future, KilledWorker, Security
    from distributed.comm.core import CommClosedError, connect
except ImportError:
    raise UserError(
        '--scheduler needs Dask. In the project\'s folder, run: pip install ".[dask]"'
    ) from None

_CONNECT_SECONDS = 5
_WAIT_FOR_WORKERS_SECONDS = 60
_POLL_SECONDS = 0.5
_QUEUED_FOR_EACH = 4
_QUEUED_BYTES = 200 << 20
_KEPT = "Run the command again; what is done is kept."


def grade_all(
    setup: Setup, tasks: Sequence[Job[Out]], scheduler: str
) -> Generator[Out, None, None]:
    """Yields the outcomes as they finish. An unfit cluster is refused before this returns."""
    results = _run(setup, tasks, scheduler)
    next(results)
    return cast(Generator[Out, None, None], results)


def _run(
    setup: Setup, tasks: Sequence[Job[Out]], address: str
) -> Generator[Out | None, None, None]:
    packed = PackedRun(secrets.token_hex(8), engine_digest(), setup.packed())
    with _quiet(), _connect(address) as client:
        try:
            if not client.nthreads():
                raise UserError(
                    f"The Dask scheduler has no workers. Start some with: dask worker {address}"
                )
            _require_same_engine(client)
            try:
                _on_every_worker(client, cluster_worker.warm_up, packed)
                if tasks:
                    setup.prove(partial(_on_every_worker, client, cluster_worker.try_out, packed))
                yield None
                yield from _Dispatcher[Out](client, packed).results(tasks)
            finally:
                # A worker that is not reached closes its idle judges by itself.
                with suppress(Exception):
                    _release(client, packed.run)
        except (CommClosedError, CancelledError, ConnectionError):
            raise UserError(f"Lost the Dask scheduler at {address}. {_KEPT}") from None


@contextmanager
def _quiet() -> Iterator[None]:
    """Silences Dask, which logs a traceback for each failure that we put in a sentence."""
    logger = logging.getLogger("distributed")
    level = logger.level
    logger.setLevel(logging.CRITICAL + 1)
    try:
        with warnings.catch_warnings():
            warnings.filterwarnings("ignore", "Sending large graph")
            yield
    finally:
        logger.setLevel(level)


async def _test_connection(address: str) -> None:
    """Connects once, since a Client that fails in its handshake hangs when it is collected."""
    comm = await connect(address, _CONNECT_SECONDS, **Security().get_connection_args("client"))
    await comm.close()


def _connect(address: str) -> Client:
    try:
        asyncio.run(_test_connection(address))
        return Client(address, timeout=_CONNECT_SECONDS, set_as_default=False)
    except (OSError, ValueError, TypeError, RuntimeError) as error:
        raise UserError(
            f"Cannot reach a Dask scheduler at {address}: {error}\n"
            "Check that `dask scheduler` runs there, and, for tls://, Dask's TLS settings here."
        ) from None


def _require_same_engine(client: Client) -> None:
    # The scheduler unpickles each task, so it needs the engine too.
    try:
        engines = {"The scheduler": client.run_on_scheduler(engine_digest)}
    except (ImportError, AttributeError) as error:
        raise _unfit("The scheduler", error) from None
    for who, engine in (engines | _on_every_worker(client, engine_digest)).items():
        if engine != engine_digest():
            raise _unfit(who, UserError(cluster_worker.OTHER_ENGINE))


def _on_every_worker(client: Client, function: Any, *arguments: object) -> dict[str, object]:
    replies = {}
    for address, reply in client.run(function, *arguments, on_error="return").items():
        # One that has just left is checked with its first task, should it come back.
        if isinstance(reply, CommClosedError):
            continue
        if isinstance(reply, Exception):
            raise _unfit(f"The worker at {address}", reply)
        replies[f"The worker at {address}"] = reply
    return replies


def _unfit(who: str, error: BaseException) -> UserError:
    cause = str(error) if isinstance(error, UserError) else f"{type(error).__name__}: {error}"
    if isinstance(error, ImportError):
        cause += ". Install the same version of autograder as here, and restart it."
    return UserError(f"{who} cannot grade: {cause}")


def _release(client: Client, run: str) -> None:
    if client.status == "running":
        client.run(cluster_worker.release, run, on_error="ignore")


class _Dispatcher(Generic[Out]):
    """Chooses each task's worker, since Dask would favour those that already hold the setup."""

    def __init__(self, client: Client, packed: PackedRun) -> None:
        self._client = client
        self._keys = (f"grade-{packed.run}-{number}" for number in itertools.count())
        self._setup = client.submit(cluster_worker.hold, packed, key=f"assignment-{packed.run}")
        self._done: queue.SimpleQueue[Future[Out]] = queue.SimpleQueue()
        # The worker and the size of each upload in flight.
        self._sent: dict[Future[Out], tuple[str, int]] = {}
        self._threads: dict[str, int] = {}
        self._polled = self._staffed = time.monotonic()
        self._poll()

    def results(self, tasks: Sequence[Job[Out]]) -> Iterator[Out]:
        waiting = deque(tasks)
        while waiting or self._sent:
            if time.monotonic() - self._polled > _POLL_SECONDS:
                self._poll()
            while waiting and (worker := self._free_worker()):
                self._send(waiting.popleft(), worker)
            if graded := self._next():
                yield graded

    def _poll(self) -> None:
        if self._client.status != "running":
            raise CommClosedError
        self._threads = self._client.nthreads()
        self._polled = time.monotonic()
        if self._threads:
            self._staffed = self._polled
        elif self._polled - self._staffed > _WAIT_FOR_WORKERS_SECONDS:
            raise UserError(f"Every Dask worker has left, and none came back. {_KEPT}")

    def _free_worker(self) -> str | None:
        if sum(size for _, size in self._sent.values()) > _QUEUED_BYTES:
            return None
        load = Counter(worker for worker, _ in self._sent.values())
        share = {worker: load[worker] / threads for worker, threads in self._threads.items()}
        free = [worker for worker in share if share[worker] < _QUEUED_FOR_EACH]
        return min(free, key=share.__getitem__, default=None)

    def _send(self, task: Job[Out], worker: str) -> None:
        errand = task.errand(remote=True)
        future = self._client.submit(
            cluster_worker.grade,
            self._setup,
            errand,
            key=next(self._keys),
            workers=[worker],
            allow_other_workers=True,
        )
        self._sent[future] = worker, errand.size()
        future.add_done_callback(self._done.put)

    def _next(self) -> Out | None:
        try:
            future = self._done.get(timeout=_POLL_SECONDS)
        except queue.Empty:
            return None
        try:
            graded: Out = future.result(timeout=_CONNECT_SECONDS)
        except TimeoutError:
            # It was lost with its worker, and is being graded again.
            future.add_done_callback(self._done.put)
            return None
        except KilledWorker:
            raise UserError(
                f"The Dask workers keep dying, perhaps for want of memory. {_KEPT}"
            ) from None
        except (CommClosedError, CancelledError):
            raise
        except Exception as error:
            raise _unfit("A worker", error) from None
        del self._sent[future]
        future.release()
        return graded
