"""What a notebook may do beyond a function: use threads, start programs, and read a little more."""

import ctypes
import errno
import fcntl
import os
import socket
import sys
import termios
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

from landlock import FSAccess, Ruleset, landlock_abi_version
from landlock.plumbing import SYSCALL_CREATE_RULESET
from pyseccomp import ALLOW, EQ, ERRNO, MASKED_EQ, Arg

from autograder.sandbox import confine
from autograder.sandbox.confine import CallRule, Confinement, FileRule

PROGRAM_FOLDERS = (os.path.dirname(sys.executable), "/usr/local/bin", "/usr/bin", "/bin")
_SYSTEM_FILES = """
    /usr/share /usr/local/share /usr/libexec /dev/zero /dev/random
    /etc/passwd /etc/group /etc/nsswitch.conf /etc/localtime /etc/mime.types /etc/os-release
    /etc/fonts /etc/ssl/certs /etc/ssl/openssl.cnf /var/cache/fontconfig
    /proc/cpuinfo /proc/meminfo /proc/stat /sys/devices/system/cpu /sys/fs/cgroup/cpu.max
    /sys/fs/cgroup/cpu/cpu.cfs_quota_us /sys/fs/cgroup/cpu/cpu.cfs_period_us
""".split()  # noqa: SIM905
_ALLOWED_CALLS = """
    fork vfork execve wait4 waitid arch_prctl set_tid_address set_robust_list rseq
    pipe pipe2 close_range eventfd2 epoll_create1 epoll_ctl epoll_wait epoll_pwait
    sendto recvfrom getsockname getpeername getsockopt shutdown
    getppid getpgrp getpgid getsid getgroups getresuid getresgid getrlimit getpriority getcpu
    alarm getitimer rt_sigsuspend rt_sigtimedwait rt_sigpending
    creat statfs fstatfs fchdir fdatasync fadvise64 flock msync sendfile copy_file_range
""".split()  # noqa: SIM905
# These report success and do nothing. Landlock does not cover the first line, and the second
# would take a process out of the group that is watched and killed.
_IGNORED_CALLS = """
    chmod fchmod fchmodat chown fchown lchown fchownat utime utimes utimensat
    setsid setpgid
""".split()  # noqa: SIM905
_ATTRIBUTE_CALLS = [f"{on}{verb}xattr" for on in ("", "l", "f") for verb in ("get", "set", "list")]
_NEW_NAMESPACES = 0x7E020080
_SCOPE_SIGNAL, _FIRST_VERSION_WITH_SCOPES = 2, 6

_libc = ctypes.CDLL(None, use_errno=True)


class NotebookConfinement(Confinement):
    """`readable` names further folders. All of it passes to the programs that a child starts."""

    def __init__(self, root: Path, secrets: list[Path], readable: Sequence[str]) -> None:
        self._readable = readable
        ctypes.set_errno(0)
        # Where Landlock cannot keep signals within the sandbox, none may be sent.
        self._scoped = landlock_abi_version() >= _FIRST_VERSION_WITH_SCOPES
        super().__init__(root, secrets)

    def own_files(self) -> list[str]:
        return [f"/proc/self/{name}" for name in ("maps", "stat", "statm", "status")]

    def call_rules(self) -> Iterator[CallRule]:
        # A rule for every ioctl would overrule those for single ones.
        yield from (rule for rule in super().call_rules() if rule[1] != "ioctl")
        for name in [*_ALLOWED_CALLS, *(("kill", "tgkill") if self._scoped else ())]:
            yield ALLOW, name, ()
        for error, names in ((0, _IGNORED_CALLS), (errno.ENOTSUP, _ATTRIBUTE_CALLS)):
            yield from ((ERRNO(error), name, ()) for name in names)
        # Its flags cannot be inspected. The C library then falls back on `clone`.
        yield ERRNO(errno.ENOSYS), "clone3", ()
        yield ALLOW, "clone", (Arg(0, MASKED_EQ, _NEW_NAMESPACES, 0),)
        yield ALLOW, "umask", (Arg(0, MASKED_EQ, 0o700, 0),)
        # asyncio needs a pair. Unlike datagram sockets, these cannot be aimed at another address.
        stream = Arg(1, MASKED_EQ, 0xF, socket.SOCK_STREAM)
        yield ALLOW, "socketpair", (Arg(0, EQ, socket.AF_UNIX), stream)
        for command in (fcntl.F_DUPFD, fcntl.F_SETFL, fcntl.F_GETLK, fcntl.F_SETLK, fcntl.F_SETLKW):
            yield ALLOW, "fcntl", (Arg(1, EQ, command),)
        for command in (termios.FIONBIO, termios.FIONREAD, termios.FIOCLEX, termios.FIONCLEX):
            yield ALLOW, "ioctl", (Arg(1, EQ, command),)

    def file_rules(self, root: Path, secrets: list[Path]) -> Iterator[FileRule]:
        python = [Path(sys.prefix, name) for name in ("pyvenv.cfg", "lib", "share")]
        python += [Path(sys.executable).resolve(), Path(os.environ["MPLCONFIGDIR"])]
        further = confine.reading(
            [*PROGRAM_FOLDERS, *_SYSTEM_FILES, *python, *self._readable], secrets
        )
        for path, access in (*super().file_rules(root, secrets), *further):
            yield path, access | FSAccess.EXECUTE
        # A Python that the notebook starts has yet to list these.
        for folder in filter(os.path.isdir, confine.package_folders()):
            yield folder, FSAccess.READ_DIR

    def empty_ruleset(self) -> Any:
        ruleset = Ruleset()
        if self._scoped:
            # The binding knows nothing of scopes, so its descriptor is replaced.
            handled = (ctypes.c_uint64 * 3)(ruleset.restrict_rules, 0, _SCOPE_SIGNAL)
            size = ctypes.c_size_t(ctypes.sizeof(handled))
            scoped = confine.checked(_libc.syscall(SYSCALL_CREATE_RULESET, handled, size, 0))
            os.dup2(scoped, ruleset._fd)
            os.close(scoped)
        return ruleset
