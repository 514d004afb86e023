"""The ways in which a graded name can be read out of a submission, the likeliest first.

A name may have several definitions. One that reads the top level may also have meant it as it
stood when the function was used, or in ways that only running the whole file would show.
"""

import ast
import builtins
from collections.abc import Iterator
from dataclasses import dataclass

from autograder.loading.module import Module, Statement
from autograder.loading.program import Program

MAX_DEFINITIONS = 8
_MAX_READINGS = 24
# What these give depends on their arguments alone, unless it is drawn at random.
_STATELESS = {"numpy", "scipy", "pandas", "matplotlib", "math", "typing", "functools", "itertools"}
_STATEFUL_WORDS = {"random", "open", "globals", "eval", "exec"}
_BUILT_IN = set(vars(builtins))
_CONSTANT = (ast.Constant, ast.UnaryOp, ast.BinOp, ast.Tuple, ast.operator, ast.unaryop, ast.Load)


@dataclass(frozen=True)
class Reading:
    """`name` in a module, which may hold only some of its file's statements."""

    module: Module
    name: str
    # Whether all those statements are run, and not just the ones that the name seems to need.
    in_order: bool = False


def readings(program: Program) -> dict[str, list[Reading]]:
    """Those of each graded name that the submission defines."""
    return {name: found for name in program.spellings if (found := _of_name(program, name))}


def _of_name(program: Program, graded: str) -> list[Reading]:
    places = program.places(graded)
    attempted = [place for place in places if program.attempted(place)]
    if not attempted:
        return [Reading(*place) for place in places[:1]]
    if graded in program.plan.once:
        first_in_file = dict(reversed(attempted))
        files = [place for place in attempted if first_in_file[place[0]] == place[1]]
        return [found for place in files[:MAX_DEFINITIONS] for found in _run_last(*place)]
    each = [
        list(_of_definition(module, name, definition, end))
        for module, name in attempted[:MAX_DEFINITIONS]
        for definition, end in _definitions(module, name)[:MAX_DEFINITIONS]
    ][:MAX_DEFINITIONS]
    return [*(found[0] for found in each), *(r for found in each for r in found[1:])][
        :_MAX_READINGS
    ]


def _defines_anew(statement: Statement, name: str) -> bool:
    """Not so `f = cache(f)`, which belongs to the definition above it."""
    is_definition = isinstance(statement.node, ast.FunctionDef | ast.ClassDef)
    return name in statement.effects.binds and (is_definition or name not in statement.loaded)


def _definitions(module: Module, name: str) -> list[tuple[Statement, int | None]]:
    """Each with the position at which the next one replaces it. The last comes first."""
    every = [s for s in module.whole if name in s.effects.binds and not module.is_stub(s)]
    if len(every) < 2:
        return [(statement, None) for statement in every]
    anew = [s for s in every if _defines_anew(s, name)] or every[-1:]
    run = [statement for statement in anew if not statement.aside]
    ends = [*(statement.order for statement in run[1:]), None]
    aside = [(s, s.order + 1) for s in reversed(anew) if s.aside]
    return [*reversed(list(zip(run, ends, strict=False))), *aside]


def _of_definition(
    module: Module, name: str, definition: Statement, end: int | None
) -> Iterator[Reading]:
    usual = (
        module if end is None and definition in module.statements else module.until(end, definition)
    )
    needed = usual.slice(name)
    state = [statement for statement in needed if _holds_state(usual, name, statement)]
    if not state:
        yield Reading(usual, name)
        return
    uses = [s for s in _uses(usual, name) if s.order > definition.order]
    cuts = [use.order for use in (*uses[-1:], *uses[:1])] or [definition.order + 1]
    views = [usual, *(module.until(cut, definition) for cut in dict.fromkeys(cuts))]
    # The numbers beside a notebook's cells tell which were run, and in what order.
    as_run = sorted((s for s in usual.statements if s.cell.run), key=lambda s: s.cell.run or 0)
    also = [module.of(as_run)] if definition in as_run and as_run != usual.statements else []
    # A demo that the definition seems to need is more often just slow.
    sliced = [*(views[::-1] if set(uses) & set(needed) else views), *also]
    distinct = {tuple(view.slice(name)): view for view in reversed(sliced)}
    yield from (Reading(view, name) for view in sliced if view in distinct.values())
    outside = [statement for statement in usual.statements if statement not in needed]
    if any(_is_within_reach(statement, outside) for statement in state):
        whole = {tuple(view.statements): view for view in reversed(views)}
        yield from (Reading(view, name, in_order=True) for view in (*whole.values(), *also))


def _holds_state(module: Module, name: str, statement: Statement) -> bool:
    """Whether anything else in the file could change what it does for `name`."""
    node = statement.node
    if isinstance(node, ast.Import | ast.ImportFrom):
        return not statement.words & _STATELESS or "random" in statement.words
    if not isinstance(node, ast.FunctionDef | ast.ClassDef):
        return not isinstance(statement.code, SyntaxError)
    is_replaced = node.name != name and len(module.bindings(node.name)) > 1
    return is_replaced or bool(statement.words & _STATEFUL_WORDS) or name in statement.loaded


def _is_within_reach(statement: Statement, others: list[Statement]) -> bool:
    """Whether running the others too could change what it has set."""
    node = statement.node
    if not isinstance(node, ast.Assign) or statement.effects.changes:
        return True
    if all(isinstance(inner, _CONSTANT) for inner in ast.walk(node.value)):
        return False
    is_own_work = statement.loaded <= _BUILT_IN and not statement.words & _STATEFUL_WORDS
    return not is_own_work or any(other.mentions & statement.effects.binds for other in others)


def _uses(module: Module, name: str) -> list[Statement]:
    """The top-level statements that call it, also through other functions."""
    definitions = ast.FunctionDef | ast.ClassDef
    callers, count = {name}, 0
    while len(callers) > count:
        count = len(callers)
        for statement in module.statements:
            if isinstance(statement.node, definitions) and statement.mentions & callers:
                callers.add(statement.node.name)
    return [
        statement
        for statement in module.statements
        if not isinstance(statement.node, definitions) and statement.loaded & callers
    ]


def _run_last(module: Module, name: str) -> Iterator[Reading]:
    """The value that was set last. The second reading is for when the first gives none."""
    writers = module.writers(name)
    anew = [statement for statement in writers if _defines_anew(statement, name)]
    if len(anew) > 1 and all(statement.cell.run for statement in writers):
        last = max(anew, key=lambda statement: (statement.cell.run, statement.order))
        stale = {s for s in writers if (s.cell.run or 0) < (last.cell.run or 0)}
        module = module.of([statement for statement in module.statements if statement not in stale])
        writers = module.writers(name)
    if any(statement.loaded - {name} for statement in writers):
        yield Reading(module.until(writers[-1].order + 1), name, in_order=True)
    yield Reading(module, name)
