"""The Lab's first page, and the form for a plan."""
