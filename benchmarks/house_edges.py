"""The simulator against published house edges and variances. It exits with 1 on a miss.

python -m benchmarks.house_edges [--rounds N]

The edges are Hugues Hoppe's (hhoppe/blackjack), simulated with his basic chart; a row with no cut
card is shuffled after every round. The variances are Michael Shackleford's (Wizard of Odds).
"""

import argparse
import csv
import sys
from pathlib import Path

from upcard.engine.simulation.plan.plan import Plan
from upcard.engine.simulation.run import simulate

EDGES = Path(__file__).parent / "data" / "published_house_edges.csv"
POINTS, POINTS_WITH_FEW_DECKS = 0.005, 0.02  # charts for one or two decks differ between authors
VARIANCES = {"6D H17": 1.346, "6D S17 LS RSA": 1.303, "6D S17 NDAS": 1.295, "2D H17": 1.341}
VARIANCE_TOLERANCE = 0.015


def edge_is_met(row: dict[str, str], rounds: int, seed: int) -> bool:
    dealing = {"cut_card": row["cut_card"]} if row["cut_card"] else {"rules": f"{row['rules']} CSM"}
    result = simulate(Plan.of(rounds=rounds, seed=seed, game={"rules": row["rules"], **dealing}))
    ours, error = -100 * result.ev_per_round, 100 * result.standard_error
    published = float(row["house_edge_percent"])
    allowed = POINTS_WITH_FEW_DECKS if result.plan.rules.decks in (1, 2) else POINTS
    met = abs(ours - published) <= allowed + 4 * error
    print(
        f"{row['rules']:20} {row['cut_card'] or 'none':>8} {published:+9.3f} "
        f"{ours:+9.4f} ± {error:.4f} {(ours - published) / error:+5.1f} {'' if met else 'MISS'}"
    )
    return met


def variance_is_met(rules: str, published: float, rounds: int) -> bool:
    sd = simulate(Plan.of(rounds=rounds, seed=1, game={"rules": rules})).earnings.sd
    met = abs(sd.value**2 - published) <= VARIANCE_TOLERANCE
    ours = f"{sd.value**2:.4f} ± {2 * sd.value * sd.error:.4f}"
    print(f"{rules:20} {published:9.3f} {ours} {'' if met else 'MISS'}")
    return met


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rounds", type=int, default=5_000_000, help="for each edge")
    rounds = parser.parse_args().rounds
    with EDGES.open(encoding="utf-8") as file:
        rows = list(csv.DictReader(file))
    print(f"{'House edge, %':20} Cut card Published      Ours ± s.e.       z")
    met = [edge_is_met(row, rounds, seed) for seed, row in enumerate(rows)]
    print(f"\n{'Variance':20} Published   Ours ± s.e.")
    met += [variance_is_met(*game, min(rounds, 20_000_000)) for game in VARIANCES.items()]
    print(f"\n{sum(met)} of {len(met)} met")
    sys.exit(not all(met))


if __name__ == "__main__":
    main()
