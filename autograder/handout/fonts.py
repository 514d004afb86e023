"""Keeps a translated notebook's plots readable, with whatever fonts the machine has."""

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
    needed = {c for c in text if not c.isspace() and not any(_has(f, c) for f in families)}
    if not needed:
        return True
    # Asking for a family that has no regular face makes matplotlib warn.
    installed = {font.name for font in font_manager.fontManager.ttflist if font.weight == 400}
    for family in [*(name for name in _PREFERRED if name in installed), *sorted(installed)]:
        if all(_has(family, c) for c in needed) and not _has(family, _UNASSIGNED):
            # A label with $maths$ in it uses the first font alone, as do a log axis's minus signs.
            families.insert(0 if _has(family, "−") else len(families), family)
            rcParams["font.family"] = families
            return True
    return False


def legible(text: str, english: str) -> str:
    """`text` if this machine has a font for it."""
    return text if use_font_for(text) else english


def _has(family: str, character: str) -> bool:
    try:
        path = font_manager.findfont(font_manager.FontProperties([family]))
        return bool(font_manager.get_font(path).get_char_index(ord(character)))
    except (OSError, RuntimeError, ValueError):
        return False
