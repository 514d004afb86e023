"""Makes whole submissions from a sample, which may define only some of the parts."""

from functools import cached_property

from autograder.course.assignment import Assignment
from autograder.course.libraries import libraries
from autograder.errors import AuthorError
from autograder.loading.module import Statement
from autograder.loading.plan import Plan
from autograder.loading.program import Program
from autograder.sandbox.launch import Sandbox
from autograder.sandbox.session import Session
from autograder.sources import Cell, Source
from autograder.spec.compiled import Helper, Libraries


class Composer:
    """Takes the reference apart, without running it, and fills samples up with its pieces."""

    def __init__(self, assignment: Assignment) -> None:
        self._assignment = assignment
        self._names = assignment.manifest.spellings()
        program = self._program([assignment.reference_text])
        for name in (*assignment.manifest.declared(), *assignment.manifest.brought):
            if name not in program.chosen:
                raise AuthorError(assignment.reference, f"it does not define {name}")
        self._lines = assignment.reference_text.split("\n")
        self._slices = {name: module.slice(own) for name, (module, own) in program.chosen.items()}
        needed = {statement for statements in self._slices.values() for statement in statements}
        self._statements = [
            (statement.effects.binds | statement.effects.changes, self._text(statement))
            for statement in sorted(needed, key=lambda statement: statement.order)
        ]

    def _text(self, statement: Statement) -> str:
        node = statement.node
        first = min(n.lineno for n in (node, *getattr(node, "decorator_list", ())))
        own = self._lines[first - 1 : getattr(node, "end_lineno", first)]
        return "\n".join(line for line in own if not line.endswith(" SOLUTION")) + "\n"

    def _program(self, cells: list[str]) -> Program:
        return Program(Plan(self.sources(cells), self._names, self._assignment.name))

    def helpers(self) -> dict[str, Helper]:
        """For each declared name, the reference's code that it needs."""
        manifest, found = self._assignment.manifest, {}
        for name in (*manifest.declared(), *manifest.brought):
            statements = self._slices[name]
            bound = set().union(*(statement.effects.binds for statement in statements))
            code = "\n".join(dict.fromkeys(map(self._text, statements)))
            found[name] = Helper(code, tuple(sorted(bound & self._names.keys())))
        return found

    def defines(self, code: str) -> list[str]:
        """The graded names that `code` defines."""
        return list(self._program([code]).chosen)

    def reached_by(self, code: str) -> tuple[str, ...]:
        """The parts that would run some of `code`. The others are the reference's own."""
        cells = self.cells(code)
        reached = [
            part
            for part, (module, name) in self._program(cells).chosen.items()
            if any(statement.cell.number == len(cells) for statement in module.slice(name))
        ]
        return (*reached, *self._assignment.manifest.parts)

    def cells(self, code: str = "") -> list[str]:
        """What the reference needs for the rest, then `code`."""
        replaced = {spelling for name in self.defines(code) for spelling in self._names[name]}
        kept = [text for binds, text in self._statements if not binds & replaced]
        return [*dict.fromkeys(kept), code] if code else list(dict.fromkeys(kept))

    def sources(self, cells: list[str]) -> tuple[Source, ...]:
        """The cells as a notebook."""
        numbered = tuple(Cell(number, text) for number, text in enumerate(cells, 1))
        return (Source(f"{self._assignment.name}.ipynb", numbered),)

    @cached_property
    def libraries(self) -> Libraries:
        """Those that the assignment permits."""
        return libraries(self._assignment)

    def plan(self, code: str = "") -> Plan:
        """For loading a sample, filled up."""
        sources, importable = self.sources(self.cells(code)), tuple(self.libraries.modules)
        return Plan(sources, self._names, self._assignment.name, importable=importable)

    def session(self, sandbox: Sandbox, code: str = "") -> Session:
        """Staff code runs in the same timed child as students' does. The caller closes it."""
        seconds = self._assignment.manifest.cpu_seconds
        return Session(sandbox, self.plan(code), seconds, self.libraries)
