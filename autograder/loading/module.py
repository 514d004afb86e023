"""One script or notebook, and the slice of its statements that a name needs."""

import __future__

import ast
from collections import defaultdict
from collections.abc import Iterable
from functools import cached_property
from types import CodeType

from autograder.loading import names, parsing, stubs
from autograder.loading.parsing import Broken, Parsed
from autograder.results.model import Place
from autograder.sources import Cell, Source

_DECLARATIONS = (ast.FunctionDef, ast.ClassDef, ast.Import, ast.ImportFrom, ast.Try, Broken)


class Statement:
    """A top-level statement. One that is `aside` was never run where it stands."""

    def __init__(self, parsed: Parsed, path: str, cell: Cell, order: int) -> None:
        self.node, self.path, self.cell, self.order = parsed.node, path, cell, order
        self.aside, node = parsed.aside or cell.aside, parsed.node
        self.effects = (
            names.Effects({node.name}) if isinstance(node, Broken) else names.effects([node])
        )
        if ":=" in cell.text and not isinstance(node, Broken):
            self.effects.binds |= names.walrus_targets(node)

    @property
    def filename(self) -> str:
        """What tracebacks know its cell by."""
        return f"<{self.path} {id(self.cell)}>"

    @cached_property
    def code(self) -> CodeType | SyntaxError:
        """A class's annotations are evaluated, since a dataclass's fields depend on them."""
        if isinstance(self.node, Broken):
            return self.node.error
        return self.compiled(self.node, annotations=isinstance(self.node, ast.ClassDef))

    def compiled(self, node: ast.stmt, annotations: bool = False) -> CodeType | SyntaxError:
        """Without `annotations` being evaluated, what they name need not be installed."""
        try:
            flags = 0 if annotations else __future__.annotations.compiler_flag
            tree = ast.Module([node], [])
            code: CodeType = compile(tree, self.filename, "exec", flags, dont_inherit=True)
            return code
        except SyntaxError as error:
            return error
        except (RecursionError, ValueError):
            return SyntaxError("too deeply nested")

    @cached_property
    def mentions(self) -> set[str]:
        """Globals, attributes and imported modules alike."""
        if isinstance(self.code, SyntaxError):
            return set()
        return {name for code in names.code_objects(self.code) for name in code.co_names}

    @cached_property
    def words(self) -> set[str]:
        """What it mentions, with dotted names taken apart."""
        return {word for mention in self.mentions for word in mention.split(".")}

    @cached_property
    def loaded(self) -> set[str]:
        return set() if isinstance(self.code, SyntaxError) else names.loaded_globals(self.code)

    def place(self, line: int | None = None, function: str = "") -> Place:
        """Its first line, or another of its cell."""
        line = line or self.node.lineno
        lines = self.cell.text.split("\n", line)
        code = lines[line - 1].strip()[:200] if line <= len(lines) else ""
        return Place(self.path, self.cell.number, line, function, code)


def modules_in(source: Source, graded: frozenset[str]) -> list["Module"]:
    """The file itself, then each module that it saves with %%writefile."""
    by_file: dict[str, list[Statement]] = {"": []}
    for cell in source.cells:
        for parsed in parsing.statements(cell.text):
            if not (cell.aside and isinstance(parsed.node, Broken)):
                own = by_file.setdefault(parsed.file, [])
                own.append(Statement(parsed, source.path, cell, len(own)))
    stem = source.path.removesuffix("/__init__.py").rpartition("/")[2].partition(".")[0]
    return [Module(source.path, file or stem, own, graded) for file, own in by_file.items()]


