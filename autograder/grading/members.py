"""Works out who belongs in a results folder: this run's students, and those of earlier runs."""

import unicodedata
from collections.abc import Sequence
from dataclasses import dataclass, field

from msgspec.structs import replace

from autograder.grading.student import KeptWork
from autograder.intake.submissions import Submission
from autograder.results.identity import Identity
from autograder.results.model import Result
from autograder.results.store import Store


@dataclass
class Members:
    """The class after a run. Every dictionary is by student."""

    # What each student is graded from.
    sources: dict[str, Submission | KeptWork] = field(default_factory=dict)
    # Results whose work the folder does not hold, so that they cannot be graded again.
    fixed: dict[str, Result] = field(default_factory=dict)
    # From a former name to the present one.
    renamed: dict[str, str] = field(default_factory=dict)
    # Whose files are to be removed.
    dropped: list[str] = field(default_factory=list)


def gather(store: Store, submissions: Sequence[Submission], prune: bool) -> Members:
    """Adds the folder's earlier students to `submissions`, unless they are to be pruned."""
    members = Members({each.student: each for each in submissions})
    present = {
        key: each.student for each in submissions for key in _keys(each.student, each.identity)
    }
    earlier = store.run().students if store.exists() else ()
    for name in [name for name in earlier if name not in members.sources]:
        kept = store.kept_work(name, KeptWork) or store.result_if_whole(name)
        keys = _keys(name, kept.identity if kept else None)
        if now := next((present[key] for key in keys if key in present), None):
            members.renamed[name] = now
        if now or prune or not kept:
            members.dropped.append(name)
        elif isinstance(kept, KeptWork):
            members.sources[name] = kept
        else:
            members.fixed[name] = kept
    return members


def _keys(student: str, identity: Identity | None) -> list[str | Identity]:
    """What proves that two names are one student's: an LMS's id, or a name but for its case."""
    name = unicodedata.normalize("NFKC", student).casefold()
    return [replace(identity, name="", late=False), name] if identity else [name]
