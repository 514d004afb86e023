"""Writes what a check asked as code that the student can paste."""

import ast
import re
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from typing import Any

from autograder.checks.caller import Step
from autograder.checks.declare import PUBLIC_SOURCES
from autograder.sandbox import wire
from autograder.values import codec
from autograder.values.display import Code, literal
from autograder.values.stand_ins import Callback, File, Handle

_ONE_LINE = 88
_MAX_STATEMENTS = 40
_SYMBOLS = {"add": "+", "sub": "-", "mul": "*", "matmul": "@", "truediv": "/", "floordiv": "//"}
_SYMBOLS |= {"mod": "%", "pow": "**", "xor": "^", "and": "&", "or": "|"}
_SYMBOLS |= {"eq": "==", "lt": "<", "le": "<=", "gt": ">", "ge": ">="}
_FORMS = {
    **{name: f"{{0}} {symbol} {{1}}" for name, symbol in _SYMBOLS.items()},
    **{"getitem": "{0}[{1}]", "setitem": "{0}[{1}] = {2}", "delitem": "del {0}[{1}]"},
    **{"contains": "{1} in {0}", "neg": "-{0}", "pos": "+{0}", "invert": "~{0}"},
    **{
        "get": "{0}",
        "data": "{0}",
        "enter": "{0}.__enter__()",
        "exit": "{0}.__exit__(None, None, None)",
    },
}


def pasteable(
    steps: Sequence[Step],
    functions: Sequence[Callable[..., Any]],
    names: Mapping[str, str],
    parameters: Mapping[str, Sequence[str]],
) -> str:
    """The last step, after the earlier ones if it uses an object that they made."""
    script = _Script(functions, names, parameters)
    steps = [step for step in steps if script.read(step.request).action != "resume"]
    if steps and not script.uses_objects(steps[-1]):
        steps = steps[-1:]
    for number, step in enumerate(steps, 1):
        script.add(step, last=number == len(steps))
    lines = script.lines
    return "\n".join(lines if len(lines) <= _MAX_STATEMENTS else ["...", *lines[-_MAX_STATEMENTS:]])


class _Script:
    def __init__(
        self,
        functions: Sequence[Callable[..., Any]],
        names: Mapping[str, str],
        parameters: Mapping[str, Sequence[str]],
    ) -> None:
        self._functions, self._names, self._parameters = functions, names, parameters
        self.lines: list[str] = []
        # What stands for each object in the code so far.
        self._objects: dict[int | str, str] = {}
        self._met_object = False
        self.read: Callable[[bytes], wire.Request] = codec.trusted_decoder(wire.Request, self._code)

    def uses_objects(self, step: Step) -> bool:
        self._met_object = False
        return isinstance(self.read(step.request).target, int) or self._met_object

    def _code(self, stand_in: Handle | Callback) -> Code:
        if isinstance(stand_in, Callback):
            known = stand_in.number < len(self._functions)
            return Code(_source(self._functions[stand_in.number]) if known else "function")
        key = stand_in.key
        self._met_object |= isinstance(key, int)
        return Code(
            self._objects.get(key, "result") if isinstance(key, int) else self._names.get(key, key)
        )

    def add(self, step: Step, last: bool) -> None:
        request = self.read(step.request)
        text = self._expression(request)
        made = wire.outcome(step.outcome).value if step.outcome else None
        if last or not isinstance(made, Handle) or made.key in self._objects:
            if last or request.action not in ("getattr", "data", "repr", "bool", "len"):
                self.lines.append(text)
        elif request.action == "getattr":
            self._objects[made.key] = text
        else:
            word = re.sub(r"\W", "", made.type_name[:30]).lower()
            word = f"my_{word}" if word.isidentifier() else "my_object"
            taken = sum(name.rstrip("0123456789") == word for name in self._objects.values())
            self._objects[made.key] = f"{word}{taken + 1 if taken else ''}"
            self.lines.append(f"{self._objects[made.key]} = {text}")

    def _expression(self, request: wire.Request) -> str:
        target, action, args = self._code(Handle(request.target)).text, request.action, request.args
        if action == "call":
            return self._call(target, request)
        if action == "getattr":
            return f"{target}.{args[0]}"
        if action == "setattr":
            return f"{target}.{args[0]} = {literal(args[1])}"
        texts = [target, *map(literal, args)]
        if action == "reflected":
            action, texts = args[0], [texts[2], target]
        form = _FORMS.get(action.strip("_"))
        return form.format(*texts) if form else f"{action}({', '.join(texts)})"

    def _call(self, target: str, request: wire.Request) -> str:
        """As the check made it, with each argument labelled where that takes several lines."""
        self.lines += [
            f"with open({file.name!r}, 'w', encoding='utf-8') as file:\n"
            f"    file.write({file.text!r})"
            for file in (*request.args, *request.kwargs.values())
            if isinstance(file, File)
        ]
        args = [
            *map(literal, request.args),
            *(f"{k}={literal(v)}" for k, v in request.kwargs.items()),
        ]
        if len(line := f"{target}({', '.join(args)})") <= _ONE_LINE:
            return line
        labels = [
            *self._parameters.get(str(request.target), ())[: len(request.args)],
            *[""] * len(args),
        ]
        lines = [
            f"    {arg}," + f"  # {label}" * bool(label)
            for arg, label in zip(args, labels, strict=False)
        ]
        return "\n".join([f"{target}(", *lines, ")"])


def _source(function: Any) -> str:
    """A lambda of a public check as it is written, and any other function by its name."""
    name = getattr(function, "__name__", None) or getattr(function, "name", "function")
    if type(function).__name__ == "ufunc":
        return f"np.{name}"
    if name != "<lambda>":
        module = getattr(function, "__module__", None)
        return f"math.{name}" if module == "math" else str(name)
    code = function.__code__
    with suppress(KeyError, IndexError, SyntaxError):
        tree = ast.parse(PUBLIC_SOURCES[code.co_filename])
        # Several may share a line, so it is known by where its body lies.
        spans = set(code.co_positions())
        lambdas = [
            n
            for n in ast.walk(tree)
            if isinstance(n, ast.Lambda) and n.lineno == code.co_firstlineno
        ]
        return ast.unparse(([n for n in lambdas if _span(n.body) in spans] or lambdas)[0])
    return "function"


def _span(node: ast.expr) -> tuple[int | None, ...]:
    return node.lineno, node.end_lineno, node.col_offset, node.end_col_offset
