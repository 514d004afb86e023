"""Reads the names in a Moodle download."""

import re
from collections import defaultdict
from collections.abc import Sequence

from autograder.intake.submissions import Download, Entry, Item, match_names, named_submission
from autograder.results.identity import Identity

# A group's folder looks like a student's. Only the worksheet tells them apart.
_NAME = re.compile(r"(?P<name>.*?)_(?P<id>[0-9]+)_assignsubmission_[a-z0-9]+(?:_(?P<file>.*))?")


def read(entries: Sequence[Entry]) -> Download | None:
    fitting, others = match_names(_NAME, entries)
    items: defaultdict[Identity, list[Item]] = defaultdict(list)
    for entry, found in fitting:
        identity = Identity("moodle", found["id"], found["name"])
        items[identity] += entry.file_as(found["file"] or entry.name)
    submissions = [named_submission(*pair) for pair in items.items()]
    return Download("moodle", submissions, others) if submissions else None
