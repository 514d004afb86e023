"""Makes whole submissions from a sample, which may define only some of the functions."""

from functools import cached_property

from autograder.course.assignment import Assignment
from autograder.errors import AuthorError
from autograder.loading.program import Program
from autograder.sandbox.scratch import Borrowed
from autograder.sandbox.session import Trusted
from autograder.sandbox.wire import Open
from autograder.sources import Cell, Source
from autograder.spec.manifest import QUIZ


class Composer:
    def __init__(self, assignment: Assignment) -> None:
        self._assignment = assignment
        self._names = assignment.manifest.spellings()
        program = self._program(assignment.reference_text)
        for name in assignment.manifest.functions:
            if name not in program.chosen:
                raise AuthorError(assignment.reference, f"it does not define {name}")
        lines = assignment.reference_text.split("\n")
        needed = {s for module, name in program.chosen.values() for s in module.slice(name)}
        self._statements = []
        for statement in sorted(needed, key=lambda statement: statement.order):
            node = statement.node
            first = min(n.lineno for n in (node, *getattr(node, "decorator_list", ())))
            own = lines[first - 1 : getattr(node, "end_lineno", first)]
            text = "\n".join(line for line in own if not line.endswith(" SOLUTION")) + "\n"
            self._statements.append((statement.effects.binds | statement.effects.changes, text))

    def _program(self, code: str) -> Program:
        return Program(Open(self.sources([code]), self._names, self._assignment.name))

    def defines(self, code: str) -> list[str]:
        return list(self._program(code).chosen)

    def reached_by(self, code: str) -> tuple[str, ...]:
        """The parts that would run some of `code`. The others are the reference's own."""
        cells = self.cells(code)
        program = Program(Open(self.sources(cells), self._names, self._assignment.name))
        reached = [
            part
            for part, (module, name) in program.chosen.items()
            if any(statement.cell.number == len(cells) for statement in module.slice(name))
        ]
        return (*reached, *self._assignment.manifest.parts)

    def cells(self, code: str = "") -> list[str]:
        """What the reference needs for the rest, then `code`."""
        replaced = {spelling for name in self.defines(code) for spelling in self._names[name]}
        kept = [text for binds, text in self._statements if not binds & replaced]
        return [*dict.fromkeys(kept), code] if code else list(dict.fromkeys(kept))

    def sources(self, cells: list[str]) -> tuple[Source, ...]:
        numbered = tuple(Cell(number, text) for number, text in enumerate(cells, 1))
        return (Source(f"{self._assignment.name}.ipynb", numbered),)

    def trusted(self, code: str = "") -> Trusted:
        """With `code`, only what it defines can be called."""
        wanted = self.defines(code) if code else [*self._assignment.manifest.functions, QUIZ]
        names = {name: self._names[name] for name in wanted}
        return self.loaded(self.sources(self.cells(code)), names)

    def loaded(self, sources: tuple[Source, ...], names: dict[str, tuple[str, ...]]) -> Trusted:
        assignment = self._assignment
        request = Open(sources, names, assignment.name, assignment.manifest.plots())
        return Trusted(request, self._folder)

    @cached_property
    def _folder(self) -> Borrowed:
        return Borrowed(self._assignment.data)
