"""A simulation or a sweep, on a page and in the terminal."""
