"""Runs the slice that one graded name needs, in a namespace of its own."""

import ast
import builtins
import sys
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from functools import partial
from types import CodeType, FrameType, ModuleType
from typing import Any, cast

from autograder.loading import names, salvage
from autograder.loading.errors import kinds_of
from autograder.loading.module import Module, Statement
from autograder.loading.parsing import Broken
from autograder.loading.program import Program
from autograder.loading.readings import Reading
from autograder.loading.survey import PLOTTING, Raised, syntax_error
from autograder.results.model import Place

_MAX_FRAMES = 6
_MAX_TEXT = 10_000
_NEVER_SHADOWED = ("numpy", "pandas", "scipy", "matplotlib", "math", "os")
# Students copy `legible` from a translated notebook's demos. Here nothing is ever rendered.
_FONTS = ModuleType("fonts")
vars(_FONTS).update(legible=lambda text, english: text, use_font_for=lambda text: True)


class _Unseen:
    """Stands for a plotting library, and for all that comes out of it. It draws nothing."""

    def __getattr__(self, name: str) -> Any:
        return [] if name == "__all__" else self

    def __call__(self, *args: Any, **kwargs: Any) -> "_Unseen":
        return self

    def __iter__(self) -> Iterator["_Unseen"]:
        return iter((self, self))

    __getitem__ = __call__


