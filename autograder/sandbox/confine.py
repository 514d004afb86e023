"""Linux confinement: Landlock for files, seccomp for everything else, and no capabilities.

The rules are built once in the fork server; a child only has to adopt them.
"""

import ctypes
import errno
import os
import site
import sys
import sysconfig
import tempfile
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any

import autograder
from autograder.sandbox.unused_user import UnusedUser

_SYSTEM_FOLDERS = (
    *("/lib", "/lib64", "/usr/lib", "/usr/lib64", "/usr/local/lib", "/etc/ld.so.cache"),
    *("/usr/share/fonts", "/usr/share/zoneinfo", "/dev/urandom"),
)
_ALLOWED_CALLS = """
    read readv pread64 write writev pwrite64 lseek close dup dup2 dup3 ftruncate fsync
    fstat stat lstat newfstatat statx access faccessat faccessat2 readlink readlinkat
    getdents64 getcwd chdir rmdir unlink unlinkat rename renameat renameat2
    brk mmap munmap mremap mprotect madvise mbind futex
    rt_sigaction rt_sigprocmask rt_sigreturn sigaltstack restart_syscall pause setitimer
    clock_gettime clock_getres gettimeofday time times getrusage nanosleep clock_nanosleep
    poll ppoll select pselect6 sched_yield sched_getaffinity
    getpid gettid getuid geteuid getgid getegid getrandom uname sysinfo exit exit_group
""".split()  # noqa: SIM905
_PR_SET_SECCOMP, _PR_SET_NO_NEW_PRIVS, _SECCOMP_MODE_FILTER = 22, 38, 2
_CAPABILITY_VERSION_3 = 0x20080522

# A path and Landlock's rights there; and a seccomp action, a call's name and its conditions.
FileRule = tuple[Path | str, Any]
CallRule = tuple[int, str, tuple[Any, ...]]

_libc = ctypes.CDLL(None, use_errno=True)


class _FilterProgram(ctypes.Structure):
    _fields_ = (("length", ctypes.c_ushort), ("instructions", ctypes.c_char_p))


