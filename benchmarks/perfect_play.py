"""Ryan McKenna's study of perfect play and of betting by exact edge.

python -m benchmarks.perfect_play
"""

import click

from upcard.engine.common.blocks import Runner
from upcard.engine.study.findings import BettingWay
from upcard.engine.study.plan import StudyPlan
from upcard.engine.study.study import run_study

RULES = "8D H17 LS SP2"
FIGURES = {"perfect": "mean edge", "positive": "above 0", "above_one_percent": "above 1%"}
PUBLISHED = {50: (-0.00547, 0.20, 0.0396), 87.5: (-0.0054, 0.31, 0.137)}  # by percent dealt
ROUNDS = 800_000
PUBLISHED_WINNINGS = {
    BettingWay.BY_EDGE: 100_000,
    BettingWay.WITH_MINIMUM: 50_000,
}  # depth unclear


@click.command(help=__doc__)
@click.option("--shoes", default=4000, show_default=True, help="At each depth.")
@click.option("--per-shoe", default=2, show_default=True)
@click.option("--seed", default=1, show_default=True)
@click.option("--workers", type=int)
def main(shoes: int, per_shoe: int, seed: int, workers: int | None) -> None:
    for dealt, figures in PUBLISHED.items():
        plan = StudyPlan.of(
            rules=RULES, penetration=dealt, shoes=shoes, per_shoe=per_shoe, seed=seed
        )
        totals = run_study(plan, Runner(workers=workers)).totals
        luck = totals.estimate(lambda mean: mean["replayed"] - mean["perfect"])
        if abs(luck.z) > 4:
            raise SystemExit(f"Rounds played differ from their prices by {luck.value:+.3%}.")
        print(f"{plan.rules}, {dealt}% dealt: {totals.rounds} rounds from {totals.shoes} shoes")
        for (name, words), published in zip(FIGURES.items(), figures, strict=True):
            value, error = totals.mean(name)
            print(f"  {words:14} {value:+.3%} ± {error:.3%}   published {published:+.3%}")
        for way, published in PUBLISHED_WINNINGS.items():
            value, error = totals.mean(f"{way}_expected").times(ROUNDS)
            print(f"  {way:14} {value:+,.0f} ± {error:,.0f}   published about {published:,}")


if __name__ == "__main__":
    main()
