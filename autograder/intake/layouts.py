"""The ways in which a class's files can be named and arranged."""

TITLES = {
    "plain": "a class folder, with a file or subfolder for each student",
    "canvas": "a Canvas download",
    "moodle": "a Moodle download",
    "blackboard": "a Blackboard download",
    "brightspace": "a Brightspace download",
}
LAYOUTS = tuple(TITLES)
