"""The ways in which a class's files can be named and arranged."""

TITLES = {
    "plain": "a class folder, with a file or subfolder for each student",
    "single": "the work of one student",
    "canvas": "a Canvas download",
    "canvas-groups": "a Canvas download in which groups' names end in a number",
    "moodle": "a Moodle download",
    "blackboard": "a Blackboard download",
    "brightspace": "a Brightspace download",
}
LAYOUTS = tuple(TITLES)
