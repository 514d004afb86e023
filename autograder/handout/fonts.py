"""Keeps a translated notebook's plots readable, with whatever fonts the machine has."""

from contextlib import suppress
from functools import cache

from matplotlib import font_manager, rcParams

# One character is drawn differently by region, so those for Simplified Chinese come first.
_PREFERRED = (
    *("Noto Sans CJK SC", "Source Han Sans SC", "Microsoft YaHei", "PingFang SC"),
    *("Hiragino Sans GB", "WenQuanYi Micro Hei", "SimHei", "Noto Sans CJK JP"),
)
# Only a font of last resort, which draws a box for anything, claims to have this.
_UNASSIGNED = "\u0378"


def use_font_for(text: str) -> bool:
    """Whether plots can show `text`, if need be after a font has been added to their own."""
    families = list(rcParams["font.family"])
    files = [font_manager.findfont(font_manager.FontProperties(family=[f])) for f in families]
    needed = {c for c in text if not c.isspace() and not any(_has(file, c) for file in files)}
    if not needed:
        return True
    _notice_new_fonts()
    for font in sorted(font_manager.fontManager.ttflist, key=_rank):
        if all(_has(font.fname, c) for c in needed) and not _has(font.fname, _UNASSIGNED):
            # A label with $maths$ in it uses the first font alone, as do a log axis's minus signs.
            families.insert(0 if _has(font.fname, "−") else len(families), font.name)
            rcParams["font.family"] = list(dict.fromkeys(families))
            return True
    return False


def legible(text: str, english: str) -> str:
    """`text` if this machine has a font for it."""
    return text if use_font_for(text) else english


@cache
def _notice_new_fonts() -> None:
    """matplotlib lists the fonts when it first runs, and never sees one installed since."""
    known = {font.fname for font in font_manager.fontManager.ttflist}
    for file in sorted(set(font_manager.findSystemFonts()) - known):
        with suppress(OSError, RuntimeError, ValueError):
            font_manager.fontManager.addfont(file)


def _rank(font: font_manager.FontEntry) -> tuple[int, bool, str]:
    return (*_PREFERRED, font.name).index(font.name), font.weight != 400, font.name


@cache
def _has(file: str, character: str) -> bool:
    try:
        return bool(font_manager.get_font(file).get_char_index(ord(character)))
    except (OSError, RuntimeError):
        return False
