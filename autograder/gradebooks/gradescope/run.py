"""Grades one submission inside Gradescope's container."""

import json
import stat
import sys
import traceback
from collections.abc import Sequence
from pathlib import Path

from autograder.course import packing
from autograder.course.prepare import Prepared, policy
from autograder.errors import UserError
from autograder.evaluation.judge import Judge
from autograder.gradebooks.gradescope import results as view
from autograder.grading.student import judged
from autograder.intake.submissions import Item, Submission
from autograder.intake.uploads import fetch
from autograder.language import speaking
from autograder.reports import quiz_ids
from autograder.results.model import PartResult
from autograder.results.wording import in_language
from autograder.sandbox import canary
from autograder.sandbox.launch import Sandbox
from autograder.storage import private_folder, write_whole

PACKED = "assignment.msgpack"
_STUDENT = "student"


def run(root: Path) -> int:
    """What it prints reaches the staff alone."""
    results = private_folder(root / "results")
    packed = (root / "source" / PACKED).read_bytes()
    with packing.opened(packed) as prepared, speaking(prepared.spec.catalogue):
        try:
            with _confined(prepared, _make_private(root)) as sandbox:
                print(f"Isolation: {sandbox.policy.isolation}")
                report, code = _grade(prepared, sandbox, root / "submission"), 0
        except Exception as error:
            cause = str(error) if isinstance(error, UserError) else traceback.format_exc()
            print(f"NOT GRADED. {cause}")
            report, code = view.grader_error(), 1
    write_whole(results / "results.json", json.dumps(report, indent=1).encode())
    return code


def rehearse(root: Path) -> None:
    """Fails the image's build if a library is missing, and fills the caches that it keeps."""
    with packing.opened((root / "source" / PACKED).read_bytes()) as prepared:
        print(f"Loaded {len(prepared.checks)} checks of {prepared.spec.name}.")
        with Sandbox(policy(prepared.assignment, "none")) as sandbox:
            modules = prepared.spec.libraries.modules.values()
            child = sandbox.start([module for listed in modules for module in listed])
            child.end()
            child.channel.close()


def _make_private(root: Path) -> list[Path]:
    """All but Python itself. The submission's metadata holds earlier results, hidden ones too."""
    paths = [path for path in root.iterdir() if path.name != "runtime"]
    # Where building the image may leave the bundle.
    paths += root.parent.glob("tmp/autograder.zip")
    paths = [path for path in paths if not path.is_symlink()]
    for path in paths:
        if (mode := stat.S_IMODE(path.stat().st_mode)) & 0o077:
            path.chmod(mode & 0o700)
    return paths


def _confined(prepared: Prepared, private: Sequence[Path]) -> Sandbox:
    try:
        return canary.verified(policy(prepared.assignment, "landlock", *private))
    except canary.Unconfined as error:
        said = "Student code cannot be confined, so it was not run."
        raise UserError(f"{said}\n{error.args[0]}") from None


def _grade(prepared: Prepared, sandbox: Sandbox, folder: Path) -> view.Json:
    spec, checks, secrets = prepared.spec, prepared.checks, prepared.secrets
    upload = fetch(Submission(_STUDENT, None, (Item("", str(folder)),)))
    judge = Judge(spec, checks, sandbox, secrets)
    result, work = judged(judge, _STUDENT, upload)
    if result.status == "grader_error":
        raise UserError(result.message)
    if result.status == "unreadable":
        print(f"NOT GRADED. {result.message!a}")
        return view.unreadable(in_language(result))
    doubts = quiz_ids.about(result.quiz, _submitters(folder.parent)) if result.quiz else []
    for doubt in doubts:
        print(f"QUIZ ID. {doubt!a}")

    def again(other: Judge, names: list[str]) -> dict[str, PartResult]:
        return in_language(other.result(_STUDENT, work.sources, only=names)).parts if names else {}

    guessable = [name for name, part in judge.parts.items() if part.guessable]
    # A judge that has no secrets cannot give them away.
    at_home = dict.fromkeys(guessable) | again(Judge(spec, checks, sandbox), guessable)
    failed = [n for n, part in result.parts.items() if part.status == "failed" and part.checks]
    revealed = again(Judge(spec, checks, sandbox, secrets, reveal=True), failed)
    report = view.graded(in_language(result), at_home, revealed, spec.questions, secrets.keys)
    if result.quiz:
        report["extra_data"] |= {"quiz_id": result.quiz.student_id, "quiz_doubts": doubts}
    return report


def _submitters(root: Path) -> list[str]:
    """The names and ids under which the work was handed in. A local trial has none."""
    path = root / "submission_metadata.json"
    users = json.loads(path.read_bytes()).get("users", []) if path.exists() else []
    return [str(user.get(field) or "") for user in users for field in ("sid", "email", "name")]


if __name__ == "__main__":
    _root = Path(sys.argv[-1]).resolve()
    if "--rehearse" in sys.argv:
        rehearse(_root)
    else:
        sys.exit(run(_root))
