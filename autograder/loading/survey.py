"""What can be said of a submission before any of its code has run, and so can be trusted."""

import ast
from collections.abc import Mapping, Sequence
from functools import cached_property

from msgspec import Struct

from autograder.loading.forbidden import first_forbidden
from autograder.loading.module import Module, Statement
from autograder.loading.names import modules_named
from autograder.loading.parsing import Broken
from autograder.loading.program import Program
from autograder.loading.readings import Reading
from autograder.results.model import Place

_MAX_LISTED = 50
# Where a file is run in order, and the graded name draws nothing, these are left out.
PLOTTING = frozenset({"matplotlib", "mpl_toolkits", "pylab", "seaborn"})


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
    """One reading of a graded name; `place.function` is what the student called it."""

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
    # The permitted libraries, and their modules, that loading it imports.
    imports: tuple[str, ...] = ()
    # Whether the file is run in order for it.
    in_order: bool = False


class Survey(Struct, frozen=True, dict=True):
    """What a submission defines."""

    # For each graded name that is there, its readings, the likeliest first.
    readings: dict[str, tuple[Definition, ...]]
    # The other functions that were written. Those that return a value have their parameters.
    others: dict[str, tuple[str, ...]] = {}
    # Statements that do not parse.
    broken: tuple[Raised, ...] = ()

    @cached_property
    def definitions(self) -> dict[str, Definition]:
        """The likeliest reading of each."""
        return {name: found[0] for name, found in self.readings.items()}


def survey(program: Program, found: Mapping[str, Sequence[Reading]]) -> Survey:
    """Describes each of the readings."""
    broken = [
        error
        for module in program.modules
        for statement in module.statements
        if isinstance(statement.node, Broken) and (error := syntax_error(statement))
    ]
    others = list(program.others.items())[:_MAX_LISTED]
    return Survey(
        {name: tuple(_definition(program, name, r) for r in each) for name, each in found.items()},
        {name: _parameters_if_it_returns(function) for name, (_, function) in others},
        tuple(broken[:_MAX_LISTED]),
    )


def _parameters_if_it_returns(function: ast.FunctionDef) -> tuple[str, ...]:
    returns = any(isinstance(node, ast.Return) and node.value for node in ast.walk(function))
    return tuple(each.arg for each in function.args.args) if returns else ()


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


def _definition(program: Program, graded: str, reading: Reading) -> Definition:
    module, name = choice = reading.module, reading.name
    needed = program.needed(module, name)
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
    roots = frozenset(program.plan.importable or ())
    run = [statement for _, statement in needed]
    imports = {found for s in run if s.words & roots for found in _imports(s, roots)}
    if reading.in_order:
        run = [s for s in module.statements if isinstance(s.node, ast.Import | ast.ImportFrom)]
        imports |= {found for s in run for found in _imports(s, roots - PLOTTING)}
    forbid = program.plan.forbid.get(graded)
    return Definition(
        statement.place(function=name),
        program.attempted(choice),
        parameters,
        tuple(n for n, names in program.spellings.items() if n != graded and reached & set(names)),
        variables,
        tuple(parameter for parameter in parameters if parameter not in used),
        first_forbidden(program, graded, choice, forbid) if forbid else None,
        tuple(sorted(imports)),
        reading.in_order,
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
