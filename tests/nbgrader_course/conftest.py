"""One course, released once. Each test that changes it takes a copy."""

import pytest
from nbgrader_school import NAME, School
from plain_course import PlainSchool


@pytest.fixture(scope="session")
def generated(tmp_path_factory, cli, prepared):
    school = School(tmp_path_factory.mktemp("school"))
    cli("release", NAME, "--nbgrader", school.root, **school.environment)
    school.nbgrader("generate_assignment", NAME, fresh=True)
    return school


@pytest.fixture
def school(generated, tmp_path, monkeypatch):
    copy = generated.copy(tmp_path)
    for name, value in copy.environment.items():
        monkeypatch.setenv(name, value)
    return copy


@pytest.fixture(scope="session")
def plain_generated(tmp_path_factory):
    school = PlainSchool(tmp_path_factory.mktemp("plain"))
    school.generate()
    return school


@pytest.fixture(scope="session")
def grade_plain(quick_cli):
    """Runs our command on `ps`, and gives what it printed."""

    def run(school, *options, code=0):
        with pytest.MonkeyPatch.context() as patch:
            for name, value in school.environment.items():
                patch.setenv(name, value)
            arguments = ("grade", "ps", "--nbgrader", school.root, "--jobs", 1, *options)
            return " ".join(quick_cli(*arguments, code=code).output.split())

    return run


@pytest.fixture
def plain(plain_generated, tmp_path):
    return plain_generated.copy(tmp_path)
