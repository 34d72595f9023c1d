"""That taking the luck out leaves means unbiased and errors right, at a size that tests cannot.

python -m benchmarks.luck [--rounds N]
"""

import argparse
import sys

import numpy as np

from tests.simulation.dealt import over_seeds
from tests.simulation.test_one_core import CHANGES, MIXTURES
from upcard.engine.common.estimates import Z95, ratio
from upcard.engine.simulation.kernels.sums import GROUP_DEALT
from upcard.engine.simulation.plan.plan import Plan
from upcard.engine.simulation.run import simulate
from upcard.engine.strategy.edges.house_edge import house_edge

MOST_ERRORS, SEEDS = 4, 200
COUNTER = Plan.of(seed=1, play={"indices": "i18"}, bets={"ramp": "2:4,3:8"})
MARTINGALE = {"bets": {"method": "martingale", "ramp": "flat"}, "game": {"table_maximum": 500}}
WRONG_PLAYS = [{"hand": "pair T", "play": "split", "rate": 0.2}, {"hand": "16", "rate": 0.3}]
PLANS = {
    "A ramp": {},
    "Two decks, no hole card, four others": {"game": {"rules": "2D ENHC", "other_players": 4}},
    "Martingale": MARTINGALE,
    "Cover, and two spots by count": {"cover": {"max_jump": 2}, "game": {"spots_by_count": "2:2"}},
    "Back-counting": {"back_counting": {"enter_at": 1, "leave_at": -1, "while_out": "new-shoe"}},
    "Mistakes": {"mistakes": {"miss_rate": 0.1, "deck_spread": 1, "wrong_plays": WRONG_PLAYS}},
    "One deck that runs out": {"game": {"rules": "1D", "penetration": 100, "other_players": 2}},
}
FLAT_GAMES = [
    *({"rules": rules} for rules in ("8D", "6D", "2D", "1D", "6D ENHC", "1D ENHC", "1D CSM")),
    {"rules": "1D OBO ES CHARLIE5"},
    {"rules": "6D", "other_players": 6},
    {"rules": "1D", "other_players": 6},
    {"rules": "1D", "penetration": 100},
    {"rules": "1D", "penetration": 85, "other_players": 2},
]


def rules_agree(rounds: int) -> bool:
    print(f"{'Under CSM, %':32}    Exact Simulated ± s.e.       z")
    gaps = []
    for seed, line in enumerate(["", *CHANGES, *MIXTURES]):
        result = simulate(Plan.of(rounds=rounds, seed=seed, game={"rules": f"{line} CSM"}))
        exact, (ev, error) = -house_edge(result.plan.rules), result.earnings.ev
        gaps.append((ev - exact) / error)
        print(f"{line:32}{100 * exact:+9.4f} {100 * ev:+9.4f} ± {100 * error:.4f} {gaps[-1]:+5.1f}")
    print(f"The {len(gaps)} z have a mean of {np.mean(gaps):+.2f} and an SD of {np.std(gaps):.2f}")
    return max(map(abs, gaps)) < MOST_ERRORS


def luck_is_zero_and_errors_hold(name: str, rounds: int) -> bool:
    plan = COUNTER.changed(rounds=rounds, **PLANS[name])
    whole = simulate(plan.changed(seed=SEEDS))
    won = whole.sums.groups[:, GROUP_DEALT] / (whole.ticks * whole.unit_cents)
    luck = ratio(won - whole.group_profits, whole.group_rounds)
    runs = over_seeds(plan.changed(rounds=min(rounds // 20, 200_000)), SEEDS)
    evs, errors = np.array([run.earnings.ev for run in runs]).T
    held = np.mean(abs(evs - whole.ev_per_round) < Z95 * np.hypot(errors, whole.standard_error))
    print(f"{name:40}{luck.value:+9.5f} ± {luck.error:.5f} {luck.z:+5.1f} {held:16.1%}", flush=True)
    return (
        abs(luck.z) < MOST_ERRORS and abs(held - 0.95) < MOST_ERRORS * (0.95 * 0.05 / SEEDS) ** 0.5
    )


def report_flat_bets(rounds: int) -> None:
    print("\nFlat bets: times less variance")
    for game in FLAT_GAMES:
        result = simulate(Plan.of(rounds=rounds, seed=1, game=game))
        name = ", ".join(f"{key} {value}" for key, value in game.items())
        print(f"{name:50}{(result.earnings.sd.value / result.earnings.noise) ** 2:6.0f}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--rounds", type=int, default=2_000_000, help="for each mean")
    rounds = parser.parse_args().rounds
    met = [rules_agree(rounds)]
    print(f"\n{'':40}Mean luck ± s.e.        z   Intervals held")
    met += [luck_is_zero_and_errors_hold(name, rounds) for name in PLANS]
    report_flat_bets(rounds // 10)
    sys.exit(0 if all(met) else "A check missed.")


if __name__ == "__main__":
    main()
