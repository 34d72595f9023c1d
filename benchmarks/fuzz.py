"""Fuzz the parsers, guided by coverage. Needs `pip install atheris`.

python -m benchmarks.fuzz PARSER [--seconds N]

Any text is either refused with an `InputError`, or read as a value that survives being written.
"""

import argparse
import inspect
import sys
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from tests.support.parsers import PARSERS

INSTRUMENTED = (
    *("cards", "hand", "rules", "shoe", "bets", "numbers", "notation", "count", "indices"),
    *("entries", "grids", "lines", "lists", "origin", "reading", "remarks", "tables", "references"),
    *("plan", "fields", "files", "money", "play", "rule_spellings"),
)


def _instrument(atheris: Any) -> None:
    """Not on import: the kernels must be compiled from their functions as written."""
    for name, module in list(sys.modules.items()):
        if name.startswith("upcard.") and name.rpartition(".")[2] in INSTRUMENTED:
            own = [v for v in vars(module).values() if getattr(v, "__module__", None) == name]
            members = [m for kind in filter(inspect.isclass, own) for m in vars(kind).values()]
            for member in own + members:
                function = member.__func__ if isinstance(member, classmethod) else member
                if inspect.isfunction(function) and function.__module__ == name:
                    atheris.instrument_func(function)


def main() -> None:
    import atheris

    options = argparse.ArgumentParser(description=__doc__)
    options.add_argument("parser", choices=PARSERS)
    options.add_argument("--seconds", type=int, default=60)
    chosen = options.parse_args()
    parser = PARSERS[chosen.parser]
    with TemporaryDirectory() as corpus:
        for number, sample in enumerate(parser.samples):
            assert parser.check(sample)
            Path(corpus, str(number)).write_text(sample, encoding="utf-8")
        _instrument(atheris)
        limits = [f"-max_total_time={chosen.seconds}", "-timeout=10", "-max_len=2000"]
        atheris.Setup(
            [sys.argv[0], corpus, *limits, f"-artifact_prefix={corpus}/"],
            lambda data: parser.check(data.decode(errors="ignore")),
        )
        atheris.Fuzz()


if __name__ == "__main__":
    main()
