"""The fork server for notebooks. It holds an IPython shell that has run no cell of anyone's."""

import ctypes
import importlib
import os
import signal
import sys
from contextlib import suppress
from pathlib import Path

from autograder.sandbox import scratch, server
from autograder.sandbox.child import serve
from autograder.sandbox.notebook import semaphores
from autograder.sandbox.notebook.access import PROGRAM_FOLDERS, NotebookConfinement
from autograder.sandbox.notebook.libraries import FIRST_USES
from autograder.sandbox.notebook.messages import HOME, WORK

_PR_SET_CHILD_SUBREAPER = 36
_OPEN_FILES = 256
_MB = 1 << 20


class NotebookChildren(server.Children):
    """Each child leads a process group, which nothing that it starts can leave."""

    def prepare(self, setup: server.ServerSettings) -> None:
        from autograder.sandbox.notebook.kernel import Kernel

        assert setup.notebooks
        self._rules = setup.notebooks
        serve.silence()
        self.reset()
        self._set_environment(confined=setup.isolation != "none")
        # So that the orphans of a child come to us, and `end` can wait for them.
        ctypes.CDLL(None).prctl(_PR_SET_CHILD_SUBREAPER, 1, 0, 0, 0)
        self._kernel = Kernel(self._rules.output_mb * _MB)
        if setup.isolation != "none":
            semaphores.install()
            os.makedirs(os.environ["MPLCONFIGDIR"], exist_ok=True)
            secrets = [Path(secret) for secret in setup.secrets]
            self.confinement = NotebookConfinement(self.root, secrets, self._rules.readable)
            # `%autoreload` reads the file of every module that has one, and ours are closed to it.
            for name, module in sys.modules.items():
                if name.partition(".")[0] == "autograder":
                    del module.__file__

    def _set_environment(self, confined: bool) -> None:
        home = f"{self.root}/scratch/{HOME}"
        own = {"TMPDIR": home, "IPYTHONDIR": f"{home}/.ipython", "NBGRADER_EXECUTION": "autograde"}
        own["MPLBACKEND"] = "module://matplotlib_inline.backend_inline"
        if confined:
            own |= {"HOME": home, "PATH": os.pathsep.join(PROGRAM_FOLDERS), "LANG": "C.UTF-8"}
            # Its worker processes need /dev/shm. It uses threads instead.
            own["JOBLIB_MULTIPROCESSING"] = "0"
        os.environ.update(own | self._rules.environment)

    def preload(self, library: str) -> None:
        # If it fails here, it fails for the notebook in its turn.
        with suppress(Exception, SystemExit):
            importlib.import_module(library)
            if library in FIRST_USES:
                FIRST_USES[library]()

    def prepare_for_many(self) -> None:
        """A notebook makes its own figures."""

    def reset(self) -> None:
        scratch.clear(f"{self.root}/scratch")
        for name in (WORK, HOME):
            (self.root / "scratch" / name).mkdir()

    def enter(self) -> None:
        os.setpgid(0, 0)
        os.chdir(self.root / "scratch" / WORK)
        if "matplotlib" not in sys.modules:
            # Should the notebook import it, it needs a folder that it can write to.
            del os.environ["MPLCONFIGDIR"]
        serve.limit_resources(self._rules.memory_mb * _MB, self._rules.disk_mb * _MB, _OPEN_FILES)

    def serve(self, channel: int) -> None:
        self._kernel.serve(channel)

    def end(self, child: int) -> int:
        with suppress(ProcessLookupError):
            os.killpg(child, signal.SIGKILL)
        status = super().end(child)
        with suppress(ChildProcessError):
            while True:
                os.waitpid(-child, 0)
        return status


def main() -> None:
    server.main(NotebookChildren)
