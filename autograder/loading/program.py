"""All of a submission's files: which definition is graded, and what it depends on."""

import ast
from functools import cached_property

from autograder.loading.module import Module, Statement, modules_in
from autograder.loading.plan import Plan

Choice = tuple[Module, str]

_MAX_IMPORT_HOPS = 8


class Program:
    """A submission's files, parsed. Nothing is run here."""

    def __init__(self, plan: Plan) -> None:
        self.plan = plan
        self.spellings = plan.names
        self.graded = frozenset(name for names in plan.names.values() for name in names)
        self.guessable = {name for graded in plan.once for name in plan.names.get(graded, ())}
        self.modules = [m for source in plan.sources for m in modules_in(source, self.graded)]
        self.by_stem = {m.stem: m for m in sorted(self.modules, key=_depth, reverse=True)}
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
        """Whether it has been worked on."""
        module, name = choice
        return name in module.binders and any(
            not module.is_stub(statement)
            and not isinstance(statement.node, ast.Import | ast.ImportFrom)
            for statement in module.writers(name)
        )

    def places(self, graded: str) -> list[Choice]:
        """Each file that defines it, with the name that it has there."""
        names = self.spellings[graded]
        found = (self._follow(m, name) for m in self.modules for name in names if name in m.binders)
        return list(dict.fromkeys(found))

    @cached_property
    def chosen(self) -> dict[str, Choice]:
        """For each graded name that is defined, the likeliest place."""
        places = {graded: self.places(graded) for graded in self.spellings}
        return {
            n: next(filter(self.attempted, found), found[0]) for n, found in places.items() if found
        }

    @cached_property
    def others(self) -> dict[str, tuple[Module, ast.FunctionDef]]:
        """The functions that are not graded."""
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
