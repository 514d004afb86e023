"""The language of what students read. Catalogues are gettext PO files; English is the source."""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from contextvars import ContextVar

_catalogue: ContextVar[Mapping[str, str] | None] = ContextVar("catalogue", default=None)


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
