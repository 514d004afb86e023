"""Runs the checks of each part on a submission, and scores the parts."""
