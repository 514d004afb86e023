"""`autograder grade --nbgrader`: autograde and generate_feedback in one, on all cores."""

import sys
from collections.abc import Iterator, Sequence
from contextlib import closing, contextmanager
from itertools import islice
from pathlib import Path
from typing import TYPE_CHECKING, Any

from filelock import FileLock, Timeout
from msgspec.structs import replace
from traitlets import TraitError

from autograder.course import course as courses
from autograder.errors import UserError
from autograder.gradebooks.nbgrader import configuration, marking, settings
from autograder.gradebooks.nbgrader.folders import write_all
from autograder.gradebooks.nbgrader.marking import Marked
from autograder.grading import workers
from autograder.grading.batch import Summary, slim, with_progress
from autograder.sandbox import canary

if TYPE_CHECKING:
    from autograder.gradebooks.nbgrader.desk import Desk

# Students in one transaction: few enough that formgrader never waits long for the gradebook.
_AT_ONCE = 25


def grade_course(
    folder: Path,
    name: str,
    reveal: bool = False,
    trusted: bool = False,
    jobs: int | None = None,
    language: str | None = None,
    course: Path | None = None,
) -> Summary:
    """`language` and `course` default to the release's. The plug-in follows these choices."""
    if not folder.is_dir():
        raise UserError(f"{folder} is not a folder. Name the nbgrader course's.")
    found = courses.find(course) if course else None
    with configuration.opened(folder.resolve()) as app:
        # Only now, since `opened` imports nbgrader the quick way.
        from nbgrader.converters import Autograde, GenerateFeedback
        from sqlalchemy.exc import OperationalError

        from autograder.gradebooks.nbgrader.desk import Desk

        root = Path(app.coursedir.root)
        if not (stored := settings.load(root).get(name)):
            raise UserError(
                f"{root} has no assignment {name!r} of ours. "
                f"Run: autograder release {name} --nbgrader {folder}"
            )
        chosen = replace(
            stored,
            course=settings.pointer(root, found.root) if found else stored.course,
            language=language or stored.language,
            reveal=reveal,
            trust_submissions=trusted,
        )
        try:
            autograde = Autograde(coursedir=app.coursedir, parent=app)
            feedback = GenerateFeedback(coursedir=app.coursedir, parent=app)
            with _locked(root), closing(Desk(autograde, name, chosen)) as desk:
                settings.save(root, name, chosen)
                return _grade(desk, autograde, feedback, jobs)
        except TraitError as error:
            raise UserError(f"nbgrader refuses this course's configuration: {error}") from None
        except OperationalError as error:
            raise UserError(
                f"The gradebook cannot be used: {error.orig}. If it is from an older nbgrader, "
                "back it up and run: nbgrader db upgrade"
            ) from None


@contextmanager
def _locked(root: Path) -> Iterator[None]:
    # Staff may share the course through a group.
    lock = FileLock(root / ".autograder.lock", mode=0o664)
    try:
        lock.acquire(timeout=0.5)
    except Timeout:
        print(f"Waiting for another run in {root}.", file=sys.stderr)
        lock.acquire()
    try:
        yield
    finally:
        lock.release()


def _grade(desk: "Desk", autograde: Any, feedback: Any, jobs: int | None) -> Summary:
    name = desk.folders.assignment
    if others := desk.book.other_notebooks:
        raise UserError(
            f"{name} also has the notebook {others[0]}, which only `nbgrader autograde` can run."
        )
    students, skipped = _students(desk, autograde)
    results, reused = [], 0
    with canary.verified(desk.setup.policy) as sandbox:
        todo = [desk.job(student) for student in students]
        with closing(workers.judge_all(desk.setup, sandbox, marking.mark, todo, jobs)) as marked:
            stream = with_progress(marked, len(todo))
            while batch := list(islice(stream, _AT_ONCE)):
                # The gradebook goes first: nbgrader takes the files as a sign that it is done.
                desk.enter(batch)
                _write(desk, batch, (autograde, feedback))
                results += [slim(each.record.result) for each in batch]
                reused += sum(each.reused for each in batch)
    results.sort(key=lambda result: result.student)
    return Summary(results, reused, skipped, desk.folders.root)


def _students(desk: "Desk", autograde: Any) -> tuple[list[str], list[str]]:
    """Those to grade, and why the others are left out."""
    found = desk.folders.students()
    if not found:
        name = desk.folders.assignment
        raise UserError(f"Nobody's {name} has been collected. Run: nbgrader collect {name}")
    causes = {}
    if not autograde.create_student:
        causes = dict.fromkeys(set(found) - desk.book.enrolled(), "not in the gradebook")
    causes |= dict.fromkeys(autograde.coursedir.student_id_exclude.split(","), "excluded")
    causes |= {each: "not a usable student id" for each in found if not each.isprintable()}
    skipped = [f"{student}: {causes[student]}" for student in found if student in causes]
    return [student for student in found if student not in causes], skipped


def _write(desk: "Desk", batch: Sequence[Marked], converters: Sequence[Any]) -> None:
    folders = desk.folders
    by_student = {each.record.result.student: each for each in batch}
    for student, page in desk.pages({name: each.record for name, each in by_student.items()}):
        receipts, notebook = desk.receipts(student), by_student[student].notebook
        write_all(folders.of("autograded", student), {folders.notebook: notebook} | receipts)
        # At no moment may a page lie without its receipts, or with another submission's.
        folders.clear_pages(student)
        pages = dict.fromkeys(folders.pages(student), page.encode(errors="replace"))
        write_all(folders.of("feedback", student), receipts | pages)
        for converter in converters:
            converter.set_permissions(folders.assignment, student)
