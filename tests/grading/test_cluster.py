"""Grading on a real Dask scheduler and real workers, on loopback."""

import json
import os
import shutil
import socket
import subprocess
import sys
import time
from contextlib import closing
from dataclasses import replace

import psutil
import pytest

from autograder.course.prepare import policy
from autograder.errors import UserError
from autograder.grading import batch, student, workers
from autograder.grading.page_task import PageTask
from autograder.intake.roster import discover

distributed = pytest.importorskip("distributed")
from autograder.grading import cluster  # noqa: E402

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="confinement needs Linux")

LOOPBACK = ("--host", "127.0.0.1", "--no-dashboard", "--dashboard-address", "127.0.0.1:0")
SNOOP = """
def compute_cost(X, y, theta):
    import os
    return os.listdir({folder!r})
"""


def eventually(condition):
    for _ in range(1200):
        if value := condition():
            return value
        time.sleep(0.05)
    pytest.fail("It never happened.")


def running(process):
    try:
        return process.status() != psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return False


class Cluster:
    def __init__(self, folder):
        self.folder, self.processes = folder, []
        self.temporary = folder / "tmp"
        self.temporary.mkdir()
        file = folder / "scheduler.json"
        self._start("scheduler", "--port", "0", "--scheduler-file", file)
        eventually(lambda: file.exists() and file.read_text().endswith("}"))
        self.address = json.loads(file.read_text())["address"]
        self.client = distributed.Client(self.address, set_as_default=False)
        self.workers = []

    def _start(self, *arguments):
        own = {"TMPDIR": str(self.temporary), "XDG_STATE_HOME": str(self.folder / "state")}
        command = [sys.executable, "-m", "dask", *map(str, arguments), *LOOPBACK]
        self.processes.append(subprocess.Popen(command, cwd=self.folder, env=os.environ | own))
        return self.processes[-1]

    def add(self, count=1, *options):
        command = ("worker", self.address, "--no-nanny", "--nthreads", "2", *options)
        self.workers += [self._start(*command) for _ in range(count)]
        self.settle()

    def resize(self, count):
        while len(self.workers) > count:
            self.kill(-1)
        self.add(count - len(self.workers))

    def settle(self):
        eventually(lambda: len(self.client.nthreads()) == len(self.workers))

    def kill(self, index):
        worker = self.workers.pop(index)
        orphans = psutil.Process(worker.pid).children(recursive=True)
        worker.kill()
        worker.wait()
        eventually(lambda: not any(map(running, orphans)))
        self.settle()

    def children(self):
        return [c for worker in self.workers for c in psutil.Process(worker.pid).children()]

    def left_behind(self):
        return self.children() + list(self.temporary.glob("autograder-course-*/*"))

    def held(self):
        """The runs whose secrets the scheduler or a worker holds."""
        names = self.client.run_on_scheduler(
            lambda dask_scheduler: [*dask_scheduler.worker_plugins]
        )
        for own in self.client.run(lambda dask_worker: [*dask_worker.plugins]).values():
            names += own
        return [name for name in names if name.startswith("autograder")]

    def close(self):
        self.client.close()
        for process in reversed(self.processes):
            process.kill()
            process.wait()


@pytest.fixture(scope="module")
def dask(tmp_path_factory):
    with closing(Cluster(tmp_path_factory.mktemp("dask"))) as started:
        yield started


@pytest.fixture(scope="module")
def submissions(tmp_path_factory, assignment, work, dask):
    folder = tmp_path_factory.mktemp("class")
    for number, sample in enumerate(assignment.mistakes[::4]):
        (folder / f"s{number:02}.py").write_text(work(sample.forms[0]))
    (folder / "right.py").write_text(work())
    (folder / "snoop.py").write_text(work(SNOOP.format(folder=str(dask.temporary))))
    (folder / "scan.pdf").write_text("%PDF-1.4\n")
    return folder


@pytest.fixture
def grade(assignment, prepared, submissions, tmp_path):
    run = batch.run_of(assignment, submissions)
    return lambda out, **how: batch.grade_class(run, tmp_path / out, **how)


def contents(folder):
    paths = [folder / "grades.csv", *folder.glob("results/*"), *folder.glob("feedback/*")]
    return {path.relative_to(folder): path.read_bytes() for path in paths}


def test_no_workers_is_an_error_that_leaves_earlier_grades_alone(dask, grade, tmp_path):
    before = contents(grade("out", jobs=1).folder)
    dask.resize(0)
    with pytest.raises(UserError, match="has no workers"):
        grade("out", scheduler=dask.address)
    assert contents(tmp_path / "out") == before


