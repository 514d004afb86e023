"""All of a submission's files: which definition is graded, and what it depends on."""

import ast
from functools import cached_property

from autograder.loading.module import Module, Statement
from autograder.loading.plan import Plan

Choice = tuple[Module, str]

_MAX_IMPORT_HOPS = 8


class Program:
    """A submission's files, parsed. Nothing is run here."""

    def __init__(self, plan: Plan) -> None:
        self.plan = plan
        self.spellings = plan.names
        self.graded = frozenset(name for names in plan.names.values() for name in names)
        self.modules = [Module(source, self.graded) for source in plan.sources]
        self.by_stem = {stem: m for m in self.modules for stem in m.saved_as}
        self.by_stem |= {m.stem: m for m in sorted(self.modules, key=_depth, reverse=True)}
        if len(self.modules) > 1:
            self.modules.sort(key=lambda module: self._rank(module, plan.assignment))

    def _rank(self, module: Module, assignment: str) -> tuple[object, ...]:
        """The file that was worked on most comes first."""
        worked = sum(
            any(self.attempted(self._follow(module, name)) for name in names)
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

    def attempted(self, choice: Choice) -> bool:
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
                chosen[graded] = next(filter(self.attempted, found), found[0])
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

    def needed(self, module: Module, name: str) -> list[tuple[Module, Statement]]:
        """The statements that `name` needs, in its own file and in its siblings."""
        found: dict[tuple[Module, Statement], None] = {}
        seen, waiting = {(module, name)}, [(module, name)]
        while waiting:
            module, name = waiting.pop()
            statements = module.slice(name)
            found |= dict.fromkeys((module, statement) for statement in statements)
            own = set().union(*(statement.words for statement in statements))
            for sibling in (self.by_stem[stem] for stem in sorted(own & self.by_stem.keys())):
                fresh = {(sibling, word) for word in own & sibling.binders.keys()} - seen
                seen |= fresh
                waiting += sorted(fresh, key=lambda choice: choice[1])
        return list(found)


def _depth(module: Module) -> int:
    return module.path.count("/")
