"""Measures a process group on Linux: a notebook's child, with all that it has started."""

import os
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, field

import psutil

# Positions in /proc/PID/stat, counted from the field after the name.
_STATE, _TIMES, _THREADS, _RESIDENT = 0, slice(11, 15), 17, 21


@dataclass
class Usage:
    """What a group is using at one moment."""

    pids: list[int] = field(default_factory=list)
    threads: int = 0
    cpu_seconds: float = 0.0
    # Whether any thread is computing, or waiting for a CPU or the disk.
    active: bool = False
    # Pages that processes share count once for each.
    resident: int = 0

    def memory(self) -> int:
        """The bytes in use, with shared pages counted once. It is slow."""
        total = 0
        for pid in self.pids:
            with suppress(psutil.Error):
                total += psutil.Process(pid).memory_full_info().pss
        return total


def usage(leader: int, most_threads: int) -> Usage:
    """Stops counting once there are more than `most_threads`."""
    found = Usage()
    for pid in _members(leader):
        with suppress(OSError):
            status = _status(f"/proc/{pid}")
            found.pids.append(pid)
            found.threads += int(status[_THREADS])
            found.cpu_seconds += sum(map(int, status[_TIMES])) / os.sysconf("SC_CLK_TCK")
            found.resident += int(status[_RESIDENT]) * os.sysconf("SC_PAGE_SIZE")
            if found.threads > most_threads:
                break
            found.active = found.active or status[_STATE] in b"RD" or _has_active_thread(pid)
    return found


def _members(leader: int) -> Iterator[int]:
    for pid in map(int, filter(str.isdigit, os.listdir("/proc"))):
        with suppress(OSError):
            if os.getpgid(pid) == leader:
                yield pid


def _has_active_thread(pid: int) -> bool:
    threads = os.listdir(f"/proc/{pid}/task")
    return any(_status(f"/proc/{pid}/task/{thread}")[_STATE] in b"RD" for thread in threads)


def _status(folder: str) -> list[bytes]:
    with open(f"{folder}/stat", "rb") as file:
        return file.read().rpartition(b")")[2].split()