class Loader:
    """One fresh run of a program. Each statement is run when it is first needed."""

    def __init__(
        self,
        program: Program,
        helpers: Mapping[str, Any] | None = None,
        files: dict[str, Statement] | None = None,
        edited: Mapping[Statement, CodeType] | None = None,
    ) -> None:
        """`helpers` stand in for graded names. Loaders that call each other share `files`."""
        self.program = program
        self.printed = False
        self._edited = edited or {}
        self._helpers = {
            spelling: helper
            for name, helper in (helpers or {}).items()
            for spelling in program.spellings[name]
        }
        self._draws = True
        self._builtins = vars(builtins) | {
            "__import__": self._import,
            "print": self._print,
            "display": self._print,
            "input": lambda prompt="": "",
            salvage.ATTEMPT: salvage.attempt,
        }
        self._namespaces: dict[Module, ModuleType] = {}
        self._ran: set[Statement] = set()
        self._files = {} if files is None else files
        # Why a name is not bound, should something ask for it.
        self._failures: dict[str, Raised] = {}

    def read(self, reading: Reading) -> Any:
        """What the name stands for, in that reading."""
        module, name = reading.module, reading.name
        if not reading.in_order:
            return self.load(module, name)
        self._draws = any(statement.words & PLOTTING for statement in module.slice(name))
        return self.load(module, name, module.statements)

    def load(self, module: Module, name: str, statements: Sequence[Statement] = ()) -> Any:
        """Runs the statements that `name` needs, or else those given, and gives its value."""
        namespace = vars(self._namespace(module))
        statements = statements or module.slice(name)
        for statement in statements:
            if statement in self._ran:
                continue
            self._ran.add(statement)
            origin = getattr(statement.node, "module", None) or ""
            if "*" in statement.effects.binds and (sibling := self._sibling(origin)):
                wanted = {name}.union(*(other.mentions for other in statements))
                self._import_star(sibling, wanted, namespace)
                self._ran.discard(statement)  # Another name may want others.
            else:
                self._run(statement, namespace)
        # Cells may have been run in another order than they stand in.
        for statement in statements if self._failures else ():
            for bound in sorted(statement.effects.binds - namespace.keys())[:1]:
                if bound in self._failures and self._failures[bound].name in namespace:
                    self._run(statement, namespace)
        if name not in namespace:
            raise NameError(f"name {name!r} is not defined", name=name)
        return namespace[name]

    def half_built(self, name: str) -> Raised | None:
        """Why a statement that binds or changes a variable failed, if one did."""
        return self._failures.get(name)

    def _namespace(self, module: Module) -> ModuleType:
        if module not in self._namespaces:
            self._namespaces[module] = made = ModuleType("__main__")
            vars(made).update(
                __builtins__=self._builtins,
                __file__=module.path.rpartition("/")[2],
                __getattr__=partial(self._attribute, module),
                **self._helpers,
            )
        return self._namespaces[module]

    def _attribute(self, module: Module, name: str) -> Any:
        try:
            return self.load(module, name)
        except NameError:
            if module.path.endswith("__init__.py") and name in self.program.by_stem:
                return self._namespace(self.program.by_stem[name])
            raise AttributeError(f"module {module.stem!r} has no attribute {name!r}") from None

    def _run(self, statement: Statement, namespace: dict[str, Any]) -> None:
        self._files[statement.filename] = statement
        bound = statement.effects.binds
        kept = {
            name: value
            for name in bound
            if _is_tool(value := namespace.get(name, self._builtins.get(name)))
        }
        code = self._edited.get(statement, statement.code)
        failure = syntax_error(statement) or self._execute(code, namespace)
        node = statement.node
        # An answer with a hole in it is not the student's answer.
        if failure and bound - self.program.guessable and not isinstance(node, Broken):
            failure = None if self._salvaged(statement, node, namespace) else failure
        elif isinstance(node, ast.Try) and names.effects(node.body).binds - namespace.keys():
            # Its handler has swallowed an error, and the rest of its body with it.
            whole = {name: namespace[name] for name in bound & namespace.keys()}
            self._salvaged(statement, node, namespace)
            namespace.update(whole)
        if failure:
            # Of several names, those that were salvaged are whole.
            spoilt = bound - namespace.keys() if len(bound) > 1 else bound
            self._failures.update(dict.fromkeys(spoilt | statement.effects.changes, failure))
        elif self._failures:
            for name in bound - statement.loaded:
                self._failures.pop(name, None)
        namespace.update({name: self._helpers[name] for name in bound & self._helpers.keys()})
        # After `cost = cost(X, y)`, the functions written above it still mean the function.
        if not isinstance(node, ast.Import | ast.ImportFrom):
            for name, value in kept.items():
                if not _is_tool(namespace.get(name, value)):
                    namespace[name] = value

    def _salvaged(self, statement: Statement, node: ast.stmt, namespace: dict[str, Any]) -> bool:
        """Runs it again in pieces. Says whether that has left nothing to be missed."""
        spared = salvage.piecewise(node)
        if spared and not isinstance(code := statement.compiled(spared), SyntaxError):
            self._execute(code, namespace)
            for name in statement.effects.binds:
                if namespace.get(name) is salvage.Missing:
                    del namespace[name]
        return isinstance(node, ast.FunctionDef | ast.ClassDef) and node.name in namespace

    def _execute(self, code: Any, namespace: dict[str, Any]) -> Raised | None:
        # Dataclasses and type hints look a class's names up in the module that it says it is from.
        main = sys.modules["__main__"]
        sys.modules["__main__"] = next(m for m in self._namespaces.values() if vars(m) is namespace)
        try:
            with salvage.without_command_line():
                exec(code, namespace)
        except BaseException as error:
            return self.describe(error)
        finally:
            sys.modules["__main__"] = main
        return None

    def _import_star(self, sibling: Module, wanted: set[str], namespace: dict[str, Any]) -> None:
        """Takes only the names in use, so that the sibling's top level stays unrun."""
        for name in sorted(wanted - namespace.keys()):
            with suppress(NameError):
                namespace[name] = self.load(sibling, name)

    def _sibling(self, dotted: str) -> Module | None:
        root = dotted.partition(".")[0]
        # A lone file's name may be the LMS's doing, and hides no module.
        alone = len(self.program.by_stem) == 1
        if alone or root in sys.builtin_module_names or root in _NEVER_SHADOWED:
            return None
        return self.program.by_stem.get(dotted.rpartition(".")[2])

    def _import(
        self,
        name: str,
        globals: Any = None,
        locals: Any = None,
        fromlist: Sequence[str] | None = (),
        level: int = 0,
    ) -> ModuleType:
        if name == "autograder.handout.fonts":
            return _FONTS
        if not self._draws and name.partition(".")[0] in PLOTTING:
            return cast(ModuleType, _Unseen())
        sibling = self._sibling(name)
        if sibling and (fromlist or "." not in name):
            return self._namespace(sibling)
        folder = f"/{name.rpartition('.')[2]}/"
        in_folder = name not in sys.modules and any(
            folder in "/" + module.path for module in self.program.modules
        )
        if sibling or level or in_folder:
            return self._package()
        if not self.program.plan.may_import(name):
            text = f"No module named {name.partition('.')[0]!r} among this assignment's libraries"
            raise ModuleNotFoundError(text, name=name)
        return builtins.__import__(name, None, None, fromlist or (), 0)

    def _package(self) -> ModuleType:
        """Stands for any folder of the submission."""
        package = ModuleType("submission")
        for module in self.program.modules:
            vars(package).update(dict.fromkeys(module.path.split("/")[:-1], package))
        for stem, module in self.program.by_stem.items():
            setattr(package, stem, self._namespace(module))
        return package

    def _print(self, *values: object, file: Any = None, **options: Any) -> None:
        # Nobody reads it, and formatting arrays is slower than the arithmetic.
        if file is None or file is sys.stdout or file is sys.stderr:
            self.printed = True
        else:
            print(*values, file=file, **options)

    def places(self, frames: Iterable[tuple[FrameType, int]]) -> tuple[Place, ...]:
        """The student's own frames, outermost first, with recursion folded."""
        own = dict.fromkeys(
            (frame.f_code.co_filename, line, frame.f_code.co_name)
            for frame, line in frames
            if frame.f_code.co_filename in self._files
        )
        return tuple(
            self._files[file].place(line, "" if function == "<module>" else function)
            for file, line, function in list(own)[-_MAX_FRAMES:]
        )

    def describe(self, error: BaseException) -> Raised:
        """The exception as data."""
        frames, step = [], error.__traceback__
        while step:
            frames.append((step.tb_frame, step.tb_lineno))
            step = step.tb_next
        try:
            text = str(error)[:_MAX_TEXT].encode(errors="replace").decode()
        except BaseException:
            text = ""
        unbound = (type(error) is NameError and error.name) or ""
        kind = "MemoryError" if isinstance(error, MemoryError) else type(error).__name__
        return Raised(
            kind, text, self.places(frames), unbound, self._failures.get(unbound), kinds_of(error)
        )


def _is_tool(value: object) -> bool:
    return callable(value) or isinstance(value, ModuleType)
