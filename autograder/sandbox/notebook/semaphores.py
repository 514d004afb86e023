"""Lets `multiprocessing` work without /dev/shm, which other users' programs share."""

import _multiprocessing
import ctypes
import mmap
from typing import Any

_libc = ctypes.CDLL(None)
_named = _multiprocessing.SemLock
# A semaphore must outlive every process that was forked with it.
_memory: list[mmap.mmap] = []


class _SemLock:
    """Makes a semaphore that has no name, and that forked processes share."""

    SEM_VALUE_MAX = _named.SEM_VALUE_MAX

    def __new__(cls, kind: int, value: int, maxvalue: int, name: str, unlink: bool) -> Any:
        _memory.append(mmap.mmap(-1, mmap.PAGESIZE))
        address = ctypes.addressof(ctypes.c_char.from_buffer(_memory[-1]))
        _libc.sem_init(ctypes.c_void_p(address), 1, value)
        return _named._rebuild(address, kind, maxvalue, None)


def install() -> None:
    _multiprocessing.SemLock = _SemLock
