"""A graded game at the table, its options and its review."""
