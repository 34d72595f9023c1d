"""The one grader, for the table and the drills alike."""
