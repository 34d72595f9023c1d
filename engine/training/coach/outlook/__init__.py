"""Whether this player would win, by simulation."""
