"""What cover costs. Such bets depend on history, so each habit gets a run on the same cards."""

import json
from functools import lru_cache
from typing import NamedTuple

from upcard.engine.common.estimates import Estimate
from upcard.engine.play.cover import Cover
from upcard.engine.simulation.plan.pace import rounds_for_seats
from upcard.engine.simulation.plan.plan import Plan
from upcard.engine.simulation.results.by_count import bet_correlation
from upcard.engine.simulation.results.compare import difference
from upcard.engine.simulation.results.earnings import Earnings
from upcard.engine.simulation.results.result import Result
from upcard.engine.simulation.run import simulate

ROUNDS = 3_000_000  # for one seat
HABITS = ("raise_only_after_win", "lower_only_after_loss", "same_after_push", "max_jump")
USUAL_JUMP = 2


class CoverPrice(NamedTuple):
    change: Estimate  # in money an hour, against no cover
    earnings: Earnings
    tracking: float | None  # the correlation of the bet with the count


class CoverPrices(NamedTuple):
    bare: CoverPrice
    habits: dict[str, CoverPrice]  # each alone
    together: CoverPrice | None  # those that were chosen, if any


def cover_prices(plan: Plan, chosen: Cover, jump: float) -> CoverPrices:
    """`jump` is the largest jump to price. Starting afresh at a shuffle applies to every habit."""
    unset = dict.fromkeys(("trip", "precision", "relative_precision"))
    rounds = rounds_for_seats(plan, ROUNDS)
    plan = plan.changed(rounds=rounds, remove_luck=True, try_every_action=False, name="", **unset)

    def run(cover: Cover) -> Result:
        return _run(json.dumps(plan.changed(cover=dict(cover)).to_data()))

    def price(cover: Cover) -> CoverPrice:
        result = run(cover)
        change = difference(run(Cover()), result).money_per_hour
        return CoverPrice(change, result.earnings, bet_correlation(result))

    alone = {
        habit: Cover.model_validate(
            {habit: jump if habit == "max_jump" else True}
            | {"reset_at_shuffle": chosen.reset_at_shuffle}
        )
        for habit in HABITS
    }
    habits = {habit: price(cover) for habit, cover in alone.items()}
    return CoverPrices(price(Cover()), habits, price(chosen) if chosen.is_used else None)


@lru_cache(maxsize=24)
def _run(key: str) -> Result:
    return simulate(Plan.of(**json.loads(key)))
