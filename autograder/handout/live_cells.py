"""Follows a running notebook, to know the text that each of its cells was last run with."""

import ast
import os
from contextlib import suppress
from pathlib import PurePath
from typing import Any

from IPython.core.getipython import get_ipython

from autograder.loading import parsing
from autograder.sources import Cell


class LiveCells:
    """Each cell is numbered as at its left. One that was deleted is forgotten."""

    def __init__(self) -> None:
        self._shell: Any = get_ipython()
        self._latest: dict[object, Cell] = {}
        # The id of the cell that made each run, where the front end sent one.
        self._ids: dict[int, str] = {}
        self._read = 0
        if self._shell:
            self._shell.events.register("pre_run_cell", self._note)

    def _note(self, info: Any) -> None:
        self._catch_up()
        sent: dict[str, Any] = {}
        with suppress(AttributeError):
            sent = self._shell.kernel.get_parent().get("metadata", {})
        for deleted in sent.get("deletedCells", ()):
            self._latest.pop(deleted, None)
        if identifier := info.cell_id or sent.get("colab", {}).get("cell_id"):
            self._ids[len(self._shell.history_manager.input_hist_raw)] = identifier

    def _catch_up(self) -> None:
        history = self._shell.history_manager.input_hist_raw if self._shell else []
        for number, text in enumerate(history[self._read :], self._read):
            # A cell without an id is known by what it defines.
            self._latest.pop(defined := _defined(text) or text, None)
            key = self._ids.pop(number, defined)
            self._latest.pop(key, None)
            self._latest[key] = Cell(number, text, number)
        self._read = len(history)

    def cells(self) -> tuple[Cell, ...]:
        """In the order in which they were last run."""
        self._catch_up()
        return tuple(self._latest.values())

    @property
    def file_name(self) -> str:
        """The notebook's own, where the front end says it."""
        in_vs_code = self._shell and self._shell.user_ns.get("__vsc_ipynb_file__")
        name = PurePath(in_vs_code or os.environ.get("JPY_SESSION_NAME", "")).name
        return name if name.endswith(".ipynb") else ""


def _defined(text: str) -> frozenset[str]:
    definitions = ast.FunctionDef | ast.ClassDef | parsing.Broken
    nodes = (each.node for each in parsing.statements(text))
    return frozenset(node.name for node in nodes if isinstance(node, definitions) and node.name)
