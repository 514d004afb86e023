"""Writes the handout. Only what is named here can get into it."""

from pathlib import Path

import msgspec

from autograder.course import bundling, extraction, lesson, translations
from autograder.course.prepare import Prepared
from autograder.errors import UserError
from autograder.handout.home import SPEC
from autograder.language import _, speaking
from autograder.spec.compiled import PublicSpec, RecordedCheck
from autograder.storage import digest

_CONTENTS = "checks/released.txt"
_CHECKER = tuple(
    f"autograder.{name}"
    for name in ("handout.home", "handout.notebook", "handout.fonts", "pytest_plugin")
)

_MAIN = """import sys

if sys.version_info < (3, 11):
    sys.exit({too_old!a})
try:
    from autograder.language import speaking

    # For what is said before the spec is read, or because it cannot be.
    with speaking({catalogue!a}):
        from autograder.handout.home import main

        main()
except ModuleNotFoundError as error:
    sys.exit({missing!a}.format(module=error.name))
"""
_CONFTEST = """import sys
from pathlib import Path

sys.path.insert(0, str(Path(__file__).parent / "check.pyz"))
pytest_plugins = ["autograder.pytest_plugin"]
"""
_PYTEST_INI = "[pytest]\ntestpaths = checks\naddopts = -q -rN -p no:cacheprovider\n"


def support_files(prepared: Prepared) -> dict[str, bytes]:
    """All that the checks need beside the student's own work, by path."""
    assignment = prepared.assignment
    public = assignment.check_files(assignment.public)
    return {
        "check.pyz": _checker(prepared.spec),
        "conftest.py": _CONFTEST.encode(),
        "pytest.ini": _PYTEST_INI.encode(),
        "requirements.txt": _requirements(prepared.spec).encode(),
        SPEC: msgspec.msgpack.encode(_public_spec(prepared)),
        **{f"checks/{path.name}": path.read_bytes() for path in public},
        **{f"data/{name}": content for name, content in assignment.data.items()},
    }


def handout_files(prepared: Prepared) -> dict[str, bytes]:
    with speaking(prepared.spec.catalogue):
        texts = lesson.stubs(prepared.assignment) | {"README.md": _instructions(prepared.spec)}
    return support_files(prepared) | {name: text.encode() for name, text in texts.items()}


def write(files: dict[str, bytes], folder: Path) -> None:
    for name, content in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(content)


def release(prepared: Prepared, folder: Path) -> None:
    """Into a new or empty folder, or over an untouched handout: work is never replaced."""
    if folder.exists() and not folder.is_dir():
        raise UserError(f"{folder} is a file. Name a folder for --out.")
    files = handout_files(prepared)
    files[_CONTENTS] = "".join(_entry(*file) + "\n" for file in files.items()).encode()
    contents = folder / _CONTENTS
    released = contents.read_text("utf-8", "replace").splitlines() if contents.exists() else []
    earlier = []
    for path in folder.rglob("*"):
        if path.is_file() and path != contents and path.name != ".DS_Store":
            name, content = path.relative_to(folder).as_posix(), path.read_bytes()
            if files.get(name) != content and _entry(name, content) not in released:
                raise UserError(f"{folder} already holds {name}. Name a new or empty folder.")
            earlier.append(path)
    # A check that has since been hidden must not stay behind.
    for path in earlier:
        path.unlink()
    write(files, folder)


def _requirements(spec: PublicSpec) -> str:
    """It is ASCII in every language, since pip may read it in the system's own encoding."""
    lines = list(spec.libraries.requirements)
    lines += [f"# optional: {line}" for line in spec.libraries.optional]
    return "".join(f"{line}\n" for line in lines)


def _entry(name: str, content: bytes) -> str:
    return f"{digest(content)} {name}"


def _checker(spec: PublicSpec) -> bytes:
    """check.pyz, which holds the part of the engine that runs at home."""
    with speaking(spec.catalogue):
        main = _MAIN.format(
            too_old=_("The checker needs Python 3.11 or newer."),
            missing=_("No module named {module!r}. Run: python -m pip install -r requirements.txt"),
            catalogue=_only(spec, translations.engine_sources()),
        )
    engine = bundling.engine_files(*_CHECKER)
    return bundling.zipped(engine | bundling.bytecode(engine) | {"__main__.py": main.encode()})


def _public_spec(prepared: Prepared) -> PublicSpec:
    spec, assignment = prepared.spec, prepared.assignment
    public = [check for check in prepared.checks if not check.hidden]
    # A translation is as secret as its source, so each is kept only if the source is public.
    shown = translations.engine_sources() | {check.title for check in public}
    shown |= {text for hint in spec.hints.values() for text in (hint.title, hint.text)}
    shown |= {question.explanation for question in spec.questions.values()}
    asked = (variant for q in spec.questions.values() for variant in q.variants.values())
    shown |= {text for variant in asked for text in (variant.text, *variant.choices)}
    for path in assignment.check_files(assignment.public):
        shown |= {text for _kind, text in extraction.check_texts(path)}
    return msgspec.structs.replace(
        spec,
        # Neither the recorded answers nor the probes may give a variable's value away.
        practice={
            check.name: RecordedCheck((), secret=True) if recorded.secret else recorded
            for check in public
            for recorded in [spec.practice[check.name]]
        },
        probes={name: p for name, p in spec.probes.items() if name not in spec.manifest.variables},
        catalogue=_only(spec, shown),
    )


def _only(spec: PublicSpec, sources: set[str]) -> dict[str, str]:
    return {source: text for source, text in spec.catalogue.items() if source in sources}


def _instructions(spec: PublicSpec) -> str:
    return _(
        """# {title}

Work in `{name}.ipynb`, which explains each idea and plots your results, or in `{name}.py`.
Hand in the one that you worked on.

## On your own machine

You need Python 3.11 or newer. In this folder:

    python -m pip install -r requirements.txt
    python check.pyz

The checker shows how far you are, and the first thing to fix. With `--watch` it checks again
whenever you save. `pytest` runs the same checks, and you can read them in `checks/`.
For the notebook:

    python -m pip install jupyterlab
    python -m jupyterlab {name}.ipynb

## On JupyterHub

Upload this whole folder, open the notebook inside it, and run this once in a new cell:

    %pip install -r requirements.txt

## On Colab

Open the notebook in Colab, and upload this folder as `handout.zip` in the Files panel.
Run this in a new first cell:

    import glob, os, shutil
    shutil.unpack_archive("handout.zip", "handout")
    os.chdir(os.path.dirname(glob.glob("handout/**/check.pyz", recursive=True)[0]))
    %pip install -r requirements.txt

## Before you hand in

A check in the notebook sees the cells that you have run; grading sees the file that you have
saved. So save, and run `python check.pyz` once more. Grading uses other numbers, but asks for
nothing more. Graded quiz answers are marked only then.
"""
    ).format(title=_(spec.manifest.title), name=spec.name)
