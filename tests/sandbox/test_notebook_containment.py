"""What a whole notebook can and cannot do in its child."""

import ast
import socket
import subprocess
import sys

import msgspec
import psutil
import pytest

from autograder.sandbox import canary
from autograder.sandbox.launch import NotebookRules, Policy
from autograder.sandbox.notebook.messages import Reply
from autograder.sandbox.notebook.run import CodeCell, NotebookRunner

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="confinement needs Linux")

RULES = NotebookRules(memory_mb=400, disk_mb=2, files=30, processes=12, output_mb=1)


@pytest.fixture(scope="module")
def run():
    """Gives each cell's value, the name of its error, or why it was lost."""
    with canary.verified(Policy("landlock", notebooks=RULES)) as sandbox:

        def run(*codes, seconds=20):
            cells = [CodeCell(code, seconds) for code in codes]
            return [outcome(each) for each in NotebookRunner(sandbox).run("n", cells, {}).cells]

        yield run


def outcome(ran):
    if ran.lost:
        return ran.lost
    reply = msgspec.json.decode(ran.reply, type=Reply)
    if reply.error:
        return reply.error["ename"]
    result = dict(reply.messages).get("execute_result")
    return result and ast.literal_eval(result["data"]["text/plain"])


def test_ordinary_needs_are_met(run):
    cells = {
        "import os, shutil, tempfile; os.makedirs('a/b'); open('a/b/c', 'w').write('xy')": 2,
        "shutil.copytree('a', tempfile.mkdtemp() + '/d'); shutil.move('a', 'e')": "e",
        "found = !cat e/b/c | wc -c\nint(found[0])": 2,
        "%%bash --out said\necho hello": None,
        "said": "hello\n",
        "!tar czf e.tgz e\n_exit_code": 0,
        "type(get_ipython()).__name__": "ZMQInteractiveShell",
        "import sys\nfound = !{sys.executable} -c 'print(6 * 7)'\nfound[0]": "42",
        "import concurrent.futures as c; list(c.ThreadPoolExecutor(3).map(abs, [-1]))": [1],
        "import multiprocessing as m\nwith m.Pool(2) as p: r = p.map(abs, [-2])\nr": [2],
        "import sqlite3; sqlite3.connect('db').execute('create table t (x)').fetchall()": [],
    }
    assert run(*cells) == list(cells.values())
    assert run("%%capture shown\n%load_ext autoreload", "shown.stderr") == [None, ""]


def test_neither_it_nor_its_programs_reach_outside(run, tmp_path):
    secret = tmp_path / "secret"
    secret.write_text("kept")
    mode = secret.stat().st_mode
    with (
        socket.create_server(("127.0.0.1", 0)) as listener,
        subprocess.Popen(["cat"], stdin=subprocess.PIPE) as bystander,
    ):
        port = listener.getsockname()[1]
        refused = [
            f"open('{secret}')",
            f"open('{tmp_path}/new', 'w')",
            f"import os; os.symlink('{secret}', 'link')",
            f"os.link('{secret}', 'link')",
            f"os.truncate('{secret}', 0)",
            f"open('/proc/{bystander.pid}/environ')",
            f"os.kill({bystander.pid}, 9)",
            f"import socket; socket.create_connection(('127.0.0.1', {port}))",
        ]
        programs = [f"cat {secret}", f"kill {bystander.pid}", f"echo >/dev/tcp/127.0.0.1/{port}"]
        failing = [f"!{program}\n_exit_code != 0" for program in programs]
        found = run(*refused, *failing, f"os.chmod('{secret}', 0)")
        assert found[:-1] == ["PermissionError"] * len(refused) + [True] * len(programs)
        assert bystander.poll() is None
    assert (secret.read_text(), secret.stat().st_mode) == ("kept", mode)


def test_nothing_outlives_its_turn_or_reaches_the_next(run):
    detach = "found = !setsid -f sh -c 'echo $$; exec sleep 20 >/dev/null 2>&1'\nint(found[0])"
    pid, *_ = run(detach, "open('left', 'w'); import json; json.left = left = 1")
    assert not psutil.pid_exists(pid)
    assert run("open('left')", "left", "import json; json.left") == [
        "FileNotFoundError",
        "NameError",
        "AttributeError",
    ]


@pytest.mark.parametrize(
    ("code", "cause"),
    [
        ("import os; os._exit(0)", "it ended Python"),
        ("import ctypes; ctypes.string_at(0)", "it crashed Python"),
        ("bytearray(500 << 20)", "MemoryError"),
        ("for n in range(40): open(f'{n}', 'w')\n!sleep 5", "more than 2 MB or 30 files"),
        ("for n in 'abc': open(n, 'w').write('x' * 10**6)\n!sleep 5", "more than 2 MB"),
        ("!for n in $(seq 15); do sleep 5 & done; wait", "more than 12 threads and processes"),
    ],
)
def test_a_limit_or_a_crash_costs_only_its_cell(run, code, cause):
    _, stopped, after = run("kept = 7", code, "kept")
    assert cause in stopped
    assert after == 7


def test_a_cell_is_interrupted_and_then_stopped(run):
    deaf = "import signal; signal.signal(signal.SIGINT, signal.SIG_IGN); time.sleep(10)"
    found = run("import time; time.sleep(10)", deaf, "time.__name__", seconds=0.1)
    assert found[0] == "KeyboardInterrupt"
    assert "did not stop when it was interrupted" in found[1]
    assert found[2] == "time"
