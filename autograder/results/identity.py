"""Who a student is, in their learning management system."""

from typing import Literal

from msgspec import Struct

Lms = Literal["canvas", "moodle", "blackboard", "brightspace"]


class Identity(Struct, frozen=True):
    """What an LMS download says about a student, or about a group."""

    lms: Lms
    id: str
    name: str = ""
    late: bool = False
    # Canvas takes feedback only as one of the student's uploads, such as "9004_work.py".
    # None where they are not known.
    attachments: tuple[str, ...] | None = None
    # Brightspace takes feedback under the text that stood before the student's file names.
    prefix: str = ""
