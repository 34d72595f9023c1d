"""Eric Farmer's study of playing efficiency, and generated indices against his full files.

    python -m benchmarks.efficiency --files FOLDER

FOLDER holds the index files that come with his analyser, possibly-wrong/blackjack. Without it,
only the generated indices are measured. Exits with status 1 if they fall short of the files.
"""

import sys
from pathlib import Path

import click

from upcard.app.terminal.resolving import resolve_system
from upcard.engine.common.blocks import Runner
from upcard.engine.game.rules import Rules
from upcard.engine.study.plan import CountingSystem, StudyPlan
from upcard.engine.study.study import run_study

RULES = Rules.parse("6D S17")
PUBLISHED_EDGES = {"basic": -0.004239, "perfect": -0.002333}
FILES = {  # each one's count, and its published efficiency
    "indices_hi_lo_i18_cacarulo.txt": ("hi-lo", 0.309),
    "indices_hi_lo.txt": ("hi-lo", 0.470),
    "indices_hi_opt_2.txt": ("hi-opt-2", 0.639),
}
FULL_FILES = {"hi-lo": "indices_hi_lo.txt", "hi-opt-2": "indices_hi_opt_2.txt"}
ALLOWED_SHORTFALL = 0.02


def system(count: str, indices: str | Path) -> CountingSystem:
    counting, plays = resolve_system(str(indices), RULES, count)
    return CountingSystem(count=counting, indices=plays)


@click.command(help=__doc__)
@click.option("--files", type=click.Path(exists=True, file_okay=False, path_type=Path))
@click.option("--shoes", default=8000, show_default=True)
@click.option("--per-shoe", default=2, show_default=True)
@click.option("--seed", default=1, show_default=True)
@click.option("--workers", type=int)
def main(files: Path | None, shoes: int, per_shoe: int, seed: int, workers: int | None) -> None:
    systems = {f"generated {count}": system(count, "generated") for count in FULL_FILES}
    if files:
        systems |= {name: system(count, files / name) for name, (count, _) in FILES.items()}
    plan = StudyPlan(
        rules=RULES, systems=tuple(systems.values()), shoes=shoes, per_shoe=per_shoe, seed=seed
    )
    study, names = run_study(plan, Runner(workers=workers)), list(systems)

    print(f"{RULES}, 75% dealt: {study.totals.rounds} rounds from {study.totals.shoes} shoes")
    edges = {
        **PUBLISHED_EDGES,
        "perfect_gain": PUBLISHED_EDGES["perfect"] - PUBLISHED_EDGES["basic"],
    }
    for name, published in edges.items():
        value, error = study.totals.mean(name)
        print(f"{name:32} {value:+.4%} ± {error:.4%}   published {published:+.4%}")
    for number, name in enumerate(names):
        value, error = study.playing_efficiency(number)
        published = f"   published {FILES[name][1]:.3f}" if name in FILES else ""
        print(f"{name:32} {value:.3f} ± {error:.3f}{published}")
    print(f"Perfect play fell below another strategy by at most {study.findings.shortfall:.1e}")

    missed = False
    for count, name in FULL_FILES.items() if files else ():
        lead, error = study.playing_efficiency(names.index(f"generated {count}"), names.index(name))
        print(f"generated {count} less {name}: {lead:+.4f} ± {error:.4f}")
        missed |= lead < -ALLOWED_SHORTFALL
    sys.exit(missed)


if __name__ == "__main__":
    main()
