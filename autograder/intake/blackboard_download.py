"""Reads the names in a Blackboard download, and keeps each student's latest attempt."""

import os
import re
from collections import defaultdict
from collections.abc import Collection, Mapping, Sequence

from autograder.intake import names
from autograder.intake.submissions import Download, Entry, Submission, match_names
from autograder.intake.uploads import fetch
from autograder.results.identity import Identity

# `owner` is the assignment's title and the username. Either may hold underscores.
_NAME = re.compile(
    r"(?P<owner>.+?_.+?)_attempt_(?P<time>[0-9]{4}(?:-[0-9]{2}){5})(?:\.txt|_(?P<file>.+))"
)
# The first line of the receipt that comes with each attempt: "Name: Sam Lee (slee)".
_RECEIPT = re.compile(r"[^:\n]*: *(?P<name>[^\n]*?) *\((?P<username>[^()\n]+)\)\s*?(?:\n|$)")
_RECEIPT_BYTES = 500


def read(entries: Sequence[Entry]) -> Download | None:
    fitting, others = match_names(_NAME, entries)
    if not fitting:
        return None
    latest: dict[str, str] = {}
    for _, found in fitting:
        latest[found["owner"]] = max(found["time"], latest.get(found["owner"], ""))
    files: defaultdict[str, list[tuple[Entry, str]]] = defaultdict(list)
    receipts, skipped = {}, []
    for entry, found in fitting:
        if found["time"] != latest[found["owner"]]:
            skipped += [f"{entry.name}: replaced by a later attempt"] if found["file"] else []
        elif found["file"]:
            files[found["owner"]].append((entry, found["file"]))
        else:
            receipts[found["owner"]] = entry
    submissions = []
    for owner, identity in _identities(latest, receipts).items():
        # An attempt with no file has only what the student typed, which is in the receipt.
        work = files[owner] or [(receipts[owner], "submission.txt")]
        items = tuple(item for entry, file in work for item in entry.file_as(file))
        submissions.append(Submission(names.student_id(identity.id), identity, items))
    return Download("blackboard", submissions, others, skipped)


def _identities(owners: Collection[str], receipts: Mapping[str, Entry]) -> dict[str, Identity]:
    stated = {owner: who for owner, entry in receipts.items() if (who := _stated(owner, entry))}
    # Without a receipt, the username follows the title: as others have it, or what all share.
    titles = [owner.removesuffix(who.id) for owner, who in stated.items()]
    shared = os.path.commonprefix(titles or list(owners))  # noqa: RUF071 (these are not paths)
    title = shared[: shared.rfind("_") + 1]
    return {
        owner: stated.get(owner) or Identity("blackboard", owner.removeprefix(title))
        for owner in owners
    }


def _stated(owner: str, receipt: Entry) -> Identity | None:
    files = fetch(Submission("", None, receipt.file_as("receipt.txt"))).files
    text = b"".join(file.data[:_RECEIPT_BYTES] for file in files).decode(errors="replace")
    found = _RECEIPT.match(text)
    if not found or not owner.endswith(f"_{found['username']}"):
        return None
    return Identity("blackboard", found["username"], names.printable(found["name"]))
