"""Why a file cannot be read: kept as data, and put into the student's language last."""

from enum import Enum

from autograder.intake import limits
from autograder.language import N_, phrase


class Flaw(Enum):
    PDF = N_("{file} is a PDF. Hand in the .py or .ipynb file itself.")
    DOCUMENT = N_("{file} is a word processor's document. Hand in the .py or .ipynb file itself.")
    IMAGE = N_("{file} is an image. Hand in the .py or .ipynb file itself.")
    WEB_PAGE = N_("{file} is a web page. Hand in the .py or .ipynb file itself.")
    OCTAVE = N_("{file} is Octave or MATLAB code, and only Python is graded.")
    OTHER_LANGUAGE = N_("{file} is not written in Python, and only Python is graded.")
    OTHER_ARCHIVE = N_("{file} is an archive, but not a zip. Hand in a .zip or the files in it.")
    LINK = N_("{file} is a link or a shortcut. Hand in the file itself.")
    SPECIAL = N_("{file} is not an ordinary file.")
    UNOPENED = N_("{file} could not be opened: it is missing, or reading it is not permitted.")
    EMPTY = N_("{file} is empty.")
    BINARY = N_("{file} holds binary data, not Python code.")
    UTF16 = N_("{file} is saved as UTF-16, which Python cannot read. Save it as UTF-8.")
    BROKEN_NOTEBOOK = N_("{file} is a notebook that is cut off or damaged. Save it again.")
    NO_CODE_CELLS = N_("{file} is a notebook with no code in it.")
    BROKEN_ZIP = N_("{file} could not be unpacked: the zip is cut off or damaged.")
    ENCRYPTED = N_("{file} is encrypted. Zip it again without a password.")
    COMPRESSION = N_("{file} is zipped with an unusual compression method. Use a standard zip.")
    TOO_LARGE = N_("{file} is too large: the limit is {upload_mb} MB for a whole submission.")
    TOO_MUCH_CODE = N_("{file} is too long: the limit is {code_mb} MB of code in all.")
    TOO_MUCH_OUTPUT = N_("{file} holds too much output. Clear its outputs, and save it again.")
    TOO_MANY_CELLS = N_("{file} has too many cells: the limit is {cells} in all.")
    TOO_MANY_FILES = N_(
        "{file} holds too many files: the limit is {files} with code, and {entries} in all."
    )
    ZIP_TOO_DEEP = N_("{file} is nested too deeply: the limit is {zip_depth} zips in one another.")
    FOLDER_TOO_DEEP = N_("{file} is nested too deeply: the limit is {folder_depth} folders.")

    def sentence(self, file: str) -> str:
        """`file` is empty where the flaw is the whole submission's."""
        return phrase(
            self.value,
            file=file or phrase("The submission"),
            upload_mb=limits.UPLOAD_BYTES // limits.MB,
            code_mb=limits.CODE_BYTES // limits.MB,
            cells=limits.CELLS,
            files=limits.FILES,
            entries=limits.ENTRIES,
            zip_depth=limits.ZIP_DEPTH,
            folder_depth=limits.FOLDER_DEPTH,
        )


class Refused(Exception):
    """A file cannot be read, through no fault of the grader's."""

    def __init__(self, flaw: Flaw) -> None:
        super().__init__(flaw)
        self.flaw = flaw
