"""Our assignments in an nbgrader course: released into it, and graded by either route."""
