"""The best ramp and what it earns, read from an exploration at any penetration and entry count."""

from math import ceil, inf
from typing import NamedTuple

import numpy as np

from upcard.engine.common.estimates import Values
from upcard.engine.counting.count import Rounding
from upcard.engine.errors import InputError
from upcard.engine.play.bets import Ramp
from upcard.engine.simulation.advice.best_ramp import BestRamp
from upcard.engine.simulation.advice.ramp_search import RampLimits, RampSearch
from upcard.engine.simulation.plan.plan import Plan
from upcard.engine.simulation.results.earnings import Earnings
from upcard.engine.simulation.results.exploration import CountTable, Exploration
from upcard.engine.simulation.results.ramps import Payoffs, with_bets

SHALLOWEST = 40  # %
_CURVE_STEP = 5
_STARTS_TRIED = 3  # counts from which to take two spots, starting at the first with an edge
_SECOND_SPOT_COST = 0.01  # the share of the win that it must add
_RARE = 0.002  # of rounds: too few to tell a count's edge by
_RARE_ENTRY = 0.02  # of rounds: an entry count must leave at least these played, and these not


class Step(NamedTuple):
    start: float | None  # the count; None for all below the next step
    bet: float  # on each spot; 0 to sit out
    spots: int
    share: float  # of rounds


class WhatIf(NamedTuple):
    best: BestRamp
    steps: list[Step]
    curve: dict[float, Earnings]  # the same bets, by penetration


def entering_at(plan: Plan, count: float | None) -> Plan:
    """The plan, played whenever the count is at least this; with None, on every round."""
    if count is None:
        return plan.changed(back_counting=None)
    below = count - 0.001 if plan.count.rounding == Rounding.NONE else ceil(count) - 1
    return plan.changed(back_counting={"enter_at": count, "leave_at": below})


def entry_counts(exploration: Exploration) -> list[float]:
    """The whole counts that are worth offering to enter at."""
    table = exploration.at(exploration.plan.penetration)
    below = table.frequencies.cumsum() - table.frequencies
    offered = (table.counts % 1 == 0) & (below > _RARE_ENTRY) & (below < 1 - 2 * _RARE_ENTRY)
    return list(table.counts[offered].tolist())


def what_if(exploration: Exploration, plan: Plan, limits: RampLimits, two_spots: bool) -> WhatIf:
    """For the plan's penetration, table limits and entry count. Its own bets are set aside."""
    table, entry = exploration.at(plan.penetration), plan.bets.entry_and_exit[0]
    if not (table.counts >= entry).any():
        raise InputError("The count never reaches the one to enter at. Choose a lower one.")
    alone = _payoffs(table, entry, inf)
    good = alone.counts[(alone.means > 0) & (alone.squares > _RARE)][:_STARTS_TRIED].tolist()
    searches = {
        start: RampSearch(_payoffs(table, entry, start), limits, plan.bets)
        for start in (inf, *(good if two_spots else ()))
    }
    fits = {start: search.best() for start, search in searches.items()}
    start = max(fits, key=lambda start: fits[start].merit)
    if fits[start].merit < fits[inf].merit * (1 + _SECOND_SPOT_COST):
        start = inf
    fit, spots = fits[start], Ramp(((start, 2),) if start < inf else ())
    plan = with_bets(plan.changed(game={"spots": 1, "spots_by_count": spots}), fit.bets)
    cost = searches[start].rounding_cost(fit) * plan.rounds_per_hour
    deepest = int(exploration.plan.penetration)
    depths = sorted({*range(SHALLOWEST, deepest + 1, _CURVE_STEP), plan.penetration})
    curve = {depth: exploration.at(depth).earnings(plan) for depth in depths}
    best = BestRamp(fit.bets, fit.prospect, curve[plan.penetration], cost)
    return WhatIf(best, _steps(table, plan), curve)


def _payoffs(table: CountTable, entry: float, two_from: float) -> Payoffs:
    played, spots = table.counts >= entry, 1 + (table.counts >= two_from)
    means, squares = table.payoffs(played.astype(float), spots.astype(float))
    played &= squares > 0  # a count that was met once may have been a push
    counts, places = np.unique(np.floor(table.counts[played]), return_inverse=True)

    def by_whole_count(values: Values) -> Values:
        return np.asarray(np.bincount(places, values[played]), float)

    return Payoffs(counts, by_whole_count(means), by_whole_count(squares))


def _steps(table: CountTable, plan: Plan) -> list[Step]:
    bets, entry = plan.bets, plan.bets.entry_and_exit[0]
    starts = sorted({-inf, entry, *(count for count in bets.steps_at if count > entry)})
    places = np.searchsorted(starts, table.counts, "right") - 1
    shares = np.bincount(places, table.frequencies, len(starts)).tolist()
    return [
        Step(None if at == -inf else at, bets.amount(at) * (at >= entry), bets.spots_at(at), share)
        for at, share in zip(starts, shares, strict=True)
    ]
