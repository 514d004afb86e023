"""From a class folder or an LMS download to each student's code as text. Runs no student code."""
