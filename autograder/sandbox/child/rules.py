"""Has Python refuse what confinement refuses, so that a student is told the same at home.

It is no protection: only confinement is that.
"""

import errno
import os
import site
import sys
from typing import Any

_WRITING = os.O_WRONLY | os.O_RDWR | os.O_CREAT | os.O_TRUNC
_PROGRAMS = ("subprocess.Popen", "os.system", "os.exec", "os.fork", "os.spawn", "os.posix_spawn")
_REFUSED = {
    **dict.fromkeys((*_PROGRAMS, "os.startfile"), "graded code cannot start a program"),
    "socket.__new__": "graded code cannot use the network",
    **dict.fromkeys(("os.symlink", "os.link"), "graded code cannot make links"),
}
_CHANGES = {"os.mkdir": 1, "os.remove": 1, "os.rmdir": 1, "os.rename": 2}
_SYSTEM = ("/usr", "/lib", "/lib64", "/dev", "/proc/self", "/sys", "/etc")
_FONTS = (".ttf", ".otf", ".ttc", ".afm")


def _folders(*paths: str) -> tuple[str, ...]:
    return tuple(os.path.join(os.path.realpath(path), "") for path in paths)


def enforce() -> None:
    """From now on, and for good. The current folder is the child's own."""
    own, known = os.getcwd(), list[tuple[str, ...]]()

    def require(path: Any, writing: bool) -> None:
        if isinstance(path, int):
            return
        if not known:
            libraries = [entry for entry in sys.path if entry.endswith("-packages")]
            libraries += [sys.base_prefix, site.getusersitepackages(), *_SYSTEM]
            data = _folders(f"{own}/data", f"{own}/../data")
            caches = _folders(os.environ.get("MPLCONFIGDIR", own), os.devnull)
            known.extend([_folders(own) + caches, data, _folders(*libraries)])
        (place,), (writable, data, readable) = _folders(os.fsdecode(path)), known
        is_own = place.startswith(writable) and not place.startswith(data)
        if writing and not is_own and place not in data:
            raise PermissionError(errno.EACCES, "graded code writes only in its own folder", path)
        is_font = place[:-1].lower().endswith(_FONTS)
        if not place.startswith(writable + data + readable) and not is_font:
            raise FileNotFoundError(errno.ENOENT, "this file is not there in grading", path)

    def hook(event: str, args: tuple[Any, ...]) -> None:
        if event in _REFUSED:
            raise PermissionError(errno.EPERM, _REFUSED[event])
        if event != "open" and event not in _CHANGES:
            return
        # The import system has rules of its own.
        if sys._getframe(1).f_code.co_filename.startswith(("<frozen importlib", "<frozen zip")):
            return
        if event == "open":
            require(args[0], bool(args[2] & _WRITING))
        elif args[-1] in (-1, None):
            for path in args[: _CHANGES[event]]:
                require(path, writing=True)

    sys.addaudithook(hook)
