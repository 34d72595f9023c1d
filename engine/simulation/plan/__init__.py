"""What to simulate, as a checked value and as a TOML file."""
