"""An assignment as plain data: what its author declared, and what was recorded from it."""
