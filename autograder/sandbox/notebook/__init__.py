"""Children that run a whole notebook in an IPython shell, a cell at a time."""
