"""Indices as text: the lines of an index file, a grid, or a list."""
