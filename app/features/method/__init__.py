"""How the odds are computed, the checks, and open data."""
