"""The current profile, a tab at a time."""