def test_a_laptop_gets_the_local_grades_and_nothing_is_left(dask, grade, monkeypatch):
    local = grade("local", jobs=1)
    dask.resize(2)
    monkeypatch.setattr(batch, "policy", lambda *given: replace(policy(*given), fork=False))
    with pytest.raises(UserError, match="not Linux"):
        grade("remote")
    remote = grade("remote", scheduler=dask.address)
    assert contents(remote.folder) == contents(local.folder)
    assert len({result.score for result in remote.results}) > 3
    assert "PermissionError" in (remote.folder / "results/snoop.json").read_text()
    assert dask.left_behind() == []
    eventually(lambda: not dask.client.who_has())
    assert not dask.held()


def test_a_command_that_is_killed_leaves_nothing_on_the_cluster(dask, prepared, tmp_path):
    dask.resize(2)
    (endless := tmp_path / "class").mkdir()
    (endless / "asleep.py").write_text("import time\ndef compute_cost(X, y, theta): time.sleep(9)")
    command = ["grade", "linear_regression", endless, "--out", "out", "--scheduler", dask.address]
    with subprocess.Popen([sys.executable, "-m", "autograder", *command], cwd=tmp_path) as grading:
        try:
            eventually((tmp_path / "out/run.json").exists)
            assert dask.held() and dask.left_behind()
        finally:
            grading.kill()
    eventually(lambda: not dask.held() and not dask.left_behind())


def test_workers_may_die_and_join_midway(dask, prepared, judge, submissions, tmp_path):
    course = tmp_path / "course"
    for path in prepared.assignment.files():
        copy = course / path.relative_to(prepared.assignment.root)
        copy.parent.mkdir(parents=True, exist_ok=True)
        shutil.copyfile(path, copy)
    moved = replace(prepared, assignment=replace(prepared.assignment, root=course))
    setup = workers.JudgeSetup(moved, policy(moved.assignment, "landlock"))
    found = discover(submissions).submissions * 2
    jobs = [
        PageTask(
            student=each.student,
            source=each,
            basis="",
            judging="",
            overrides={},
            entries={},
            accepted={},
        )
        for each in found
    ]
    dask.resize(2)
    with closing(cluster.grade_all(setup, jobs, dask.address)) as results:
        # Whoever joins from here on has only what is sent to it.
        shutil.rmtree(course)
        graded = [next(results)]
        dask.kill(0)
        graded += [next(results) for _ in range(3)]
        dask.kill(0)
        dask.add()
        graded += results

    def by_student(outcome):
        return outcome.result.student

    expected = [student.grade(judge, job) for job in jobs]
    assert sorted(graded, key=by_student) == sorted(expected, key=by_student)
    assert dask.left_behind() == []


@pytest.mark.parametrize(
    ("preload", "cause"),
    [
        ("import numpy; numpy.__version__ += '.1'", "another version"),
        (
            "from autograder.sandbox import launch; launch._SETTINGS['PYTHONPATH'] = '{shadow}'",
            "(?s:cannot be confined.*no libseccomp)",
        ),
    ],
    ids=["version", "confinement"],
)
def test_an_unfit_worker_stops_the_run_before_it_begins(dask, grade, tmp_path, preload, cause):
    (tmp_path / "pyseccomp.py").write_text("raise RuntimeError('no libseccomp')")
    (tmp_path / "unfit.py").write_text(preload.format(shadow=tmp_path))
    dask.resize(0)
    dask.add(1, "--preload", tmp_path / "unfit.py")
    with pytest.raises(UserError, match=rf"The worker at tcp://127\.0\.0\.1.*{cause}"):
        grade("out", scheduler=dask.address)
    assert not (tmp_path / "out/run.json").exists()
    assert dask.left_behind() == []
    dask.kill(0)


def test_no_secret_goes_to_another_machine_unencrypted(dask, grade, tmp_path, monkeypatch):
    dask.resize(1)
    # With no address of its own, this machine takes the cluster on loopback for another.
    monkeypatch.setattr(psutil, "net_if_addrs", dict)
    with pytest.raises(UserError, match=r"is another machine.*tls://"):
        grade("out", scheduler=dask.address)
    assert not dask.held() and not (tmp_path / "out/run.json").exists()
    with cluster.dask.config.set({"distributed.comm.require-encryption": False}):
        cluster._require_private(dask.client)


def test_an_unreachable_scheduler_is_a_clear_error(grade, tmp_path, monkeypatch):
    monkeypatch.setattr(cluster, "_CONNECT_SECONDS", 0.2)
    with socket.socket() as ours:
        ours.bind(("127.0.0.1", 0))
        address = f"tcp://127.0.0.1:{ours.getsockname()[1]}"
        with pytest.raises(UserError, match=f"Cannot reach a Dask scheduler at {address}"):
            grade("out", scheduler=address)
    assert not (tmp_path / "out/run.json").exists()


def test_without_dask_the_error_names_the_extra(grade, monkeypatch):
    monkeypatch.setitem(sys.modules, "distributed", None)
    monkeypatch.delitem(sys.modules, cluster.__name__)
    monkeypatch.delattr("autograder.grading.cluster")
    with pytest.raises(UserError, match=r"\.\[dask\]"):
        grade("out", scheduler="unused")
