"""Drills, lessons and the test-out."""
