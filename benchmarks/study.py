"""A study's speed on one core: the chart, one system and perfect play for each round.

python -m benchmarks.study [--peer PATH]
"""

import math
import statistics
import time
from pathlib import Path

import click

from benchmarks.peer_analyser import peer_round
from benchmarks.pricing import check
from upcard.engine.common.blocks import Runner
from upcard.engine.counting.presets import HI_LO
from upcard.engine.game.cards import rank_of
from upcard.engine.game.rules import Rules
from upcard.engine.game.shoe import Shoe
from upcard.engine.game.shuffle import DealingShoe
from upcard.engine.strategy.index_sets.generate import generate_indices
from upcard.engine.study.plan import CountingSystem, StudyPlan
from upcard.engine.study.study import run_study

RULES = Rules()
SEED, SHOES, PEER_SHOES = 1, 100, 40
# The sum of every round's chart and perfect values. A change to it is a change to some answer.
SIGNATURE = -2.21768206358


def shoe_at(number: int, dealt: int) -> Shoe:
    shoe = DealingShoe(RULES, SEED, number)
    return Shoe.after(RULES, [rank_of(shoe.draw()) for _ in range(dealt)])


@click.command(help=__doc__)
@click.option(
    "--peer",
    type=click.Path(exists=True, path_type=Path),
    help="possibly-wrong/blackjack's strategy program",
)
def main(peer: Path | None) -> None:
    system = CountingSystem(indices=generate_indices(RULES, HI_LO))
    plan = StudyPlan(rules=RULES, systems=(system,), shoes=SHOES, seed=SEED)
    kept = run_study(plan, Runner(workers=1)).findings.kept
    check("The study's signature", math.fsum(kept["basic"] + kept["perfect"]), SIGNATURE)

    started = time.process_time()
    rounds = run_study(plan, Runner(workers=1)).totals.rounds
    round_ms = 1000 * (time.process_time() - started) / rounds
    print(f"A round of a study, dealing and replays included, mean of {rounds}: {round_ms:.1f} ms")
    if peer:
        places = list(zip(kept["shoe"].tolist(), kept["dealt"].tolist(), strict=True))
        seconds = [peer_round(peer, shoe_at(*place)).seconds for place in places[:PEER_SHOES]]
        peer_ms = 1000 * statistics.mean(seconds)
        print(
            f"The peer's perfect play alone, on the first {PEER_SHOES} of them: {peer_ms:.1f} ms, "
            f"which is {peer_ms / round_ms:.1f} times as long"
        )


if __name__ == "__main__":
    main()
