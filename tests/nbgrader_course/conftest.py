"""One course, released once. Each test that changes it takes a copy."""

import pytest
from nbgrader_school import NAME, School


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
