import csv
from pathlib import Path


def rows(name):
    """The rows of a file in tests/data."""
    with (Path(__file__).parents[1] / "data" / name).open(newline="") as file:
        return list(csv.DictReader(file))
