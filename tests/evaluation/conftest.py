"""A course with one exercise of each kind, released once."""

import shutil
from pathlib import Path

import pytest


@pytest.fixture(scope="session")
def toolbox(tmp_path_factory, quick_cli):
    """The course. Its handout is in the folder `handout`."""
    course = tmp_path_factory.mktemp("toolbox") / "course"
    shutil.copytree(Path(__file__).parent / "toolbox", course)
    quick_cli("build", "--course", course)
    quick_cli("release", "toolbox", "--out", course / "handout", "--course", course)
    return course
