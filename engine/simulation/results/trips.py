"""How trips ended, and the spread of their bankrolls along the way. Amounts are in money."""

from typing import NamedTuple

import numpy as np

from upcard.engine.common.estimates import Estimate, Values, mean_and_sd, proportion
from upcard.engine.simulation.kernel_inputs import CENTS
from upcard.engine.simulation.kernels.game import ticks_per_bet
from upcard.engine.simulation.kernels.sums import TRIP_TOTALS
from upcard.engine.simulation.plan.plan import Plan
from upcard.engine.simulation.results.result import Result

PERCENTILES = (5, 25, 50, 75, 95)


class TripFigures(NamedTuple):
    trips: int
    ruin: Estimate
    goal: Estimate
    ahead: Estimate  # the chance of ending with more than the bankroll
    profit: Estimate
    profit_sd: float | None
    average_rounds: float


def trip_figures(result: Result) -> TripFigures | None:
    if not result.plan.trip_played:
        return None
    totals = dict(zip(TRIP_TOTALS, result.sums.trips.tolist(), strict=True))
    trips, scale = totals["number"], result.ticks * CENTS
    profit, sd = mean_and_sd(trips, totals["profit"] / scale, totals["squares"] / scale**2)
    chances = (proportion(totals[name], trips) for name in ("ruined", "reached_goal", "ahead"))
    ruin, goal, ahead = chances
    return TripFigures(int(trips), ruin, goal, ahead, profit, sd, result.rounds / trips)


def fan_of(plan: Plan, paths: Values) -> dict[str, list[float]]:
    """`rounds`, and the bankroll's percentiles after each. An ended trip keeps its money."""
    if not (trip := plan.trip_played):
        return {}
    money = paths / (ticks_per_bet(plan.rules) * CENTS)
    checkpoints = paths.shape[1] - 1
    rounds = np.ceil(np.arange(checkpoints + 1) * trip.rounds / checkpoints)
    levels = {f"p{level}": np.percentile(money, level, axis=0).tolist() for level in PERCENTILES}
    return {"rounds": rounds.tolist(), **levels}
