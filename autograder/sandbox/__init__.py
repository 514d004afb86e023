"""Runs student code in a confined child process that answers calls with plain data."""
