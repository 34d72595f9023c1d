"""How numbers, plots, cards and jargon are shown."""
