"""What is wrong with an assignment and can be seen without grading anything."""

import sys
from collections.abc import Iterator

from autograder.audit.quiz import quiz_slips
from autograder.course import lesson, libraries
from autograder.course.prepare import Prepared


def slips(prepared: Prepared) -> Iterator[str]:
    """A sentence for each."""
    assignment, spec = prepared.assignment, prepared.spec
    for name, text in lesson.stubs(assignment).items():
        path = assignment.public / name
        if not path.exists() or path.read_text("utf-8") != text:
            yield f"{path} is out of date: run `autograder build {assignment.name}`"
    for part in dict.fromkeys(check.terms.part for check in prepared.checks):
        own = [check for check in prepared.checks if check.terms.part == part]
        if sum(c.terms.points for c in own if c.terms.tier == "edge") > spec.points[part] / 5:
            yield f"The edges of {part} are worth more than a fifth of it"
        core = [prepared.secrets.grading[c.name] for c in own if c.terms.tier == "core"]
        for trivial in core[0].passed_by:
            if all(trivial in recorded.passed_by for recorded in core):
                yield f"The checks of {part} can be passed by {trivial}"
    yield from _undeclared(prepared)
    yield from quiz_slips(spec, prepared.secrets.keys)


def _undeclared(prepared: Prepared) -> Iterator[str]:
    """Libraries that the handout imports, and that its requirements.txt would not install."""
    assignment = prepared.assignment
    files = assignment.check_files(assignment.public)
    known = {*prepared.spec.libraries.modules, *sys.stdlib_module_names, "autograder"}
    known |= {path.stem for path in files}
    for root in sorted(libraries.handout_imports(assignment) - known):
        yield f"The handout imports {root}: list its library under `requirements`"
