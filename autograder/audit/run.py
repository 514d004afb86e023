"""Runs the audit of one assignment."""

import secrets
from collections import defaultdict
from dataclasses import dataclass, field

from autograder.audit import mutants
from autograder.audit.cases import Case, basic_cases, complaint, sample_cases
from autograder.course import lesson
from autograder.course.assignment import Assignment
from autograder.course.build import Builder
from autograder.course.prepare import Prepared, policy, prepare
from autograder.course.samples import Composer
from autograder.errors import UserError
from autograder.evaluation.judge import Judge
from autograder.grading import workers
from autograder.handout.own_work import all_passed
from autograder.sandbox import canary
from autograder.spec.compiled import Secrets

_CASES_IN_A_TASK = 12


@dataclass
class Findings:
    seeds: int
    right: int = 0
    mistakes: int = 0
    mutants: int = 0
    # Mutants that pass because they return just what the reference does.
    equivalent: list[str] = field(default_factory=list)
    problems: list[str] = field(default_factory=list)


@dataclass(frozen=True)
class _Task:
    assignment: Assignment
    cases: list[Case]
    # None for the course's own inputs; else new practice and grading inputs are drawn.
    seed: str | None


def audit(assignment: Assignment, seeds: int = 1, jobs: int | None = None) -> Findings:
    prepared = prepare(assignment)
    composer = Composer(assignment)
    cases = basic_cases(assignment) + sample_cases(assignment)
    made = mutants.mutants(composer)
    mistakes = {sample.name for sample in assignment.mistakes}
    findings = Findings(seeds, len(assignment.right), len(mistakes), len(made))
    findings.problems += _slips(prepared)
    tasks: list[_Task | mutants.Mutant] = [
        *(_Task(assignment, cases, secrets.token_hex(8)) for _ in range(seeds - 1)),
        *(
            _Task(assignment, cases[start : start + _CASES_IN_A_TASK], None)
            for start in range(0, len(cases), _CASES_IN_A_TASK)
        ),
        *made,
    ]
    counts: dict[str, list[str]] = defaultdict(list)
    with canary.best_available(policy(assignment, "landlock")) as sandbox:
        setup = workers.JudgeSetup(prepared, sandbox.policy)
        for found in workers.judge_all(setup, sandbox, _run, tasks, jobs):
            if isinstance(found, dict):
                for label, problem in found.items():
                    counts[label].append(problem)
            elif mutants.changes_a_result(prepared, composer, found):
                findings.problems.append(f"This mutant passes, yet changes a result: {found.label}")
            else:
                findings.equivalent.append(found.label)
    for label, problems in sorted(counts.items()):
        often = f" (on {len(problems)} of {seeds} seeds)" * (seeds > 1)
        findings.problems.append(f"{label}{often} {problems[0]}")
    return findings


def require_sound(prepared: Prepared) -> None:
    """The least that must hold before students see an assignment."""
    assignment = prepared.assignment
    with canary.best_available(policy(assignment, "landlock")) as sandbox:
        judge = workers.JudgeSetup(prepared, sandbox.policy).judge(sandbox)
        found = _complaints(judge, basic_cases(assignment))
    for label, problem in found.items():
        raise UserError(f"{assignment.name} fails its audit: {label} {problem}")


def _run(judge: Judge, task: _Task | mutants.Mutant) -> dict[str, str] | mutants.Mutant:
    """The complaints, or a mutant that survived."""
    if isinstance(task, mutants.Mutant):
        # Nearly all of them die in their own part, which is quicker to run than all parts.
        results = (judge.result("mutant", task.sources, only=only) for only in (task.parts, ()))
        return task if all(map(all_passed, results)) else {}
    if task.seed:
        builder = Builder(task.assignment)
        practice, grading = (builder.record(builder.draw(task.seed + use)) for use in "pg")
        drawn = Secrets(grading, judge.keys)
        judge = Judge(builder.spec(practice), builder.checks, judge.sandbox, drawn)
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


def _slips(prepared: Prepared) -> list[str]:
    assignment, spec = prepared.assignment, prepared.spec
    slips = []
    for name, text in lesson.stubs(assignment).items():
        path = assignment.public / name
        if not path.exists() or path.read_text("utf-8") != text:
            slips.append(f"{path} is out of date: run `autograder build {assignment.name}`")
    for part in (*spec.manifest.functions, *spec.manifest.parts):
        own = [check for check in prepared.checks if check.terms.part == part]
        if sum(c.terms.points for c in own if c.terms.tier == "edge") > spec.points[part] / 5:
            slips.append(f"The edges of {part} are worth more than a fifth of it")
        examples = [e for c in own if c.terms.tier == "core" for e in spec.practice[c.name]]
        if not any(example.answers and not example.pinned for example in examples):
            slips.append(f"No check compares {part} with the reference on drawn inputs")
    return slips