class Confinement:
    """With `by_user`, an unused user id stands in for Landlock, which needs root.

    `root` holds the folders `scratch` and `data`.
    """

    def __init__(self, root: Path, secrets: list[Path], by_user: bool = False) -> None:
        instructions = self._system_call_filter()
        self._filter = _FilterProgram(len(instructions) // 8, instructions)
        self._no_capabilities = (
            (ctypes.c_uint32 * 2)(_CAPABILITY_VERSION_3, 0),
            (ctypes.c_uint32 * 6)(),
        )
        self._rules = [] if by_user else list(self.file_rules(root, secrets))
        self._files = None if by_user else self._ruleset(self._rules)
        self.user = UnusedUser(root) if by_user else None

    def restrict_files(self) -> list[int]:
        """Gives the descriptors that must stay open."""
        kept = []
        checked(_libc.prctl(_PR_SET_NO_NEW_PRIVS, 1, 0, 0, 0))
        if self.user:
            self.user.become()
        if self._files is not None:
            if own := self.own_files():
                from landlock import FSAccess

                # A rule is tied to an inode, and /proc keeps one only while it is in use.
                kept = [os.open(path, os.O_PATH) for path in own]
                added = [(path, FSAccess.READ_FILE) for path in own]
                self._files = self._ruleset([*self._rules, *added])
            ctypes.set_errno(0)  # The binding reads errno even after a success.
            self._files.apply()
        checked(_libc.capset(*self._no_capabilities))
        return kept

    def restrict_calls(self) -> None:
        checked(
            _libc.prctl(_PR_SET_SECCOMP, _SECCOMP_MODE_FILTER, ctypes.byref(self._filter), 0, 0)
        )

    def own_files(self) -> list[str]:
        """What a child may read about itself."""
        # scikit-learn finds its thread pools through this library, which reads the memory map.
        return ["/proc/self/maps"] if "threadpoolctl" in sys.modules else []

    def call_rules(self) -> Iterator[CallRule]:
        """Each system call that is not simply refused."""
        import fcntl

        from pyseccomp import ALLOW, EQ, ERRNO, MASKED_EQ, Arg

        for name in _ALLOWED_CALLS:
            yield ALLOW, name, ()
        # Before its third version, Landlock lets O_TRUNC empty a file that is opened to be read.
        # O_TMPFILE leaves no trace in the folder. Without it, libraries make a file and unlink it.
        nameless = os.O_TMPFILE & ~os.O_DIRECTORY
        for name, flags in (("open", 1), ("openat", 2)):
            yield ALLOW, name, (Arg(flags, MASKED_EQ, nameless | os.O_TRUNC, 0),)
            for mode in (os.O_WRONLY, os.O_RDWR):
                yield ALLOW, name, (Arg(flags, MASKED_EQ, nameless | os.O_ACCMODE, mode),)
        # Only folders that the grader can look into and clear.
        for name, mode in (("mkdir", 1), ("mkdirat", 2)):
            yield ALLOW, name, (Arg(mode, MASKED_EQ, 0o700, 0o700),)
        # Not F_SETOWN, which can aim a signal at another process.
        for command in (fcntl.F_GETFD, fcntl.F_SETFD, fcntl.F_GETFL, fcntl.F_DUPFD_CLOEXEC):
            yield ALLOW, "fcntl", (Arg(1, EQ, command),)
        yield ALLOW, "prlimit64", (Arg(0, EQ, 0), Arg(2, EQ, 0))
        yield ERRNO(errno.ENOTTY), "ioctl", ()

    def _system_call_filter(self) -> bytes:
        import pyseccomp as seccomp

        rules = seccomp.SyscallFilter(seccomp.ERRNO(errno.EPERM))
        for action, name, conditions in self.call_rules():
            if seccomp.resolve_syscall(seccomp.Arch.NATIVE, name) >= 0:
                rules.add_rule(action, name, *conditions)
        with tempfile.TemporaryFile() as file:
            rules.export_bpf(file)
            file.seek(0)
            return file.read()

    def file_rules(self, root: Path, secrets: list[Path]) -> Iterator[FileRule]:
        """Each path that is opened, with what may be done there."""
        from landlock import FSAccess

        ctypes.set_errno(0)
        known = FSAccess.all()
        yield from reading([*library_folders(), root / "data"], secrets)
        writing = FSAccess.READ_FILE | FSAccess.WRITE_FILE | (FSAccess.TRUNCATE & known)
        yield os.devnull, writing
        making = FSAccess.MAKE_REG | FSAccess.MAKE_DIR | (FSAccess.REFER & known)
        removing = FSAccess.REMOVE_FILE | FSAccess.REMOVE_DIR
        yield root / "scratch", writing | making | removing | FSAccess.READ_DIR

    def empty_ruleset(self) -> Any:
        from landlock import Ruleset

        return Ruleset()

    def _ruleset(self, rules: Iterable[FileRule]) -> Any:
        ctypes.set_errno(0)
        ruleset = self.empty_ruleset()
        for path, access in rules:
            ruleset.allow(path, rules=access)
        return ruleset


def checked(result: int) -> int:
    """Raises the error of a failed call into the C library."""
    if result < 0:
        raise OSError(ctypes.get_errno(), os.strerror(ctypes.get_errno()))
    return result


def package_folders() -> set[str]:
    """Where Python's packages are installed."""
    return {
        *(entry for entry in sys.path if entry.endswith("-packages")),
        *site.getsitepackages([sys.prefix, sys.base_prefix, "/usr", "/usr/local"]),
        str(Path(sys.modules["numpy"].__path__[0]).parent),
    }


def library_folders() -> list[Path | str]:
    """Python, its libraries and the system's."""
    base = {"base": sys.base_prefix, "platbase": sys.base_exec_prefix}
    standard = sysconfig.get_path("stdlib", vars=base)
    return [*_SYSTEM_FOLDERS, standard, *package_folders(), Path(sys.base_prefix, "lib")]


def reading(roots: Iterable[Path | str], secrets: list[Path]) -> Iterator[FileRule]:
    """Rules to read `roots`, less every secret and every installed copy of this package."""
    from landlock import FSAccess

    copies = [Path(folder, "autograder") for folder in package_folders()]
    hidden = {path.resolve() for path in (*secrets, *copies, *map(Path, autograder.__path__))}
    hidden = {path for path in hidden if path.exists()}
    for root in {Path(root).resolve() for root in roots}:
        for path in _around(root, hidden) if root.exists() else ():
            yield path, FSAccess.READ_FILE | (FSAccess.READ_DIR if path.is_dir() else FSAccess(0))


def _around(path: Path, hidden: set[Path]) -> Iterator[Path]:
    """A rule opens all that lies below it, so a folder that holds a secret is opened piecemeal."""
    if path in hidden:
        return
    if not any(secret.is_relative_to(path) for secret in hidden):
        yield path
        return
    for entry in path.iterdir():
        # A link is judged where it leads, by that place's own rule.
        if not entry.is_symlink():
            yield from _around(entry, hidden)
