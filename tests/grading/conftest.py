"""Runs commands in this process, which spares each the time of starting Python."""

import csv

import pytest
from click.testing import CliRunner

from autograder.cli import main
from autograder.grading import workers


@pytest.fixture
def command(tmp_path, monkeypatch):
    """Runs a command in `tmp_path`, requires its exit code, and gives what it printed."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(workers, "cores", lambda: 1)

    def run(*arguments, code=0):
        done = CliRunner().invoke(main, list(map(str, arguments)), catch_exceptions=False)
        assert done.exit_code == code, done.output
        return " ".join(done.output.split())

    return run


@pytest.fixture
def column(tmp_path):
    """One column of out/grades.csv, by student."""

    def read(name="score"):
        with open(tmp_path / "out/grades.csv", encoding="utf-8", newline="") as file:
            return {row["student"]: row[name] for row in csv.DictReader(file)}

    return read


@pytest.fixture
def files(tmp_path):
    """All that the results folder holds."""
    return lambda: {p: p.read_bytes() for p in (tmp_path / "out").rglob("*") if p.is_file()}
