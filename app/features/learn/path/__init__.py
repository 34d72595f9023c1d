"""The lessons, their checks and the test-out."""
