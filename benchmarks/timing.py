"""Runs whole commands, as a user does, and measures them."""

import os
import resource
import subprocess
import sys
import tempfile
import threading
import time
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

import psutil

BIN = Path(sys.executable).parent


@dataclass(frozen=True)
class Cost:
    seconds: float
    cpu_seconds: float
    megabytes: float


def environment(state):
    """With an empty `state` folder, the cache is cold. Every grader may keep its bytecode."""
    ours = {"XDG_STATE_HOME": str(state), "PATH": f"{BIN}{os.pathsep}{os.environ['PATH']}"}
    return {k: v for k, v in os.environ.items() if k != "PYTHONDONTWRITEBYTECODE"} | ours


def timed(*commands, cwd, state=None, codes=(0,)):
    """The commands run side by side. Memory is the peak of all processes' proportional shares."""
    peak, done = 0, threading.Event()

    def watch_memory():
        nonlocal peak
        while not done.wait(0.5):
            total = 0
            for process in psutil.Process().children(recursive=True):
                with suppress(psutil.Error):
                    total += process.memory_full_info().pss
            peak = max(peak, total)

    threading.Thread(target=watch_memory, daemon=True).start()
    cpu, start = _children_cpu(), time.perf_counter()
    with tempfile.TemporaryFile() as log:
        options = {"cwd": cwd, "env": environment(state or Path(cwd, ".state")), "stdout": log}
        running = [subprocess.Popen(list(map(str, c)), stderr=log, **options) for c in commands]
        failed = [process.args for process in running if process.wait() not in codes]
        cost = Cost(time.perf_counter() - start, _children_cpu() - cpu, peak / 1e6)
        done.set()
        if failed:
            log.seek(0)
            sys.exit(f"{failed[0]} failed:\n{log.read()[-3000:].decode(errors='replace')}")
    return cost


def _children_cpu():
    return sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2])


def row(*cells):
    print("| " + " | ".join(cells) + " |", flush=True)


def table(*headings):
    print()
    row(*headings)
    row(*["---"] * len(headings))
