"""Runs the audit of one assignment."""

import secrets
from collections import defaultdict
from contextlib import closing
from dataclasses import dataclass, field

from msgspec.structs import replace

from autograder.audit import mutants
from autograder.audit.cases import Case, basic_cases, complaint, sample_cases
from autograder.audit.mutants import Mutant
from autograder.audit.slips import slips
from autograder.audit.survivors import wrong_survivors
from autograder.audit.tolerances import tighter_checks
from autograder.checks.declare import collect
from autograder.course.assignment import Assignment
from autograder.course.build import Builder
from autograder.course.prepare import Prepared, policy, prepare
from autograder.course.samples import Composer
from autograder.errors import UserError
from autograder.evaluation.judge import Judge
from autograder.grading import workers
from autograder.handout.own_work import all_passed
from autograder.sandbox import canary

_CASES_IN_A_TASK = 12


@dataclass
class Findings:
    """What was tried, and what is wrong."""

    seeds: int
    right: int = 0
    mistakes: int = 0
    mutants: int = 0
    # Mutants that pass because they return nothing that is known to be wrong.
    equivalent: list[str] = field(default_factory=list)
    problems: list[str] = field(default_factory=list)


@dataclass(frozen=True)
class _Task:
    assignment: Assignment
    cases: list[Case]
    # None for the course's own inputs; else new practice and grading inputs are drawn.
    seed: str | None


def audit(assignment: Assignment, seeds: int = 1, jobs: int | None = None) -> Findings:
    """Tries every sample on `seeds` sets of inputs, and the mutants on the first."""
    prepared = prepare(assignment)
    composer = Composer(assignment)
    cases = basic_cases(assignment) + sample_cases(assignment)
    made = mutants.mutants(composer, assignment.manifest.brought)
    mistakes = {sample.name for sample in assignment.mistakes}
    findings = Findings(seeds, len(assignment.right), len(mistakes), len(made))
    findings.problems += slips(prepared)
    tasks: list[_Task | Mutant] = [
        *(_Task(assignment, cases, secrets.token_hex(8)) for _ in range(seeds - 1)),
        *(
            _Task(assignment, cases[start : start + _CASES_IN_A_TASK], None)
            for start in range(0, len(cases), _CASES_IN_A_TASK)
        ),
        *made,
    ]
    counts: dict[str, list[str]] = defaultdict(list)
    survivors: list[Mutant] = []
    with canary.best_available(policy(assignment, "landlock")) as sandbox:
        setup = workers.JudgeSetup(prepared, sandbox.policy)
        for found in workers.judge_all(setup, sandbox, _run, tasks, jobs):
            if isinstance(found, Mutant):
                survivors.append(found)
                continue
            for label, problem in found.items():
                counts[label].append(problem)
        wrong = wrong_survivors(prepared, composer, sandbox, survivors)
        with composer.session(sandbox) as reference:
            findings.problems += tighter_checks(prepared, reference)
    findings.problems += [f"This mutant passes, yet changes a result: {m.label}" for m in wrong]
    findings.equivalent = [mutant.label for mutant in survivors if mutant not in wrong]
    for label, problems in sorted(counts.items()):
        often = f" (on {len(problems)} of {seeds} seeds)" * (seeds > 1)
        findings.problems.append(f"{label}{often} {problems[0]}")
    return findings


def require_sound(prepared: Prepared) -> None:
    """Raises `UserError` unless the reference earns everything and the stubs nothing."""
    assignment = prepared.assignment
    with canary.best_available(policy(assignment, "landlock")) as sandbox:
        judge = workers.JudgeSetup(prepared, sandbox.policy).judge(sandbox)
        found = _complaints(judge, basic_cases(assignment))
    for label, problem in found.items():
        raise UserError(f"{assignment.name} fails its audit: {label} {problem}")


def _run(judge: Judge, task: _Task | Mutant) -> dict[str, str] | Mutant:
    """The complaints, or a mutant that survived."""
    if isinstance(task, Mutant):
        # Nearly all of them die in their own part, which is quicker to run than all parts.
        results = (
            judge.result("mutant", task.sources, (), only, False) for only in (task.parts, ())
        )
        return task if all(map(all_passed, results)) else {}
    if task.seed and judge.secrets:
        checks = collect(task.assignment.public, task.assignment.staff)
        with closing(Builder(task.assignment, checks, judge.sandbox)) as builder:
            practice, grading = (builder.record(builder.draw(task.seed + use)) for use in "pg")
            spec = builder.spec(practice)
        judge = Judge(spec, checks, judge.sandbox, replace(judge.secrets, grading=grading))
    return _complaints(judge, task.cases)


def _complaints(grading: Judge, cases: list[Case]) -> dict[str, str]:
    public = [check for check in grading.checks if not check.hidden]
    judges = {"at home": Judge(grading.spec, public, grading.sandbox), "in grading": grading}
    return {
        f"{case.label}, {where},": problem
        for case in cases
        for where, judge in judges.items()
        if (problem := complaint(judge, case))
    }
