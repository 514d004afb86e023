"""One script or notebook, and the slice of its statements that a name needs."""

import __future__

import ast
from collections import defaultdict
from functools import cached_property
from types import CodeType

from autograder.loading import names, parsing
from autograder.loading.parsing import Broken
from autograder.results.model import Place
from autograder.sources import Cell, Source

_DECLARATIONS = (ast.FunctionDef, ast.ClassDef, ast.Import, ast.ImportFrom, ast.Try, Broken)


class Statement:
    def __init__(self, node: ast.stmt | Broken, path: str, cell: Cell, order: int) -> None:
        self.node, self.path, self.cell, self.order = node, path, cell, order
        self.effects = (
            names.Effects({node.name}) if isinstance(node, Broken) else names.effects([node])
        )
        if ":=" in cell.text and not isinstance(node, Broken):
            self.effects.binds |= names.walrus_targets(node)

    @property
    def filename(self) -> str:
        return f"<{self.path} {id(self.cell)}>"

    @cached_property
    def code(self) -> CodeType | SyntaxError:
        if isinstance(self.node, Broken):
            return self.node.error
        return self.compiled(self.node)

    def compiled(self, node: ast.stmt) -> CodeType | SyntaxError:
        try:
            # Annotations stay unevaluated, so what they name need not be installed.
            flags = __future__.annotations.compiler_flag
            tree = ast.Module([node], [])
            code: CodeType = compile(tree, self.filename, "exec", flags, dont_inherit=True)
            return code
        except SyntaxError as error:
            return error
        except RecursionError:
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
        line = line or self.node.lineno
        lines = self.cell.text.split("\n", line)
        code = lines[line - 1].strip()[:200] if line <= len(lines) else ""
        return Place(self.path, self.cell.number, line, function, code)


class Module:
    def __init__(self, source: Source, graded: frozenset[str]) -> None:
        self.path = source.path
        self.stem = source.path.removesuffix("/__init__.py").rpartition("/")[2].partition(".")[0]
        # A cell under %%writefile is read as part of the notebook, and can be imported too.
        self.saved_as = set(filter(None, (parsing.module_written(c.text) for c in source.cells)))
        self.statements: list[Statement] = []
        self.binders: dict[str, list[Statement]] = defaultdict(list)
        for cell in source.cells:
            for node in parsing.statements(cell.text):
                statement = Statement(node, source.path, cell, len(self.statements))
                self.statements.append(statement)
                for name in statement.effects.binds:
                    self.binders[name].append(statement)
        self.stubs = {s for name in graded for s in self.binders.get(name, ()) if _idle(s, graded)}
        self._slices: dict[str, list[Statement]] = {}

    def bindings(self, name: str) -> list[Statement]:
        """Without stubs, unless there is nothing else: a stub left below undoes no work."""
        every = self.binders.get(name, [])
        return [statement for statement in every if statement not in self.stubs] or every

    def is_variable(self, name: str) -> bool:
        binders = self.binders.get(name)
        if not binders:
            return name in self._set_by_functions
        return not any(isinstance(statement.node, _DECLARATIONS) for statement in binders)

    def writers(self, name: str) -> list[Statement]:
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
        """The statements that `name` needs, in the order in which they were written."""
        if name not in self._slices:
            chosen: set[Statement] = set()
            seen, waiting = {name, "*"}, [name, "*"]
            while waiting:
                for statement in self.writers(waiting.pop()):
                    if statement not in chosen:
                        chosen.add(statement)
                        waiting += (fresh := self.reads(statement) - seen)
                        seen |= fresh
            self._slices[name] = sorted(chosen, key=lambda statement: statement.order)
        return self._slices[name]


def _is_compound(statement: Statement) -> bool:
    """A loop that assigns one thing and plots another changes no module."""
    return not isinstance(statement.node, ast.Assign | ast.Expr | ast.FunctionDef | ast.ClassDef)


def _idle(statement: Statement, graded: frozenset[str]) -> bool:
    if isinstance(statement.node, ast.Assign):
        return names.is_blank(statement.node.value)
    if isinstance(statement.node, ast.ClassDef):
        methods = [node for node in statement.node.body if isinstance(node, ast.FunctionDef)]
        return any(map(names.raises_placeholder, methods)) and all(
            names.is_stub(method, graded) for method in methods
        )
    return isinstance(statement.node, ast.FunctionDef) and names.is_stub(statement.node, graded)
