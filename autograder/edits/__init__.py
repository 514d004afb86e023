"""Small edits to Python code. They locate a student's slip, and make the audit's mutants."""
