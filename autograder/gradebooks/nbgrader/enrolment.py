"""Who is graded in an nbgrader course."""

from typing import Any

from autograder.errors import UserError
from autograder.gradebooks.nbgrader.folders import CourseFolders


def to_grade(
    converter: Any, folders: CourseFolders, enrolled: set[str]
) -> tuple[list[str], list[str]]:
    """The students to grade, and a line for each who is left out. `converter` is nbgrader's."""
    name, found = folders.assignment, folders.students()
    if not found:
        raise UserError(f"Nobody's {name} has been collected. Run: nbgrader collect {name}")
    causes = {}
    if not converter.create_student:
        causes = dict.fromkeys(set(found) - enrolled, "not in the gradebook")
    causes |= dict.fromkeys(converter.coursedir.student_id_exclude.split(","), "excluded")
    causes |= {each: "not a usable student id" for each in found if not each.isprintable()}
    skipped = [f"{student}: {causes[student]}" for student in found if student in causes]
    return [student for student in found if student not in causes], skipped
