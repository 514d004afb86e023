"""What IPython's own syntax means. IPython rewrites it as calls, and those are turned to Python."""

import ast
import importlib
import importlib.util
import re
import sys
from collections.abc import Callable, Iterator
from functools import cache
from pathlib import PurePosixPath
from types import ModuleType
from typing import Any, NamedTuple

# Colab exports a cell that holds a magic with "# " before the magic, or before the whole cell.
_COLAB_MARK = "# Commented out IPython magic to ensure Python compatibility."
_COLAB_CELL = re.compile(rf"(?<={re.escape(_COLAB_MARK)}\n)# %%.*(?:\n#.*)*")
_COLAB_LINE = re.compile(r"^# (?=[ \t]*%time\b)", re.M)
_RUNS_ITS_CODE = ("time", "capture", "prun", "debug")
_PYLAB = "from numpy import *; import numpy, numpy as np, matplotlib.pyplot as plt"


class Magic(NamedTuple):
    """`body` is None for a line magic."""

    name: str
    line: str
    body: str | None

    @property
    def code(self) -> str | None:
        """The Python that it runs in the notebook's own namespace."""
        if self.name in _RUNS_ITS_CODE:
            return re.sub(r"^(?:-\S+ +)*", "", self.line) if self.body is None else self.body
        if self.name == "run" and self.file:
            return f"from {self.file} import *"
        return _PYLAB if self.name == "pylab" else None

    @property
    def file(self) -> str:
        """The module that its line names."""
        words = [word.strip("\"'") for word in self.line.split() if not word.startswith("-")]
        stem = PurePosixPath(words[0]).stem if words else ""
        return stem if stem.isidentifier() else ""


@cache
def _transformer() -> Any:
    """IPython's. The rest of its package takes half a second to import, and is not needed."""
    name = "IPython.core.inputtransformer2"
    if "IPython" in sys.modules:
        return importlib.import_module(name).TransformerManager()
    if not (found := importlib.util.find_spec("IPython")):
        raise ModuleNotFoundError("No module named 'IPython'", name="IPython")
    sys.modules["IPython"] = bare = ModuleType("IPython")
    bare.__path__ = list(found.submodule_search_locations or ())
    try:
        return importlib.import_module(name).TransformerManager()
    finally:
        for loaded in [loaded for loaded in sys.modules if loaded.partition(".")[0] == "IPython"]:
            del sys.modules[loaded]


def cleaned(text: str) -> str:
    """Without pasted prompts and a common indent, and with a cell magic as a call."""
    manager, lines = _transformer(), f"{text}\n".splitlines(keepends=True)
    for transform in (*manager.cleanup_transforms, *manager.line_transforms):
        lines = transform(lines)
    # IPython drops the empty lines at the top, and line numbers must stay.
    return "\n" * text[: len(text) - len(text.lstrip())].count("\n") + "".join(lines)


def with_calls(text: str) -> str:
    """With each line magic, shell command and request for help as a call."""
    try:
        return "".join(_transformer().do_token_transforms(f"{text}\n".splitlines(keepends=True)))
    # Its tokenizer raises all sorts on text that is not code.
    except Exception:
        return text


def uncommented(text: str) -> str:
    """A script from Colab, with the magics that its export has turned to comments."""
    if _COLAB_MARK not in text:
        return text

    def as_call(cell: re.Match[str]) -> str:
        lines = [line[2:] for line in cell[0].split("\n")]
        return cleaned("\n".join(lines)).rstrip() + "\n" * (len(lines) - 1)

    return _COLAB_LINE.sub("", _COLAB_CELL.sub(as_call, text))


def magic_in(node: ast.AST | None) -> Magic | None:
    """The magic that a call on `get_ipython()` stands for. A shell command has no name."""
    match node:
        case ast.Call(
            func=ast.Attribute(value=ast.Call(func=ast.Name(id="get_ipython")), attr=method)
        ):
            texts = [str(arg.value) for arg in node.args if isinstance(arg, ast.Constant)]
            if method == "magic" and texts:
                texts = list(texts[0].lstrip("%").partition(" ")[::2])
            if method.endswith("magic") and len(texts) >= 2:
                return Magic(texts[0], texts[1], texts[2] if texts[2:] else None)
            return Magic("", "", None)
    return None


class Inliner(ast.NodeTransformer):
    """Puts the code that each magic runs in its place. Any other magic does nothing."""

    def __init__(self, parse: Callable[[str], Iterator[ast.stmt]]) -> None:
        self._parse = parse

    def _statements(self, magic: Magic, line: int) -> list[ast.stmt]:
        first = line + (magic.body is not None)
        return list(self._parse("\n" * (first - 1) + (magic.code or "")))

    def visit_Expr(self, node: ast.Expr) -> Any:
        if not (magic := magic_in(node.value)):
            return self.generic_visit(node)
        return self._statements(magic, node.lineno) or ast.copy_location(ast.Pass(), node)

    def visit_Call(self, node: ast.Call) -> Any:
        if not (magic := magic_in(node)):
            return self.generic_visit(node)
        match self._statements(magic, node.lineno):
            case [ast.Expr(value=value)]:
                return value
        return ast.copy_location(ast.Constant(None), node)
