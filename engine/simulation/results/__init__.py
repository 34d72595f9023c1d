"""The figures that follow from a finished run."""
