"""From a submission's text to its functions, classes and variables."""
