"""What passes between the grader and a notebook's child."""

import platform
from typing import Any

from msgspec import Struct

# In the scratch folder: where the notebook runs, and its home and temporary files.
WORK, HOME = "work", "home"
# Stands in for the id of the request, in every message of Jupyter's protocol.
PARENT = {"msg_id": "cell"}
# What a kernel says of itself.
LANGUAGE = {
    "name": "python",
    "version": platform.python_version(),
    "mimetype": "text/x-python",
    "codemirror_mode": {"name": "ipython", "version": 3},
    "pygments_lexer": "ipython3",
    "nbconvert_exporter": "python",
    "file_extension": ".py",
}


class Opening(Struct, frozen=True):
    """Comes first, once the folder is filled."""

    notebook: str
    seed: int


class Reply(Struct):
    """What came of one cell. It may be forged."""

    # Each has the type and the content of a message in Jupyter's protocol.
    messages: list[tuple[str, dict[str, Any]]]
    # The name, text and traceback of the error that ended it, as in an `execute_reply`.
    error: dict[str, Any] | None = None
