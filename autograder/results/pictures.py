"""What a student's function drew beside what was expected, as numbers to draw again from."""

from msgspec import Struct

Point = tuple[float, float]
Points = tuple[Point, ...]
Range = tuple[float, float]


class Picture(Struct, frozen=True, omit_defaults=True):
    """One panel of a plot, in the units of its data."""

    x_view: Range
    y_view: Range
    marks: Points = ()
    lines: tuple[Points, ...] = ()
    contours: tuple[Points, ...] = ()
    x_label: str = ""
    y_label: str = ""
    title: str = ""


class Pictures(Struct, frozen=True, omit_defaults=True):
    """Each of the student's panels with the expected one that is most like it. One may be None."""

    pairs: tuple[tuple[Picture | None, Picture | None], ...]
    # The pair that the failure's text is about, and the point that it names.
    pair: int = 0
    spot: Point | None = None
    # Whether the limits of the axes are at fault, so that each panel must keep its own.
    own_views: bool = False
    # The height of the student's line above the expected one, where the lines are at fault.
    gap: Points = ()
