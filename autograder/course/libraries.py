"""Works out, from `requirements`, what students install and may import."""

import ast
import re
from collections.abc import Iterable, Iterator
from importlib import metadata

from autograder.course.assignment import Assignment
from autograder.errors import AuthorError
from autograder.loading.names import modules_named
from autograder.spec.compiled import Libraries

# What the handout's checker itself needs. Each is imported by the name that it is installed by.
CHECKER = (
    "click",
    "hypothesis",
    "IPython",
    "msgspec",
    "numpy",
    "psutil",
    "pytest",
    "rich",
    "watchfiles",
)
# What students may import where the assignment lists no `requirements`.
_USUAL = ("matplotlib", "pandas", "scipy", "tqdm")


def name_of(requirement: str) -> str:
    """The distribution that a line of requirements.txt names."""
    return re.split(r"[^\w.-]", requirement.strip())[0].lower().replace("_", "-")


def engine_requirements() -> dict[str, str]:
    """Our own, with their version ranges, by name."""
    lines = metadata.requires("autograder") or []
    return {name_of(line): line for line in lines if "extra ==" not in line}


def libraries(assignment: Assignment) -> Libraries:
    """Raises `AuthorError` if one of them is not installed here."""
    manifest, ours = assignment.manifest, engine_requirements()
    lines = {name_of(name): ours[name_of(name)] for name in CHECKER}
    needed = [*["matplotlib"] * bool(manifest.plots()), *(manifest.requirements or ())]
    unused = []
    if manifest.requirements is None:
        needed += sorted(handout_imports(assignment).intersection(_USUAL))
        unused = [name for name in _USUAL if name not in needed]
    for line in (*needed, *unused):
        name = name_of(line)
        lines[name] = ours.get(name, line) if line == name else line
    samples = (*assignment.right, *assignment.mistakes)
    used = sorted(set(imported([assignment.reference_text, *(s.forms[-1] for s in samples)])))
    modules: dict[str, tuple[str, ...]] = dict.fromkeys(CHECKER, ())
    for name in lines.keys() - set(map(name_of, CHECKER)):
        for root in _top_level(assignment, name):
            modules[root] = (root, *(module for module in used if module.startswith(f"{root}.")))
    always = ("matplotlib.pyplot",) * bool(manifest.plots())
    required = tuple(lines[name] for name in sorted(lines) if name not in unused)
    optional = tuple(lines[name] for name in unused)
    return Libraries(required, dict(sorted(modules.items())), always, optional)


def handout_imports(assignment: Assignment) -> set[str]:
    """The top-level modules that the lesson and the public checks import."""
    files = assignment.check_files(assignment.public)
    texts = [assignment.reference_text, *(path.read_text("utf-8-sig") for path in files)]
    return {name.partition(".")[0] for name in imported(texts)}


def imported(texts: Iterable[str]) -> Iterator[str]:
    """The dotted names that these texts import. Some may be functions, and not modules."""
    for text in texts:
        # Parsing every sample would slow down each first run.
        if "import " in text:
            for node in ast.walk(ast.parse(text)):
                yield from modules_named(node)


def _top_level(assignment: Assignment, name: str) -> set[str]:
    try:
        found = metadata.distribution(name)
    except (metadata.PackageNotFoundError, ValueError):
        cause = f"it requires {name}, which is not installed here. Give the name that pip knows"
        raise AuthorError(assignment.public / "assignment.toml", cause) from None
    listed = re.findall(
        r"^(\w+)(?:/|\.py,|\.[\w-]+\.(?:so|pyd),)", found.read_text("RECORD") or "", re.M
    )
    roots = {*listed, *(found.read_text("top_level.txt") or "").split()}
    return {root for root in roots if not root.startswith("_")} or {name.replace("-", "_")}
