"""The student's folder: how it is written, and the checker that runs inside it."""
