"""What a student waits for, and every other command."""

import statistics
import subprocess
import time

from jupyter_client.manager import start_new_kernel

from autograder.course import lesson
from benchmarks import notebooks, peers
from benchmarks.learners import ASSIGNMENT, learners
from benchmarks.notebooks import ASSERTS, NAME
from benchmarks.timing import environment, row, table, timed

REPEATS = 5


def _median(action):
    def once():
        start = time.perf_counter()
        action()
        return time.perf_counter() - start

    return statistics.median(once() for _ in range(REPEATS))


def _in_watch_mode(handout, script):
    command = ["python", "check.pyz", "--watch", "--json"]
    options = {"cwd": handout, "env": environment(handout), "stdout": subprocess.PIPE}
    with subprocess.Popen(command, **options) as watching:
        watching.stdout.readline()

        def save():
            script.write_text(script.read_text("utf-8") + "\n", "utf-8")
            assert b'"status":"graded"' in watching.stdout.readline()

        try:
            return _median(save)
        finally:
            watching.terminate()


def _in_a_notebook(handout, code):
    manager, kernel = start_new_kernel(cwd=str(handout), env=environment(handout))

    def run(source):
        reply = kernel.execute_interactive(source, timeout=60, output_hook=lambda message: None)
        assert reply["content"]["status"] == "ok"

    try:
        run(next(cell.source for cell in lesson.cells(ASSIGNMENT) if cell.role == "demo"))
        run(code)
        run("check()")
        return _median(lambda: run("check()"))
    finally:
        kernel.stop_channels()
        manager.shutdown_kernel(now=True)


def at_home(folder, seed):
    code = next(code for code, has_mistake in learners(100, seed) if not has_mistake)
    course = peers.stock_course(folder / "stock", ASSERTS, 0, seed)
    (course / f"release/{NAME}/work.ipynb").write_text(notebooks.notebook(code), "utf-8")
    command = ["nbgrader", "validate", "work.ipynb"]
    validate = _median(lambda: timed(command, cwd=course / "release" / NAME))
    handout = folder / "handout"
    timed(["autograder", "release", NAME, "--out", handout], cwd=folder)
    script, text = handout / f"{NAME}.py", "\n".join(["import numpy as np", *code.values()])
    script.write_text(text, "utf-8")
    # No small edit repairs these, so the search for a line goes on to its end.
    hopeless = text.replace("    return ", "    return lambda: ")
    (handout / "hopeless.py").write_text(hopeless, "utf-8")
    failing = ["python", "check.pyz", "hopeless.py"]
    waits = {
        "`nbgrader validate`": validate,
        "`python check.pyz`": _median(lambda: timed(["python", "check.pyz"], cwd=handout)),
        "The same, searching in vain for the line to look at": _median(
            lambda: timed(failing, cwd=handout, codes=(1,))
        ),
        "`pytest`": _median(lambda: timed(["pytest"], cwd=handout)),
        "A save under `--watch`": _in_watch_mode(handout, script),
        "`check()` again in the notebook": _in_a_notebook(handout, text),
    }
    table("A student's wait", "Seconds", "Share of `nbgrader validate`")
    for label, seconds in waits.items():
        row(label, f"{seconds:.2f}", f"{seconds / validate:.0%}")


def _gradebook(folder, size):
    lines = ["Student,ID,SIS User ID,SIS Login ID,Section,Linear regression (7)"]
    lines += ["    Points Possible,,,,,10"]
    lines += [f"Student {n},{n + 1},,s{n:05},A," for n in range(size)]
    (folder / "gradebook.csv").write_text("\n".join(lines))


def _marks(folder, size):
    lines = ["student,adjustment", *(f"s{n:05},-10%" for n in range(0, size, 4))]
    (folder / "late.csv").write_text("\n".join(lines))


def after_grading(folder, size, seed):
    """Each command on a graded class, as a share of grading it."""
    notebooks.write_class(folder / "class", size, seed)
    _gradebook(folder, size)
    _marks(folder, size)
    table(f"{size:,} students", "Seconds", "Share of `grade`", "Share of its CPU time", "Peak MB")
    full = None
    for command in [
        f"grade {NAME} class --out graded",
        "export graded --gradebook gradebook.csv --out upload.csv",
        "reproduce graded s00001",
        "override graded s00001 quiz 15 --reason appeal",
        "accept graded samuel a",
        "marks graded --from late.csv",
    ]:
        cost = timed(["autograder", *command.split()], cwd=folder)
        full = full or cost
        shares = (cost.seconds / full.seconds, cost.cpu_seconds / full.cpu_seconds)
        row(
            f"`{command.split()[0]}`",
            f"{cost.seconds:.1f}",
            *(f"{s:.1%}" for s in shares),
            f"{cost.megabytes:.0f}",
        )


def the_rest(folder):
    folder.mkdir(parents=True)
    table("Command, in this order", "Seconds")
    for command in [
        "--help",
        "demo",
        f"check {NAME} autograder-demo/generated-class/reference.py",
        f"release {NAME} --out handout",
        f"release {NAME} --gradescope bundle.zip",
        f"release {NAME} --nbgrader school",
        f"audit {NAME}",
        "audit model_fitting",
        "init course",
        "new week_2 --course course",
        "build --course course",
    ]:
        seconds = timed(["autograder", *command.split()], cwd=folder).seconds
        row(f"`{command}`", f"{seconds:.2f}")
