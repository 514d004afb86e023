import pytest


@pytest.fixture(scope="session")
def released(cli, tmp_path_factory):
    folder = tmp_path_factory.mktemp("handout")
    cli("release", "linear_regression", "--out", folder)
    return folder
