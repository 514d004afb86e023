"""How large one value may be. docs/containment.md states these for instructors."""

MAX_BYTES = 16 << 20
# In all of a value's containers together. An array's numbers count only as bytes.
MAX_ITEMS = 1_000_000
MAX_DEPTH = 100
MAX_INTEGER_BITS = 1 << 20


class Uncarried(ValueError):
    """A value cannot cross between processes. The text names it, as in "a list of 9 items"."""
