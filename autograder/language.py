"""The language of what students read. Catalogues are gettext PO files; English is the source."""

import unicodedata
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from contextvars import ContextVar
from typing import Any

_catalogue: ContextVar[Mapping[str, str] | None] = ContextVar("catalogue", default=None)
# Chinese is broken between any two characters, except that these end or begin no line.
_OPENING, _CLOSING = "（《「『【“‘([", "，。、；：？！）》」』】”’…,.;:?!)]"


class Phrase(str):
    """An English sentence that remembers its template and values, to be translated later."""

    template: str
    values: dict[str, Any]


def phrase(template: str, **values: Any) -> Phrase:
    """What is to be said, in no language yet. Only values that are phrases get translated."""
    made = Phrase(template.format(**values) if values else template)
    made.template, made.values = template, values
    return made


def joined(separator: str, *texts: str) -> str:
    """The texts that are not empty, as one phrase. Each is translated if it is a phrase."""
    kept = {f"t{number}": text for number, text in enumerate(filter(None, texts))}
    if len(kept) < 2:
        return kept.get("t0", "")
    return phrase(separator.join(f"{{{name}}}" for name in kept), **kept)


def _(text: str) -> str:
    """`text` in the language in use."""
    catalogue = _catalogue.get() or {}
    if not isinstance(text, Phrase):
        return catalogue.get(text, text)
    template = catalogue.get(text.template, text.template)
    values = {name: _(v) if isinstance(v, Phrase) else v for name, v in text.values.items()}
    return template.format(**values) if values else template


def N_(text: str) -> str:
    """Marks `text` for translation where it is shown, later."""
    return text


@contextmanager
def speaking(catalogue: Mapping[str, str]) -> Iterator[None]:
    """Puts a language in use."""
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
