"""Results by the count before the deal, for a bet of one."""

from typing import NamedTuple

import numpy as np

from upcard.engine.common.estimates import Estimate, Values, divided, mean_and_sd
from upcard.engine.counting.count import Rounding
from upcard.engine.simulation.kernels.records import AT_MINIMUM, PLAYED, WATCHED
from upcard.engine.simulation.kernels.sums import (
    BETS,
    COUNT_REACH,
    DEPTHS,
    FINE_STEPS,
    PROFIT,
    ROUNDS,
    SPOTS,
    SQUARES,
)
from upcard.engine.simulation.results.result import Result

ENOUGH_ROUNDS = 10_000  # with fewer, an edge is not known to within two points
_TRACE = 1e-9  # of a round, so that empty quarters share evenly


class CountRow(NamedTuple):
    at_count: float  # the lowest that the row holds
    rounds: int  # played
    frequency: float  # of all rounds, watched ones included
    ev: Estimate
    sd: float | None
    bet: float | None  # on each spot, in units

    @property
    def is_thin(self) -> bool:
        return self.rounds < ENOUGH_ROUNDS


class DepthMap(NamedTuple):
    running_counts: list[int]
    depths: list[float]  # the middle of each band, as a share of the shoe
    rounds: Values  # by running count, then depth
    ev: Values  # NaN where there are too few rounds


def whole_counts(result: Result) -> list[int]:
    """The count of each row of the arrays by count."""
    centre = int(result.scales.centre)
    return list(range(centre - COUNT_REACH, centre + COUNT_REACH + 1))


def by_count(result: Result) -> list[CountRow]:
    """A row for each whole count. A count that is not rounded falls to the one below it."""
    played = result.sums.by_count[AT_MINIMUM:].sum(axis=0)
    watched = result.sums.by_count[WATCHED, :, ROUNDS]
    return [
        _row(result, count, sums, unplayed)
        for count, sums, unplayed in zip(whole_counts(result), played, watched, strict=True)
        if sums[ROUNDS] or unplayed
    ]


def bet_counts(result: Result) -> tuple[Values, Values]:
    """The counts that a ramp can tell apart, and the run's sums by status and by those counts.

    They are whole, or for a count that is not rounded, the middle of each quarter.
    """
    whole, count = np.array(whole_counts(result), float), result.plan.count
    by_whole, by_quarter = result.sums.by_count, result.sums.by_fine_count
    if count.rounding != Rounding.NONE:
        return whole, by_whole
    counts = whole[0] + (np.arange(len(by_quarter)) + 0.5) / FINE_STEPS
    # Quarters are not kept by status, so rounds sat out are shared among them as the rest are.
    rounds = by_quarter[:, ROUNDS].reshape(-1, FINE_STEPS) + _TRACE
    shares = (rounds / rounds.sum(axis=1, keepdims=True)).reshape(-1, 1)
    sums = np.repeat(by_whole, FINE_STEPS, axis=1) * shares
    sums[PLAYED] = by_quarter - sums[AT_MINIMUM]
    return np.clip(counts, count.lowest, count.highest), sums


def pooled(result: Result, lowest: float | None, below: float | None) -> CountRow:
    """The counts from `lowest` to just under `below`, as one row. None leaves that end open."""
    counts, sums = bet_counts(result)
    low, high = -np.inf if lowest is None else lowest, np.inf if below is None else below
    sums = sums[:, (low <= counts) & (counts < high)].sum(axis=1)
    return _row(result, lowest or 0, sums[AT_MINIMUM:].sum(axis=0), sums[WATCHED, ROUNDS])


def by_fine_count(result: Result) -> list[CountRow]:
    """By the count before it is rounded."""
    lowest = whole_counts(result)[0]
    return [
        _row(result, lowest + place / FINE_STEPS, sums)
        for place, sums in enumerate(result.sums.by_fine_count)
        if sums[ROUNDS]
    ]


def _row(result: Result, count: float, sums: Values, watched: float = 0) -> CountRow:
    scale = (divided(sums[ROUNDS], sums[SPOTS]) or 1) / result.ticks
    ev, sd = mean_and_sd(sums[ROUNDS], sums[PROFIT] * scale, sums[SQUARES] * scale**2)
    frequency = float(sums[ROUNDS] + watched) / result.rounds
    bet = divided(sums[BETS] / result.unit_cents, sums[ROUNDS])
    return CountRow(count, int(sums[ROUNDS]), frequency, ev, sd, bet)


def by_depth(result: Result) -> DepthMap:
    sums = result.sums.by_depth
    enough = sums[..., ROUNDS] >= ENOUGH_ROUNDS
    rows = np.flatnonzero(enough.any(axis=1))
    ev = np.full(enough.shape, np.nan)
    np.divide(sums[..., PROFIT], sums[..., SPOTS] * result.ticks, ev, where=enough)
    lowest = int(result.scales.running_centre) - COUNT_REACH
    depths = (np.arange(DEPTHS) + 0.5) / DEPTHS * result.plan.penetration / 100
    return DepthMap((rows + lowest).tolist(), depths.tolist(), sums[rows, :, ROUNDS], ev[rows])


def rising(values: Values, weights: Values) -> Values:
    """The closest values that never fall (isotonic regression), as edges by count should."""
    from scipy.optimize import isotonic_regression

    return np.asarray(isotonic_regression(values, weights=weights).x)


def smoothed_edges(result: Result) -> dict[float, float]:
    """The edge at each count that has enough rounds."""
    rows = [row for row in by_count(result) if not row.is_thin]
    if not rows:
        return {}
    edges = rising(np.array([row.ev.value for row in rows]), np.array([row.rounds for row in rows]))
    return {row.at_count: edge for row, edge in zip(rows, edges.tolist(), strict=True)}
