"""The checks that `upcard verify` runs on the installed engine."""
