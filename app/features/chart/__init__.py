"""The chart and its indices."""
