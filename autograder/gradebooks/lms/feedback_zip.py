"""Makes the zip from which an LMS hands each student their feedback."""

import io
import os
import re
from collections.abc import Callable, Mapping, Sequence
from pathlib import Path
from zipfile import ZIP_DEFLATED, ZipFile

from autograder.errors import UserError
from autograder.gradebooks.lms import page_text
from autograder.gradebooks.lms.matching import Gradebook
from autograder.gradebooks.lms.summary import Upload, counted, why_no_score
from autograder.results.identity import Identity
from autograder.results.model import Result

NOT_INCLUDED = "Not in the zip, so send their page yourself"
NO_SCORE = "In the zip, with no score yet"
_PAGE = "feedback.html"


def _zipped(page: bytes) -> bytes:
    buffer = io.BytesIO()
    with ZipFile(buffer, "w", ZIP_DEFLATED) as archive:
        archive.writestr(_PAGE, page)
    return buffer.getvalue()


# Canvas gives the file the name of the student's upload, so it must be of that type. Best first.
_CANVAS_TYPES: dict[str, Callable[[bytes], bytes]] = {
    ".ipynb": page_text.as_notebook,
    ".py": page_text.as_script,
    ".zip": _zipped,
    ".html": bytes,
    ".txt": page_text.as_text,
    ".m": page_text.as_text,
    "": page_text.as_text,
}

# A student's names in the zip, or why they have none.
_Names = list[str] | str


def build(results: Sequence[Result], pages: Path, book: Gradebook | None) -> Upload:
    identities = [result.identity for result in results if result.identity]
    lms = _lms(identities)
    if lms == "moodle":
        named = _moodle_by_worksheet(book)
    elif lms == "canvas" and all(who.attachments is None for who in identities):
        raise UserError("These results do not list Canvas's attachments. Run `grade` again.")
    else:
        named = {result.student: _names(result.identity) for result in results}
    lists: dict[str, list[str]] = {NO_SCORE: [], NOT_INCLUDED: []}
    buffer = io.BytesIO()
    with ZipFile(buffer, "w", ZIP_DEFLATED) as archive:
        for result in results:
            if isinstance(names := named[result.student], str):
                lists[NOT_INCLUDED].append(f"{result.student}: {names}")
                continue
            page = _page(pages / f"{result.student}.html")
            for name in names:
                archive.writestr(name, _CANVAS_TYPES[_extension(name)](page))
            if result.score is None:
                lists[NO_SCORE].append(f"{result.student}: {why_no_score(result)}")
        count = len(archive.filelist)
    if not count:
        raise UserError(f"No feedback can be returned. {lists[NOT_INCLUDED][0]}.")
    description = f"{counted(count, 'feedback file')} for {lms.title()}"
    return Upload(buffer.getvalue(), description, lists)


def _lms(identities: Sequence[Identity]) -> str:
    systems = sorted({who.lms for who in identities})
    if len(systems) > 1:
        raise UserError(f"The results come from {' and '.join(map(str.title, systems))}.")
    if systems in ([], ["blackboard"]):
        cause = "Blackboard takes no zip of feedback" if systems else "This is not an LMS download"
        raise UserError(
            f"{cause}, so --feedback cannot be used. Each student's page is in the results' "
            "feedback folder."
        )
    return systems[0]


def _names(who: Identity | None) -> _Names:
    if who is None:
        return "not from the download"
    if who.lms == "brightspace":
        return [who.prefix + _PAGE]
    return _canvas_names(who)


def _canvas_names(who: Identity) -> _Names:
    if who.attachments is None:
        return "run `grade` on their work again"
    by_type = {_extension(upload): upload.partition("_")[0] for upload in who.attachments}
    extension = next((each for each in _CANVAS_TYPES if each in by_type), None)
    if extension is None:
        return "they uploaded no file of a type that can hold feedback"
    # Canvas takes the first two numbers between underscores for the user and the attachment.
    name = re.sub(r"^(?=[0-9]*$|anon$)", "student", who.name.replace("_", ""))
    owner = who.id if who.id.startswith("anon_") else f"{name}_{who.id}"
    return [f"{owner}_{by_type[extension]}_feedback{extension}"]


def _moodle_by_worksheet(book: Gradebook | None) -> Mapping[str, _Names]:
    if book is None or book.sheet.lms != "moodle":
        raise UserError(
            "Add --gradebook with Moodle's grading worksheet. A group's folder looks like a "
            "student's, so without it feedback could reach the wrong person."
        )
    return {
        result.student: match.problem
        or [_moodle_name(seat.name, seat.id) for seat in match.seats]
        or "no row in the worksheet"
        for result, match in book.matches
    }


def _moodle_name(name: str, participant: str) -> str:
    # Moodle takes the number after the first underscore.
    safe = " ".join(re.findall(r"[^\W_]+", name)) or "Participant"
    return f"{safe}_{participant}_assignsubmission_file_/{_PAGE}"


def _extension(name: str) -> str:
    return os.path.splitext(name)[1].lower()


def _page(path: Path) -> bytes:
    try:
        return path.read_bytes()
    except OSError as error:
        raise UserError(f"Cannot read {path}: {error.strerror}. Run `grade` again.") from error
