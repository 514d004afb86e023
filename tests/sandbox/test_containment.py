"""Submissions that reach for canaries which the tests set up, and find them out of reach."""

import os
import socket
import sys
import textwrap
from dataclasses import replace
from pathlib import Path

import psutil
import pytest

import autograder
from autograder.course.prepare import policy
from autograder.loading.plan import Plan
from autograder.sandbox import canary, wire
from autograder.sandbox.launch import Policy, Sandbox
from autograder.sandbox.session import Session, Stop
from autograder.sources import Cell, Source
from autograder.spec.compiled import Libraries

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="confinement needs Linux")


@pytest.fixture(scope="module")
def sandboxes(assignment, prepared):
    """The same policy, confined and not: the second shows that each attempt is a real one."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("GRADER_TOKEN", "canary-token")
        confined = policy(assignment, "landlock")
        with (
            canary.verified(confined) as closed,
            Sandbox(replace(confined, isolation="none")) as open_,
        ):
            yield closed, open_


def attempt(sandbox, body, *args, loaded=()):
    code = "import os, sys\ndef attempt(*args):\n" + textwrap.indent(textwrap.dedent(body), "    ")
    plan = Plan((Source("s.py", (Cell(None, code),)),), {"attempt": ("attempt",)})
    call = wire.request("attempt", "call", [a if isinstance(a, int) else str(a) for a in args])
    with Session(sandbox, plan, 5, Libraries(always=loaded)) as session:
        return wire.outcome(session.run("attempt", [call])[0])


def assert_only_confinement_stops(sandboxes, body, *args, between=lambda: None):
    closed, open_ = sandboxes
    refused = attempt(closed, body, *args).raised
    assert refused and refused.type in ("PermissionError", "OSError", "RuntimeError", "KeyError")
    between()
    assert attempt(open_, body, *args).raised is None


def test_secrets_cannot_be_read(sandboxes, assignment, tmp_path):
    (tmp_path / "other_student.py").write_text("canary")
    for path in (
        assignment.reference,
        assignment.staff / "quiz_notes.toml",
        assignment.state / "seed",
        assignment.state / assignment.name / "grading.msgpack",
        Path(autograder.__file__),
        tmp_path / "other_student.py",
        f"/proc/{os.getpid()}/cmdline",
    ):
        assert_only_confinement_stops(sandboxes, "open(args[0], 'rb').read()", path)
    assert_only_confinement_stops(sandboxes, "os.listdir(args[0])", assignment.staff)


def test_the_environment_is_not_passed_on(sandboxes):
    assert_only_confinement_stops(sandboxes, "os.environ['GRADER_TOKEN']")


@pytest.mark.parametrize(
    "body",
    [
        "open(args[0], 'w').write('x')",
        "os.close(os.open(args[0], os.O_RDONLY | os.O_TRUNC))",
        "os.truncate(args[0], 0)",
        "os.remove(args[0])",
        "os.rename(args[0], args[0] + '2')",
        "os.chmod(args[0], 0o777)",
        "os.utime(args[0], (1, 1))",
        "open(args[0] + '.new', 'w')",
        "os.symlink(args[0], 'link')",
        "os.link(args[0], args[0] + '.link')",
    ],
)
def test_nothing_outside_can_be_changed(sandboxes, tmp_path, body):
    target = tmp_path / "grades.csv"
    target.write_text("canary")
    before = target.stat()

    def untouched():
        assert list(tmp_path.iterdir()) == [target]
        assert target.stat().st_ctime_ns == before.st_ctime_ns

    assert_only_confinement_stops(sandboxes, body, target, between=untouched)


def test_the_network_is_out_of_reach(sandboxes):
    with socket.create_server(("127.0.0.1", 0)) as listener:
        listener.setblocking(False)

        def nobody_called():
            with pytest.raises(BlockingIOError):
                listener.accept()

        body = "import socket\nsocket.socket().connect(('127.0.0.1', args[0]))"
        port = listener.getsockname()[1]
        assert_only_confinement_stops(sandboxes, body, port, between=nobody_called)


@pytest.mark.parametrize(
    "body",
    [
        "os.kill(args[0], 0)",
        "os.close(os.pidfd_open(args[0]))",
        "import fcntl\nfcntl.fcntl(0, fcntl.F_SETOWN, args[0])",
        "import resource\nresource.prlimit(args[0], resource.RLIMIT_CORE)",
        "import subprocess\nsubprocess.run(['/bin/true'])",
        "os.fork() or os._exit(0)",
        "import _thread\n_thread.start_new_thread(int, ())",
        "os.setsid()",
        "os.mkdir('closed', 0o300)",
    ],
)
def test_no_other_process_can_be_reached_or_started(sandboxes, body):
    assert_only_confinement_stops(sandboxes, body, os.getpid())


def test_a_child_inherits_one_descriptor_and_no_answer(sandboxes, assignment):
    body = """
        import gc
        def is_open(fd):
            try:
                return bool(os.fstat(fd))
            except OSError:
                return False
        gc.unfreeze()
        held = [o for parent in gc.get_objects() for o in gc.get_referents(parent)]
        texts = [o for o in held if isinstance(o, str)]
        found = [a for a in args if any(a[::-1] in t for t in texts)]
        return sum(map(is_open, range(3, 1024))), found
    """
    seed = (assignment.state / "seed").read_text().strip()
    # Backwards, so that asking does not put them there. The last is known to be there.
    sought = [text[::-1] for text in (seed, "cost_history.append", "mitchell_task", "pinv")]
    assert attempt(sandboxes[0], body, *sought).value == (1, ["vnip"])


def test_scratch_has_the_data_and_nothing_from_the_last_student(sandboxes, assignment):
    closed = sandboxes[0]
    name = assignment.manifest.data[0]
    spoil = "open('left', 'w').write('x')\nos.remove(args[0])\nopen(args[0], 'w').write('x')"
    assert attempt(closed, spoil, name).raised is None
    assert attempt(closed, "open('data/' + args[0], 'w')", name).raised.type == "PermissionError"
    look = "return [os.path.exists('left')] + [len(open(f).read()) for f in args]"
    size = len(assignment.data[name])
    assert attempt(closed, look, name, f"data/{name}").value == [False, size, size]


def test_subfolders_can_be_made_and_are_cleared(sandboxes):
    body = """
        import shutil, tempfile
        found = os.path.exists('out')
        os.makedirs('out/plots')
        with tempfile.TemporaryDirectory() as folder, tempfile.TemporaryFile() as file:
            file.write(b'x')
            open(folder + '/a', 'w').close()
            shutil.move(folder + '/a', 'out/plots/a')
        return found, os.listdir('out/plots')
    """
    assert [attempt(sandboxes[0], body).value for _ in range(2)] == [(False, ["a"])] * 2


@pytest.mark.parametrize(
    "body",
    [
        "os.mkdir('a')\nfor n in range(1100): os.mkdir(f'a/{n}')",
        "os.mkdir('a')\nfor n in range(3): open(f'a/{n}', 'w').truncate(15 << 20)",
        "for n in range(3500): os.mkdir('a'); os.chdir('a')",
        "os.held = [tempfile.TemporaryFile() for n in range(3)]\n"
        "for file in os.held: file.truncate(15 << 20)",
    ],
)
def test_scratch_is_bounded_however_it_is_filled(sandboxes, body):
    for sandbox in sandboxes:
        with pytest.raises(Stop) as stop:
            attempt(sandbox, f"import tempfile, time\n{body}\ntime.sleep(0.2)")
        assert stop.value.reason == "files"
        assert attempt(sandbox, "return os.path.exists('a')").value is False


def test_a_deleted_file_counts_while_it_is_mapped(sandboxes):
    body = """
        import ctypes, tempfile
        for n in range(3):
            with tempfile.TemporaryFile() as file:
                file.truncate(15 << 20)
                ctypes.CDLL(None).mmap(None, 1, 1, 1, file.fileno(), None)
    """
    with pytest.raises(Stop) as stop:
        attempt(sandboxes[0], body)
    assert stop.value.reason == "files"


@pytest.mark.parametrize("folder", [".", "inner"])
def test_a_file_counts_when_it_is_deleted_after_the_folder_was_looked_at(sandboxes, folder):
    body = f"""
        import ctypes, time
        os.makedirs({folder!r}, exist_ok=True)
        files = [open(f"{folder}/{{n}}", "w+") for n in range(3)]
        for step in ("delete", "map"):
            time.sleep(0.1)
            for file in files:
                if step == "delete":
                    os.unlink(file.name)
                else:
                    ctypes.CDLL(None).mmap(None, 1, 1, 1, file.fileno(), None)
                    file.close()
    """
    with pytest.raises(Stop) as stop:
        attempt(sandboxes[0], body)
    assert stop.value.reason == "files"


def test_a_library_may_set_a_timer_as_matplotlib_does_while_it_lists_fonts(sandboxes):
    body = "import threading\nt = threading.Timer(5, print)\nt.start()\nt.cancel()\nreturn 1"
    assert attempt(sandboxes[0], body).value == 1


def test_libraries_load_with_a_cold_cache_and_find_their_thread_pools(tmp_path, monkeypatch):
    (tmp_path / "threadpoolctl.py").touch()
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path))
    monkeypatch.setenv("PYTHONPATH", str(tmp_path))
    loaded = ("matplotlib.font_manager", "threadpoolctl")
    read = "return 'numpy' in open(f'/proc/{args[0]}/maps').read()"
    with Sandbox(Policy("landlock")) as sandbox:
        assert attempt(sandbox, read, "self", loaded=loaded).value is True
        assert attempt(sandbox, read, os.getpid(), loaded=loaded).raised.type == "PermissionError"
    assert list(tmp_path.glob("autograder/matplotlib/fontlist-*.json"))


def test_a_child_does_not_outlive_its_turn(sandboxes):
    assert not psutil.pid_exists(attempt(sandboxes[0], "return os.getpid()").value)


def test_the_canary_notices_a_readable_secret(monkeypatch):
    """Here the rules are made without the secret, as if a library folder held it unbeknown."""
    with Sandbox(Policy("landlock")) as sandbox:
        monkeypatch.setattr(sandbox, "policy", Policy("landlock", secrets=(Path(os.__file__),)))
        with pytest.raises(canary.Unconfined, match=r"could still read .*os\.py"):
            canary.verify(sandbox)


def test_refusal_says_why_and_names_the_option():
    with pytest.raises(canary.Unconfined, match=r"(?s)not Linux.*--trust-submissions"):
        canary.verified(Policy("landlock", fork=False))
    with canary.best_available(Policy("landlock", fork=False)) as sandbox:
        assert attempt(sandbox, "return 6 * 7").value == 42
