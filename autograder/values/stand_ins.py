"""What crosses in place of a file, and of an object that stays in its own process."""

import re
from dataclasses import dataclass


class File:
    """An argument that arrives as the name of a file in the current folder, with this text."""

    def __init__(self, name: str, text: str) -> None:
        if not re.fullmatch(r"\w[\w.-]*", name):
            raise ValueError(f"a File needs a plain name, such as 'data.txt', and not {name!r}")
        self.name, self.text = name, text

    def __repr__(self) -> str:
        return f"File({self.name!r}, {self.text!r})"


@dataclass(frozen=True, eq=False)
class Handle:
    """An object of the student's, by its number or by its graded name. It equals nothing."""

    key: int | str
    type_name: str = ""

    def __repr__(self) -> str:
        return f"<{self.type_name} object>"


@dataclass(frozen=True)
class Callback:
    """A function of a check's, by its number."""

    number: int