class Module:
    """A file's statements, or some of them."""

    def __init__(
        self,
        path: str,
        stem: str,
        whole: list[Statement],
        graded: frozenset[str],
        kept: list[Statement] | None = None,
    ) -> None:
        self.path, self.stem, self.whole, self._graded = path, stem, whole, graded
        self._stubs: dict[Statement, bool] = {}
        run = [statement for statement in whole if not statement.aside]
        self.statements = self._filled_up(run) if kept is None else kept
        self.binders: dict[str, list[Statement]] = defaultdict(list)
        for statement in self.statements:
            for name in statement.effects.binds:
                self.binders[name].append(statement)
        self._slices: dict[str, list[Statement]] = {}

    def of(self, statements: list[Statement]) -> "Module":
        """The same file, with these statements only."""
        return Module(self.path, self.stem, self.whole, self._graded, statements)

    def until(self, end: int | None, definition: Statement | None = None) -> "Module":
        """The file as it stood before that position, with `definition` even if it is aside."""
        before = (s for s in self.whole[:end] if s is definition or s in self._run)
        return self.of(self._filled_up(before))

    @cached_property
    def _run(self) -> set[Statement]:
        return {statement for statement in self.statements if not statement.aside}

    def _filled_up(self, statements: Iterable[Statement]) -> list[Statement]:
        """Cells may have been run in any order, so what these lack is taken from the rest."""
        kept = dict.fromkeys(statements)
        if len(kept) == len(self.whole):
            return self.whole
        bound = {name for s in kept if not self.is_stub(s) for name in s.effects.binds}
        for statement in self.whole:
            touched = statement.effects.binds | statement.effects.changes
            if touched and not touched & bound:
                kept[statement] = None
        return sorted(kept, key=lambda statement: statement.order)

    def is_stub(self, statement: Statement) -> bool:
        """Whether it is a graded name's definition that has not been worked on."""
        if statement not in self._stubs:
            is_graded = not self._graded.isdisjoint(statement.effects.binds)
            self._stubs[statement] = is_graded and stubs.is_stub(statement.node, self._graded)
        return self._stubs[statement]

    def bindings(self, name: str) -> list[Statement]:
        """Without stubs, unless there is nothing else: a stub left below undoes no work."""
        every = self.binders.get(name, [])
        return [statement for statement in every if not self.is_stub(statement)] or every

    def is_variable(self, name: str) -> bool:
        """Whether the name stands for a value, and not for a function, class or import."""
        binders = self.binders.get(name)
        if not binders:
            return name in self._set_by_functions
        return not any(isinstance(statement.node, _DECLARATIONS) for statement in binders)

    def writers(self, name: str) -> list[Statement]:
        """The statements that bind or change it."""
        if name == "*":
            return self.binders.get(name, [])
        if not self.is_variable(name):
            # Of a module or a function, `plt.plot(...)` is a use; `f.cache = {}` is a change.
            return self.bindings(name) + [
                s
                for s in self.statements
                if name in s.effects.changes and s.effects.assigns and not _is_compound(s)
            ]
        # After `other = name`, a change to the one is a change to the other.
        aliases = {
            alias
            for s in self.statements
            if isinstance(s.node, ast.Assign) and getattr(s.node.value, "id", None) == name
            for alias in s.effects.binds
        }
        return [
            s
            for s in self.statements
            if self._writes(s, name) or (aliases & s.effects.changes and s.effects.assigns)
            if not self.is_stub(s) or s in self.bindings(name)
        ]

    def _writes(self, statement: Statement, name: str) -> bool:
        found = statement.effects
        if name in found.binds or name in found.changes:
            return True
        return any(
            function in self._set_by_functions.get(name, ())
            or (name in arguments and function in self._changing_arguments)
            for function, arguments in found.calls
        )

    @cached_property
    def _function_effects(self) -> list[tuple[ast.FunctionDef, names.Effects]]:
        functions = [s.node for s in self.statements if isinstance(s.node, ast.FunctionDef)]
        return [(function, names.effects(function.body)) for function in functions]

    @cached_property
    def _set_by_functions(self) -> dict[str, set[str]]:
        setters = defaultdict(set)
        for function, found in self._function_effects:
            local = found.binds | {parameter.arg for parameter in function.args.args}
            for name in found.declared_global | ((found.changes - local) & self.binders.keys()):
                setters[name].add(function.name)
        return dict(setters)

    @cached_property
    def _changing_arguments(self) -> set[str]:
        return {
            function.name
            for function, found in self._function_effects
            if any(parameter.arg in found.changes for parameter in function.args.args)
        }

    def reads(self, statement: Statement) -> set[str]:
        """The top-level names that it may read. Only variables are worth the exact test."""
        return {
            name
            for name in statement.mentions
            if (name in statement.loaded if self.is_variable(name) else name in self.binders)
        }

    def slice(self, name: str) -> list[Statement]:
        """The statements that `name` needs, in order."""
        if name not in self._slices:
            chosen: set[Statement] = set()
            seen, waiting = {name, "*"}, [name, "*"]
            while waiting:
                for statement in self.writers(waiting.pop()):
                    if statement not in chosen:
                        chosen.add(statement)
                        waiting += (fresh := self.reads(statement) - seen)
                        seen |= fresh
            self._slices[name] = [s for s in self.statements if s in chosen]
        return self._slices[name]


def _is_compound(statement: Statement) -> bool:
    """A loop that assigns one thing and plots another changes no module."""
    return not isinstance(statement.node, ast.Assign | ast.Expr | ast.FunctionDef | ast.ClassDef)
