"""Takes grades and feedback back to Canvas, Moodle, Blackboard or Brightspace."""
