"""What can be said of a submission before any of its code has run, and so can be trusted."""

import ast

from msgspec import Struct

from autograder.loading.forbidden import first_forbidden
from autograder.loading.module import Module, Statement
from autograder.loading.names import modules_named
from autograder.loading.parsing import Broken
from autograder.loading.program import Program
from autograder.results.model import Place

_MAX_LISTED = 50


class Raised(Struct, frozen=True):
    """An exception in student code."""

    type: str
    text: str
    traceback: tuple[Place, ...] = ()
    # For a name that was never bound: which, and why the statement that binds it failed.
    name: str = ""
    cause: "Raised | None" = None
    # The dotted names of its class and of that one's bases.
    kinds: tuple[str, ...] = ()

    @property
    def root(self) -> "Raised":
        """The exception that started it."""
        return self.cause.root if self.cause else self


class Definition(Struct, frozen=True):
    """The definition chosen for a graded name; `place.function` is what the student called it."""

    place: Place
    attempted: bool
    parameters: tuple[str, ...] = ()
    # The other graded names that it refers to, also through helpers.
    uses: tuple[str, ...] = ()
    # Each top-level variable that it reads, with those from which that one is computed.
    variables: dict[str, tuple[str, ...]] = {}
    unused_parameters: tuple[str, ...] = ()
    # The first forbidden thing that it uses, and where.
    forbidden: tuple[str, Place] | None = None


class Survey(Struct, frozen=True):
    """What a submission defines."""

    definitions: dict[str, Definition]
    # The other functions that were written, with their numbers of parameters.
    others: dict[str, int] = {}
    # The permitted libraries, and their modules, that the graded names need.
    imports: tuple[str, ...] = ()
    # Statements that do not parse.
    broken: tuple[Raised, ...] = ()


def survey(program: Program) -> Survey:
    """Describes each graded name that the program defines."""
    needed = {name: program.needed(*choice) for name, choice in program.chosen.items()}
    statements = {statement for pairs in needed.values() for _, statement in pairs}
    roots = frozenset(program.plan.importable or ())
    broken = [
        error
        for module in program.modules
        for statement in module.statements
        if isinstance(statement.node, Broken) and (error := syntax_error(statement))
    ]
    others = list(program.others.items())[:_MAX_LISTED]
    return Survey(
        {name: _definition(program, name, pairs) for name, pairs in needed.items()},
        {name: len(function.args.args) for name, (_, function) in others},
        tuple(sorted({name for s in statements if s.words & roots for name in _imports(s, roots)})),
        tuple(broken[:_MAX_LISTED]),
    )


def syntax_error(statement: Statement) -> Raised | None:
    """Why Python cannot read the statement, if it cannot."""
    error = statement.code
    if not isinstance(error, SyntaxError):
        return None
    function = getattr(statement.node, "name", "")
    return Raised(type(error).__name__, error.msg, (statement.place(error.lineno, function),))


def _imports(statement: Statement, roots: frozenset[str]) -> list[str]:
    assert not isinstance(statement.node, Broken)
    found = [name for node in ast.walk(statement.node) for name in modules_named(node)]
    return [name for name in found if name.partition(".")[0] in roots][:_MAX_LISTED]


def _definition(
    program: Program, graded: str, needed: list[tuple[Module, Statement]]
) -> Definition:
    module, name = choice = program.chosen[graded]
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
    # Not its attributes: `np.linalg.norm` is no use of a graded function called `norm`.
    reached = set().union(*(each.loaded | each.effects.binds for _, each in needed))
    forbid = program.plan.forbid.get(graded)
    return Definition(
        statement.place(function=name),
        program.attempted(choice),
        parameters,
        tuple(n for n, names in program.spellings.items() if n != graded and reached & set(names)),
        variables,
        tuple(parameter for parameter in parameters if parameter not in used),
        first_forbidden(program, graded, forbid) if forbid else None,
    )


def _defining(module: Module, name: str) -> Statement:
    bindings = module.bindings(name) or module.statements
    functions = [s for s in bindings if isinstance(s.node, ast.FunctionDef | ast.ClassDef)]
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
