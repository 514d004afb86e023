"""The language of what students read. Catalogues are gettext PO files; English is the source."""

import unicodedata
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from contextvars import ContextVar

_catalogue: ContextVar[Mapping[str, str] | None] = ContextVar("catalogue", default=None)
# Chinese is broken between any two characters, except that these end or begin no line.
_OPENING, _CLOSING = "（《「『【“‘([", "，。、；：？！）》」』】”’…,.;:?!)]"


def _(text: str) -> str:
    """`text` in the language in use."""
    return (_catalogue.get() or {}).get(text, text)


def N_(text: str) -> str:
    """Marks `text` for translation where it is shown, later."""
    return text


@contextmanager
def speaking(catalogue: Mapping[str, str]) -> Iterator[None]:
    token = _catalogue.set(catalogue)
    try:
        yield
    finally:
        _catalogue.reset(token)


def is_wide(character: str) -> bool:
    """Whether it takes two columns, as a Chinese character does."""
    return unicodedata.east_asian_width(character) in "WF"


def line_breaks(line: str, width: int) -> list[int]:
    """Where each new line starts, for a text with wide characters to fit `width` columns."""
    breaks, columns = [0], [0]
    chance = 0
    for index, character in enumerate(line):
        columns.append(columns[-1] + 1 + is_wide(character))
        if character == " " or not index:
            continue
        before = line[index - 1]
        apart = before == " " or is_wide(before) or is_wide(character)
        if apart and before not in _OPENING and character not in _CLOSING:
            chance = index
        while columns[-1] - columns[breaks[-1]] > width and breaks[-1] < index:
            breaks.append(chance if chance > breaks[-1] else index)
    return breaks[1:]
