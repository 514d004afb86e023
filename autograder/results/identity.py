"""Who a student is, in their learning management system."""

from typing import Literal

from msgspec import Struct


class Identity(Struct, frozen=True):
    """What an LMS download says about a student."""

    lms: Literal["canvas", "moodle"]
    id: str
    name: str = ""
    late: bool = False
