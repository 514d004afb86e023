"""All of a submission's files: which definition is graded, and what it depends on."""

import ast
from functools import cached_property

from autograder.loading.module import Module, Statement
from autograder.sandbox.wire import Definition, Open

Choice = tuple[Module, str]

_MAX_IMPORT_HOPS = 8


class Program:
    def __init__(self, request: Open) -> None:
        self.spellings = request.names
        self.graded = frozenset(name for names in request.names.values() for name in names)
        self.modules = [Module(source, self.graded) for source in request.sources]
        self.by_stem = {stem: m for m in self.modules for stem in m.saved_as}
        self.by_stem |= {m.stem: m for m in sorted(self.modules, key=_depth, reverse=True)}
        if len(self.modules) > 1:
            self.modules.sort(key=lambda module: self._rank(module, request.assignment))

    def _rank(self, module: Module, assignment: str) -> tuple[object, ...]:
        """The file that was worked on most comes first."""
        worked = sum(
            any(self._attempted(self._follow(module, name)) for name in names)
            for names in self.spellings.values()
        )
        is_script = module.path.lower().endswith(".py")
        return -worked, module.stem != assignment, _depth(module), is_script, module.path

    def _follow(self, module: Module, name: str) -> Choice:
        """Where a name that is imported from a sibling file is defined."""
        for _ in range(_MAX_IMPORT_HOPS):
            node = bindings[-1].node if (bindings := module.bindings(name)) else None
            if not isinstance(node, ast.ImportFrom):
                break
            sibling = self.by_stem.get((node.module or "").rpartition(".")[2])
            if sibling is None or not sibling.statements:
                break
            module, name = sibling, node.names[0].name
        return module, name

    def _attempted(self, choice: Choice) -> bool:
        module, name = choice
        return name in module.binders and any(
            statement not in module.stubs
            and not isinstance(statement.node, ast.Import | ast.ImportFrom)
            for statement in module.writers(name)
        )

    @cached_property
    def chosen(self) -> dict[str, Choice]:
        chosen = {}
        for graded, names in self.spellings.items():
            found = [
                self._follow(module, name)
                for module in self.modules
                for name in names
                if name in module.binders
            ]
            if found:
                chosen[graded] = next(filter(self._attempted, found), found[0])
        return chosen

    @cached_property
    def others(self) -> dict[str, tuple[Module, ast.FunctionDef]]:
        return {
            statement.node.name: (module, statement.node)
            for module in reversed(self.modules)
            for statement in module.statements
            if isinstance(statement.node, ast.FunctionDef)
            and statement.node.name not in self.graded
        }

    def mentions(self, module: Module, name: str) -> set[str]:
        """Every name and module that `name` refers to, in its own file and in its siblings."""
        found: set[str] = set()
        seen, waiting = {(module, name)}, [(module, name)]
        while waiting:
            module, name = waiting.pop()
            own = {
                word
                for statement in module.slice(name)
                for mention in statement.mentions
                for word in mention.split(".")
            }
            found |= own
            for sibling in (self.by_stem[stem] for stem in own & self.by_stem.keys()):
                fresh = {(sibling, word) for word in own & sibling.binders.keys()} - seen
                seen |= fresh
                waiting += fresh
        return found

    def describe(self, graded: str) -> Definition:
        module, name = choice = self.chosen[graded]
        statement = _defining(module, name)
        parameters: tuple[str, ...] = ()
        if isinstance(statement.node, ast.FunctionDef):
            arguments = statement.node.args
            parameters = tuple(a.arg for a in (*arguments.posonlyargs, *arguments.args))
        variables = _variables(module, name)
        # Only a clue to a misread global, and slow to find, so not sought otherwise.
        used = set(parameters)
        if variables and isinstance(statement.node, ast.FunctionDef):
            used = {node.id for node in ast.walk(statement.node) if isinstance(node, ast.Name)}
        return Definition(
            statement.place(function=name),
            self._attempted(choice),
            parameters,
            tuple(sorted(self.mentions(module, name) & self.graded)),
            variables,
            tuple(parameter for parameter in parameters if parameter not in used),
        )


def _depth(module: Module) -> int:
    return module.path.count("/")


def _defining(module: Module, name: str) -> Statement:
    bindings = module.bindings(name) or module.statements
    functions = [s for s in bindings if isinstance(s.node, ast.FunctionDef)]
    return (functions or bindings)[-1]


def _variables(module: Module, name: str) -> dict[str, tuple[str, ...]]:
    """The top-level variables that a function and its helpers read, each with its sources."""
    found = {}
    seen, waiting = {name}, [name]
    while waiting:
        for statement in module.bindings(waiting.pop()):
            for read in sorted(module.reads(statement) - seen):
                seen.add(read)
                if not module.is_variable(read):
                    waiting.append(read)
                    continue
                sources = {bound for s in module.slice(read) for bound in s.effects.binds}
                found[read] = tuple(sorted(filter(module.is_variable, sources)))
    return found
