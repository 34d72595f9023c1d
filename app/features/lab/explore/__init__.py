"""Explore: the Lab’s first page, where sliders move the best ramp and what it earns."""
