"""Builds an assignment's spec and secrets, and keeps them until one of its files changes."""

import functools
from collections.abc import Callable, Collection
from contextlib import ExitStack, closing, suppress
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, TypeVar

import msgspec
import numpy as np
from msgspec.structs import replace

import autograder
from autograder.checks.declare import Check, collect
from autograder.course import translations
from autograder.course.assignment import Assignment
from autograder.course.course import copies, secret_seed
from autograder.evaluation.judge import Judge
from autograder.results.store import DrawnInputs
from autograder.sandbox import canary
from autograder.sandbox.launch import Isolation, Policy, Sandbox
from autograder.spec.compiled import PublicSpec, Recording, Secrets
from autograder.storage import digest, digest_files, private_folder, write_whole

if TYPE_CHECKING:
    from autograder.course.build import Builder

T = TypeVar("T")

PRACTICE_SEED = "practice"
# By check: each example's encoded arguments, and whether it is the same under every seed.
_Examples = dict[str, list[tuple[bytes, bool]]]


@dataclass(frozen=True)
class Prepared:
    """A compiled assignment: all that a judge needs, but for a sandbox."""

    assignment: Assignment
    spec: PublicSpec
    secrets: Secrets
    # What `secrets.grading` was recorded from. It does not travel to a worker.
    inputs: DrawnInputs | None = None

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
    """Changes whenever this package or numpy does."""
    package = Path(autograder.__path__[0])
    files = [
        path
        for path in package.rglob("*.*")
        if path.suffix in (".py", ".html", ".css", ".js", ".po")
        and not path.is_relative_to(package / "bundled")
    ]
    return digest(np.__version__, digest_files(files))


def policy(assignment: Assignment, isolation: Isolation, *private: Path) -> Policy:
    """How this assignment's children are confined. They cannot read the `private` paths either."""
    secrets = (assignment.staff.parent, assignment.state, *private, *copies(assignment.root))
    return Policy(isolation, assignment.data, secrets)


def prepare(
    assignment: Assignment,
    language: str = "en",
    grading: bool = True,
    inputs: DrawnInputs | None = None,
) -> Prepared:
    """Compiles it, or reads what is kept. Without `grading`, no secret inputs are drawn.

    Earlier `inputs` are used in place of the course's own, unless a check has been edited since.
    """
    from filelock import FileLock

    catalogue = translations.catalogue(assignment, language)
    state = private_folder(assignment.state)
    with FileLock(state / "lock", mode=0o600):
        seed = secret_seed(state) if grading else ""
    with FileLock(state / f"{assignment.name}.lock", mode=0o600), ExitStack() as cleanup:
        cache = _Cache(assignment, cleanup)
        spec, secrets = cache.kept("spec", tuple[PublicSpec, Secrets], cache.everything, cache.spec)
        if grading:
            inputs = cache.inputs("grading", seed, inputs)
            key, build = (
                digest(cache.everything, inputs.examples),
                functools.partial(cache.recording, inputs),
            )
            secrets = replace(secrets, grading=cache.kept("grading", Recording, key, build))
    spec = replace(spec, language=language, catalogue=catalogue)
    return Prepared(assignment, spec, secrets, inputs)


def practice_judge(assignment: Assignment, language: str = "en", reveal: bool = False) -> Judge:
    """For one's own work: every check and the quiz key, on the practice inputs."""
    prepared = prepare(assignment, language, grading=False)
    checks = prepared.checks
    sandbox = canary.best_available(policy(assignment, "landlock"))
    return Judge(prepared.spec, checks, sandbox, prepared.secrets, reveal)


class _Cache:
    """The files in an assignment's state folder. Each holds the key of what it was made from."""

    def __init__(self, assignment: Assignment, cleanup: ExitStack) -> None:
        self._assignment, self._cleanup = assignment, cleanup
        self.everything = digest(engine_digest(), digest_files(assignment.files()))

    @functools.cached_property
    def _builder(self) -> "Builder":
        assignment = self._assignment
        # It starts in the background, while Hypothesis is imported.
        sandbox = self._cleanup.enter_context(Sandbox(policy(assignment, "landlock")))
        from autograder.course.build import Builder

        checks = collect(assignment.public, assignment.staff)
        sandbox = self._cleanup.enter_context(canary.or_unconfined(sandbox))
        return self._cleanup.enter_context(closing(Builder(assignment, checks, sandbox)))

    def _path(self, name: str) -> Path:
        return private_folder(self._assignment.state / self._assignment.name) / f"{name}.msgpack"

    def _stored(self, name: str, kind: type[T], keys: Collection[str]) -> T | None:
        with suppress(FileNotFoundError, msgspec.DecodeError):
            content = self._path(name).read_bytes()
            key, stored = msgspec.msgpack.decode(content, type=tuple[str, msgspec.Raw])
            if key in keys:
                return msgspec.msgpack.decode(stored, type=kind)
        return None

    def kept(self, name: str, kind: type[T], key: str, build: Callable[[], T]) -> T:
        """What is stored under this key, or else what `build` gives."""
        if (stored := self._stored(name, kind, [key])) is not None:
            return stored
        built = build()
        write_whole(self._path(name), msgspec.msgpack.encode((key, built)))
        return built

    def inputs(self, name: str, seed: str, given: DrawnInputs | None = None) -> DrawnInputs:
        """A seed alone does not reproduce the examples, so they are kept until a check changes."""
        assignment, file = self._assignment, f"{name}-examples"
        files = assignment.check_files(assignment.public) + assignment.check_files(assignment.staff)
        version, earlier = digest_files(files), assignment.earlier_checks
        if given and given.checks == version:
            return given

        def draw(kept: _Examples | None) -> msgspec.Raw:
            return msgspec.Raw(msgspec.msgpack.encode(self._builder.draw(seed, kept)))

        if given and given.checks in earlier:
            examples = draw(msgspec.msgpack.decode(given.examples, type=_Examples))
        else:
            keys = [digest(each, seed) for each in earlier]
            examples = self.kept(
                file,
                msgspec.Raw,
                digest(version, seed),
                lambda: draw(self._stored(file, _Examples, keys)),
            )
        return DrawnInputs(version, bytes(examples))

    def recording(self, inputs: DrawnInputs) -> Recording:
        """Records the reference's answers to the inputs."""
        return self._builder.record(msgspec.msgpack.decode(inputs.examples, type=_Examples))

    def spec(self) -> tuple[PublicSpec, Secrets]:
        """All that does not depend on the course's seed."""
        from autograder.course.lesson import written_points

        spec = self._builder.spec(self.recording(self.inputs("practice", PRACTICE_SEED)))
        written = written_points(self._assignment)
        scored = {
            name: most for name, most in written.items() if most and spec.manifest.score_written
        }
        spec = replace(spec, points=spec.points | scored, written=tuple(written))
        return spec, self._builder.secrets()
