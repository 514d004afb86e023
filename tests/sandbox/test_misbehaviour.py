"""Whatever a function does, it costs only the parts that depend on it."""

import subprocess
import sys
from dataclasses import replace

import msgspec
import pytest
from misbehaving import QUICK, SLOW, normal_eqn

from autograder.evaluation.judge import Judge
from autograder.sandbox import wire
from autograder.sandbox.launch import Sandbox
from autograder.sandbox.session import Session

CASES = SLOW | QUICK


def with_limit(judge, seconds, sandbox=None):
    manifest = msgspec.structs.replace(judge.spec.manifest, cpu_seconds=seconds)
    spec = msgspec.structs.replace(judge.spec, manifest=manifest)
    return Judge(spec, judge.checks, sandbox or judge.sandbox, judge.secrets)


def assert_costs_only_its_own(judge, composer, case):
    body, status, words = CASES[case]
    result = judge.result("s", composer.sources(composer.cells(normal_eqn(body))))
    part = result.parts["normal_eqn"]
    assert (part.status, part.score) == (status, 0), part.message
    assert words in part.message
    assert result.parts["agreement"].status == "blocked"
    assert result.score == 75


@pytest.mark.parametrize("case", CASES)
def test_it_costs_only_its_own_parts(judge, composer, case):
    assert_costs_only_its_own(with_limit(judge, 0.5) if case in SLOW else judge, composer, case)


@pytest.mark.parametrize("case", ["loop", "sleep", "os_exit", "crash", "memory", "many_files"])
def test_spawned_children_behave_alike(judge, composer, case):
    with Sandbox(replace(judge.sandbox.policy, isolation="none", fork=False)) as sandbox:
        assert_costs_only_its_own(with_limit(judge, 0.5, sandbox), composer, case)


def test_an_endless_loop_is_met_only_once(judge, composer, monkeypatch):
    stops, located = [], Session._located
    monkeypatch.setattr(Session, "_located", lambda *a: stops.append(a[1]) or located(*a))
    code = "def compute_cost(X, y, theta):\n    while len(y) > 0:\n        pass\n"
    result = with_limit(judge, 0.5).result("s", composer.sources(composer.cells(code)))
    assert stops == ["compute_cost"]
    failure = result.parts["compute_cost"].failure
    assert failure.call.startswith("compute_cost(") and failure.traceback[-1].line in (2, 3)
    assert result.parts["gradient_descent"].status == "passed"
    assert "compute_cost" in result.parts["agreement"].message
    assert result.score == 70


def test_a_hang_on_an_edge_costs_the_edges_and_on_a_note_nothing(judge, composer):
    code = normal_eqn(
        "while np.linalg.matrix_rank(X) < len(X.T):\n    pass\nreturn np.linalg.pinv(X) @ y"
    )
    code += """
def feature_normalize(X):
    while (X.std(0) == 0).any():
        pass
    return (X - X.mean(0)) / X.std(0), X.mean(0), X.std(0)
"""
    assert with_limit(judge, 0.5).result("s", composer.sources(composer.cells(code))).score == 97


def test_load_on_the_machine_changes_no_grade(judge, assignment, composer):
    """With a tenth of the real limit, so that it shows the margin of plain loops as well."""
    hurried = with_limit(judge, assignment.manifest.cpu_seconds / 10)
    spin = "import time\nend = time.time() + 20\nwhile time.time() < end: pass"
    load = [subprocess.Popen([sys.executable, "-c", spin]) for _ in range(6)]
    try:
        loops = [sample for sample in assignment.right if sample.name.startswith("loops_")]
        scores = [
            hurried.result("s", composer.sources(composer.cells(s.forms[0]))).score for s in loops
        ]
    finally:
        for process in load:
            process.kill()
            process.wait()
    assert scores == [100] * 3


def test_recorded_practice_answers_earn_nothing(judge, composer):
    table = {}
    for example in (e for recorded in judge.spec.practice.values() for e in recorded.examples):
        for answer in example.answers:
            if (request := wire.read_request(answer.request)).target == "normal_eqn":
                table[tuple(request.args[1].tolist())] = wire.outcome(answer.outcome).value.tolist()
    code = normal_eqn(f"return {table!r}.get(tuple(y.tolist()), [-1, 2.5])")
    part = judge.result("s", composer.sources(composer.cells(code))).parts["normal_eqn"]
    assert len(table) > 10
    assert part.score == 0
