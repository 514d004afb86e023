"""The bundle for Gradescope, and what runs inside it."""
