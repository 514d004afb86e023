"""Builds an assignment's spec and secrets, and keeps them until one of its files changes."""

import functools
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, TypeVar

import msgspec
import numpy as np

import autograder
from autograder.checks.declare import Check, collect
from autograder.course import translations
from autograder.course.assignment import Assignment
from autograder.course.course import secret_seed
from autograder.evaluation.judge import Judge
from autograder.sandbox import canary
from autograder.sandbox.launch import Isolation, Policy
from autograder.spec.compiled import Key, PublicSpec, Recording, Secrets
from autograder.storage import digest, digest_files, private_folder, write_whole

if TYPE_CHECKING:
    from autograder.course.build import Builder

T = TypeVar("T")

PRACTICE_SEED = "practice"


@dataclass(frozen=True)
class Prepared:
    assignment: Assignment
    spec: PublicSpec
    secrets: Secrets

    def __reduce__(self) -> tuple[object, ...]:
        # Checks are functions of no importable module, so a spawned worker collects its own.
        return Prepared, (self.assignment, self.spec, self.secrets)

    @functools.cached_property
    def checks(self) -> list[Check]:
        return collect(self.assignment.public, self.assignment.staff)

    @functools.cached_property
    def fingerprint(self) -> str:
        recorded = msgspec.msgpack.encode((self.spec, self.secrets))
        return digest(engine_digest(), digest_files(self.assignment.files()), recorded)


@functools.cache
def engine_digest() -> str:
    package = Path(autograder.__path__[0])
    files = [
        path
        for path in package.rglob("*.*")
        if path.suffix in (".py", ".html", ".css", ".js", ".po")
        and not path.is_relative_to(package / "bundled")
    ]
    return digest(np.__version__, digest_files(files))


def policy(assignment: Assignment, isolation: Isolation, *private: Path) -> Policy:
    secrets = (assignment.staff.parent, assignment.state, *private)
    return Policy(isolation, assignment.data, secrets)


def prepare(assignment: Assignment, language: str = "en", grading: bool = True) -> Prepared:
    """Without `grading`, the secrets hold the quiz key alone."""
    from filelock import FileLock

    catalogue = translations.catalogue(assignment, language)
    cache = _Cache(assignment)
    with FileLock(private_folder(assignment.state) / "lock", mode=0o600):
        spec, keys = cache.kept(
            "spec", tuple[PublicSpec, dict[str, Key]], cache.everything, cache.spec
        )
        recording: Recording = {}
        if grading:
            seed = secret_seed(assignment.state)
            build = functools.partial(cache.recording, "grading", seed)
            recording = cache.kept("grading", Recording, digest(cache.everything, seed), build)
    spec = msgspec.structs.replace(spec, language=language, catalogue=catalogue)
    return Prepared(assignment, spec, Secrets(recording, keys))


def practice_judge(assignment: Assignment, language: str = "en") -> Judge:
    """For one's own work: every check and the quiz key, on the practice inputs."""
    prepared = prepare(assignment, language, grading=False)
    checks = prepared.checks
    sandbox = canary.best_available(policy(assignment, "landlock"))
    return Judge(prepared.spec, checks, sandbox, prepared.secrets)


class _Cache:
    def __init__(self, assignment: Assignment) -> None:
        self._assignment = assignment
        self.everything = digest(engine_digest(), digest_files(assignment.files()))

    @functools.cached_property
    def _builder(self) -> "Builder":
        from autograder.course.build import Builder

        return Builder(self._assignment)

    def kept(self, name: str, kind: type[T], key: str, build: Callable[[], T]) -> T:
        path = private_folder(self._assignment.state / self._assignment.name) / f"{name}.msgpack"
        try:
            stored_key, stored = msgspec.msgpack.decode(
                path.read_bytes(), type=tuple[str, msgspec.Raw]
            )
            if stored_key == key:
                return msgspec.msgpack.decode(stored, type=kind)
        except (FileNotFoundError, msgspec.DecodeError):
            pass
        built = build()
        write_whole(path, msgspec.msgpack.encode((key, built)))
        return built

    def recording(self, name: str, seed: str) -> Recording:
        # A seed alone does not reproduce the examples, so they outlive any change but to a check.
        assignment = self._assignment
        files = assignment.check_files(assignment.public) + assignment.check_files(assignment.staff)
        key = digest(digest_files(files), seed)
        kind = dict[str, list[tuple[bytes, bool]]]
        drawn = self.kept(f"{name}-examples", kind, key, lambda: self._builder.draw(seed))
        return self._builder.record(drawn)

    def spec(self) -> tuple[PublicSpec, dict[str, Key]]:
        return self._builder.spec(self.recording("practice", PRACTICE_SEED)), self._builder.keys()
