"""Spreads grading over a Dask cluster, which shares no disk with this machine."""

import asyncio
import logging
import secrets
import time
import warnings
from collections import deque
from collections.abc import Generator, Iterator, Sequence
from concurrent.futures import CancelledError
from contextlib import contextmanager, suppress
from functools import partial
from typing import Any, cast
from urllib.parse import urlsplit

import psutil

from autograder.course.prepare import engine_digest
from autograder.errors import UserError
from autograder.grading.roles import Job, Out, Setup

try:
    import dask.config
    from distributed import Client, Future, KilledWorker, Security, wait
    from distributed.comm.core import CommClosedError, connect

    from autograder.grading import cluster_worker
except ImportError:
    raise UserError(
        '--scheduler needs Dask. In the project\'s folder, run: pip install ".[dask]"'
    ) from None

_ENCRYPTED = ("tls", "wss")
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
    run, judges = f"autograder-{secrets.token_hex(8)}", cluster_worker.Judges(setup.packed())
    with _quiet(), _connect(address) as client:
        try:
            if not client.nthreads():
                raise UserError(
                    f"The Dask scheduler has no workers. Start some with: dask worker {address}"
                )
            _require_private(client)
            _require_same_engine(client)
            try:
                client.register_plugin(cluster_worker.EndWithClient(run, client.id))
                client.register_plugin(judges, run)
                _on_every_worker(client, cluster_worker.try_out, run, None)
                if tasks:
                    setup.prove(partial(_on_every_worker, client, cluster_worker.try_out, run))
                yield None
                yield from _outcomes(client, run, tasks)
            finally:
                with suppress(Exception):
                    if client.status == "running":
                        client.cancel([Future(key, client) for key in client.futures])
                        client.unregister_worker_plugin(run)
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


def _require_private(client: Client) -> None:
    """Without TLS, whoever can reach a cluster can read the answers that are sent to it."""
    if dask.config.get("distributed.comm.require-encryption") is False:
        return
    own = {each.address for listed in psutil.net_if_addrs().values() for each in listed}
    for address in (client.scheduler_info()["address"], *client.nthreads()):
        url = urlsplit(address)
        if url.scheme not in _ENCRYPTED and url.hostname not in {*own, "localhost"}:
            raise UserError(
                f"{address} is another machine, and the solutions would reach it unencrypted. "
                "Use tls://, as docs/cluster.md shows. If nobody else can reach that network, set "
                "DASK_DISTRIBUTED__COMM__REQUIRE_ENCRYPTION=False."
            )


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


def _outcomes(client: Client, run: str, tasks: Sequence[Job[Out]]) -> Iterator[Out]:
    """Dask places the tasks. Only a few uploads are read ahead, so that a class fits in memory."""
    waiting = deque(tasks)
    sizes: dict[Future[Any], int] = {}
    for threads in _threads(client):
        while waiting and len(sizes) < threads * _QUEUED_FOR_EACH:
            if sum(sizes.values()) > _QUEUED_BYTES:
                break
            errand = waiting.popleft().errand(remote=True)
            sizes[client.submit(cluster_worker.grade, run, errand, pure=False)] = errand.size()
        if not waiting and not sizes:
            return
        # A result that was lost with its worker times out too, and is graded again.
        with suppress(TimeoutError):
            with client.as_current():
                done = wait(list(sizes), _POLL_SECONDS, "FIRST_COMPLETED").done
            for future in done:
                outcome = _result(future)
                del sizes[future]
                future.release()
                yield outcome


def _threads(client: Client) -> Iterator[int]:
    """How many tasks the cluster can run at once, each time that it is asked. It is at least 1."""
    staffed = time.monotonic()
    while client.status == "running":
        if threads := sum(client.nthreads().values()):
            staffed = time.monotonic()
        elif time.monotonic() - staffed > _WAIT_FOR_WORKERS_SECONDS:
            raise UserError(f"Every Dask worker has left, and none came back. {_KEPT}")
        yield threads or 1
    raise CommClosedError


def _result(future: "Future[Any]") -> Any:
    try:
        return future.result(timeout=_CONNECT_SECONDS)
    except KilledWorker:
        cause = "The Dask workers keep dying, perhaps for want of memory."
        raise UserError(f"{cause} {_KEPT}") from None
    except (TimeoutError, CommClosedError, CancelledError):
        raise
    except Exception as error:
        raise _unfit("A worker", error) from None
