"""A run that is killed, starved of disk or run twice at once ends with a clean run's grades."""

import signal
import subprocess
import sys
import time

import psutil
import pytest
from misbehaving import QUICK, SLOW, normal_eqn

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="it signals and confines")


@pytest.fixture(scope="module")
def folders(tmp_path_factory, assignment, work):
    """160 honest submissions, alone and with 40 misbehaving ones mixed in."""
    honest, mixed = tmp_path_factory.mktemp("honest"), tmp_path_factory.mktemp("mixed")
    samples = [sample.forms[0] for sample in (*assignment.right, *assignment.mistakes)]
    bodies = [SLOW["loop"], SLOW["sleep"], *QUICK.values(), *QUICK.values(), *QUICK.values()]
    for number in range(200):
        name = f"s{number:03}.py"
        if number % 5 == 4:
            (mixed / name).write_text(work(normal_eqn(bodies[number // 5][0])))
        else:
            for folder in (honest, mixed):
                (folder / name).write_text(work(samples[number % len(samples)]))
    return honest, mixed


@pytest.fixture(scope="module")
def clean(folders, quick_cli, tmp_path_factory):
    out = tmp_path_factory.mktemp("clean")
    quick_cli("grade", "linear_regression", folders[0], "--out", out, "--jobs", 1)
    return rows(out)


def rows(out):
    return set((out / "grades.csv").read_text().splitlines())


def start(folder, out, **options):
    command = [
        sys.executable,
        "-m",
        "autograder",
        "grade",
        "linear_regression",
        folder,
        "--out",
        out,
    ]
    return psutil.Popen([*command, "--jobs", "2"], stdout=subprocess.DEVNULL, **options)


def wait_for_results(run, out, count):
    deadline = time.monotonic() + 120
    while len(list(out.glob("results/*.json"))) < count:
        assert run.poll() is None and time.monotonic() < deadline
        time.sleep(0.01)


def is_alive(process):
    """Where nothing reaps orphans, they stay as zombies, which are over all the same."""
    try:
        return process.is_running() and process.status() != psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return False


def assert_all_end(processes):
    deadline = time.monotonic() + 20
    while left := list(filter(is_alive, processes)):
        assert time.monotonic() < deadline, left
        time.sleep(0.05)


def heed_interrupts():
    """A suite that was started in the background ignores them, and so would its children."""
    signal.signal(signal.SIGINT, signal.SIG_DFL)


def test_a_class_with_saboteurs_killed_three_times(folders, clean, tmp_path):
    out = tmp_path / "out"
    for count, how in ((20, signal.SIGKILL), (60, signal.SIGINT), (100, signal.SIGKILL)):
        run = start(folders[1], out, stderr=subprocess.PIPE, preexec_fn=heed_interrupts)
        wait_for_results(run, out, count)
        family = run.children(recursive=True)
        run.send_signal(how)
        assert b"Traceback" not in run.communicate()[1]
        assert len(family) >= 4
        assert_all_end(family)
        assert not (out / "grades.csv").exists()

    run = start(folders[1], out)
    wait_for_results(run, out, 130)
    family = run.children(recursive=True)
    run.children()[0].children()[0].kill()  # A fork server.
    wait_for_results(run, out, 150)
    run.children()[0].kill()  # A worker.
    assert run.wait() == 0
    assert_all_end(family)
    assert clean <= rows(out)
    assert {row.split(",")[2] for row in rows(out) - clean} == {"75.0"}
    assert len(rows(out)) == 201


def test_a_full_disk_and_then_two_runs_at_once(folders, clean, tmp_path):
    out = tmp_path / "out"
    run = start(folders[0], out, stderr=subprocess.PIPE)
    wait_for_results(run, out, 110)
    # From here on, each write stops partway, as one to a full disk does.
    run.rlimit(psutil.RLIMIT_FSIZE, (1000, 1000))
    error = run.communicate()[1].decode()
    assert run.returncode == 1
    assert "File too large" in error
    assert "Traceback" not in error
    for path in sorted(out.glob("results/*.json"))[:20]:
        path.unlink()
    assert [run.wait() for run in [start(folders[0], out), start(folders[0], out)]] == [0, 0]
    assert rows(out) == clean
