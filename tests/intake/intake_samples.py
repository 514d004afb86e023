"""Generated submissions for the intake tests."""

import io
import json
import zipfile

from autograder.intake.reading import read
from autograder.intake.roster import submission_at
from autograder.intake.uploads import fetch

CODE = b"def answer():\n    return 42\n"


def notebook(*cells, **top):
    cells = cells or [code_cell(CODE.decode())]
    return json.dumps({"cells": list(cells), "nbformat": 4, **top}, indent=1).encode()


def code_cell(text, **more):
    return {"cell_type": "code", "source": text.splitlines(keepends=True), **more}


def zipped(files, method=zipfile.ZIP_DEFLATED):
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w", method) as archive:
        for name, data in files.items():
            archive.writestr(name, data)
    return buffer.getvalue()


def lay_out(folder, files):
    folder.mkdir(exist_ok=True)
    for name, data in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(data)
    return folder


def work_at(path):
    return read(fetch(submission_at(path)))


def paths(work):
    return [source.path for source in work.sources]
