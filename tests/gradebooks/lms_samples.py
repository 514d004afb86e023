"""Generated gradebooks and results for the LMS tests."""

import csv
import io

from autograder.results.identity import Identity
from autograder.results.model import Result

CANVAS = """\
Student,ID,SIS User ID,SIS Login ID,Section,Quiz (500),HW 2: Linear Regression (501),Final Score (2031)
,,,,,,Manual Posting,
    Points Possible,,,,,10.00,12.50,(read only)
"Núñez, José",101,00123,jose,A,7.50,,75.00
"王, 伟",102,00124,wei,A,8.00,EX,80.00
"Lee, Sam",103,00125,sam1,B,,3.25,
"Lee, Sam",104,101,sam2,B,9.25,1.00,92.50
"""  # noqa: E501
MOODLE = """\
Identifier,Full name,Email address,Status,Group,Grade,Maximum Grade,Grade can be changed,Feedback comments
Participant 101,José Núñez,jose@example.edu,Submitted - 2 hours late,Owls,,12.50,Yes,"two
lines, ""quoted"" here"
Participant 102,王 伟,wei@example.edu,Submitted,Owls,4.00,12.50,No,
Participant 103,Sam Lee,sam1@example.edu,No submission,R&D_2,3.25,12.50,Yes,
Participant 104,Sam Lee,sam2@example.edu,Draft (not submitted),R&D_2,1.00,12.50,Yes,007
"""  # noqa: E501
BLACKBOARD = """\
Last Name,First Name,Username,Student ID,Total [Total Pts: up to 22.5 Score] |499,Quiz [Total Pts: 10 Score] |500,Linear Regression [Total Pts: 12.5 Score] |501
Núñez,José,jose,00123,7.50,7.50,Needs Grading
王,伟,wei,00124,8.00,8.00,Exempt
Lee,Sam,sam1,00125,3.25,,3.25
Lee,Sam,sam2,00126,10.25,9.25,1.00
"""  # noqa: E501
BRIGHTSPACE = """\
OrgDefinedId,Username,Last Name,First Name,Quiz Points Grade <Numeric MaxPoints:10>,Linear Regression Points Grade <Numeric MaxPoints:12.5 Weight:5>,End-of-Line Indicator
#00123,#jose,Núñez,José,7.5,,#
#00124,#wei,王,伟,8,4,#
#00125,#sam1,Lee,Sam,,3.25,#
#00126,#sam2,Lee,Sam,9.25,1,#
"""  # noqa: E501
BOOKS = {"canvas": CANVAS, "moodle": MOODLE, "blackboard": BLACKBOARD, "brightspace": BRIGHTSPACE}


def result(student, score=80, identity=None):
    return Result(
        student=student,
        status="unreadable" if score is None else "graded",
        score=score,
        max_score=100,
        assignment="linear_regression",
        identity=identity,
    )


def of(lms, number, score=80, name="", **more):
    return result(f"s{number}", score, Identity(lms, str(number), name, **more))


def cells(text, delimiter=","):
    return list(csv.reader(io.StringIO(text, newline=""), delimiter=delimiter))


def column(text, index):
    return [row[index] for row in cells(text)[1:]]


def listed(upload):
    return {heading: list(lines) for heading, lines in upload.lists.items() if lines}
