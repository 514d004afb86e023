"""Makes users' text safe to show in a page, a terminal or a spreadsheet."""

import re

# Controls, overrides of the writing direction, and surrogates, which UTF-8 cannot hold.
_HIDDEN = "\x00-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ud800-\udfff"
_IN_TEXT, _IN_A_LINE = re.compile(f"[{_HIDDEN}]"), re.compile(f"[{_HIDDEN}\t\n\u2028\u2029]")


def visible(text: str, mark: str = "\ufffd", *, one_line: bool = False) -> str:
    """`text` with `mark` in place of each character that a program would obey and not show."""
    return (_IN_A_LINE if one_line else _IN_TEXT).sub(mark, text)


def visible_name(name: str) -> str:
    """Stricter, for a name that people must type: odd spaces become underscores too."""
    return name if name.isprintable() else "".join(c if c.isprintable() else "_" for c in name)


def clipped(text: str, length: int) -> str:
    """`text`, cut to `length` with an ellipsis if it is longer."""
    return text if len(text) <= length else f"{text[: length - 1]}…"
