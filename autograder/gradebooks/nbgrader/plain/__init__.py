"""A course's own assignments, of plain test cells. nbgrader scores them, and we run them."""
