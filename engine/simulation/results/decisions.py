"""What every legal action won, by hand, upcard and count, and the indices that this implies."""

import math
from typing import NamedTuple

import numpy as np

from upcard.engine.common.estimates import Estimate, Values, mean_and_sd
from upcard.engine.game.actions import Action
from upcard.engine.game.cards import UPCARDS
from upcard.engine.simulation.kernels.sums import PROFIT, ROUNDS, SQUARES
from upcard.engine.simulation.kernels.trials import TRIAL_REACH, TRIALS
from upcard.engine.simulation.results.result import Result
from upcard.engine.strategy.index_sets.generate import generate_indices
from upcard.engine.strategy.indices import IndexPlay
from upcard.engine.strategy.position import ROWS, Row

ENOUGH_TRIALS = 100
_FIT_REACH = 5  # counts on either side of a crossing, over which the gap is close to a line


class Trial(NamedTuple):
    ev: Estimate
    sd: float | None


class TriedCount(NamedTuple):
    at_count: int
    trials: int
    actions: dict[Action, Trial]


class TriedCell(NamedTuple):
    row: Row
    upcard: int
    two_cards: bool  # or else three or more
    counts: list[TriedCount]


class ImpliedIndex(NamedTuple):
    play: IndexPlay  # as generated
    crossing: Estimate  # the count at which the two actions won the same

    @property
    def implied(self) -> int | None:
        return None if self.crossing.value is None else math.ceil(self.crossing.value)


def tried_cells(result: Result) -> list[TriedCell]:
    cells = (
        tried_cell(result, row, up, two) for row in ROWS for up in UPCARDS for two in (True, False)
    )
    return [cell for cell in cells if cell.counts]


def tried_cell(result: Result, row: Row, upcard: int, two_cards: bool) -> TriedCell:
    sums, steady = (each[0 if two_cards else 1] for each in _sums(result, row, upcard))
    counts, lowest = [], _lowest_count(result)
    for place in np.flatnonzero(sums[:, Action.STAND, ROUNDS]).tolist():
        actions = {
            action: Trial(mean_and_sd(*steady[place, action])[0], mean_and_sd(*won)[1])
            for action, won in zip(Action, sums[place].tolist(), strict=True)
            if won[ROUNDS]
        }
        counts.append(TriedCount(lowest + place, int(sums[place, Action.STAND, ROUNDS]), actions))
    return TriedCell(row, upcard, two_cards, counts)


def implied_indices(result: Result) -> list[ImpliedIndex]:
    """The index that the run implies, for each play generated for its game and count."""
    generated = generate_indices(result.plan.rules, result.plan.count)
    return [ImpliedIndex(play, _crossing(result, play)) for play in generated.plays]


def _sums(result: Result, row: Row, upcard: int) -> list[Values]:
    """What a bet of one won, and that without luck: by two cards or more, count and action."""
    won, scale = result.sums.trials, [1, result.ticks, result.ticks**2]
    both = won, result.sums.steady_trials if result.plan.remove_luck else won
    return [sums.reshape(TRIALS)[:, row.number, upcard] / scale for sums in both]


def _lowest_count(result: Result) -> int:
    return int(result.scales.centre) - TRIAL_REACH


def _crossing(result: Result, play: IndexPlay) -> Estimate:
    """Fit a line to the gap between the two actions, then again near where it crosses zero."""
    both = _sums(result, play.row, play.upcard)[1][:, 1:-1, [play.action, play.below]]
    are_legal = both[..., ROUNDS].min(axis=2) > 0
    pooled = (both * are_legal[..., None, None]).sum(axis=0)
    places = np.flatnonzero(pooled[:, 0, ROUNDS] >= ENOUGH_TRIALS)
    trials, profits, squares = (pooled[places, :, column] for column in (ROUNDS, PROFIT, SQUARES))
    means = profits / trials
    # As if the two were independent. They share cards, so the true error is smaller.
    variances = ((squares / trials - means**2) / trials).sum(axis=1) + np.finfo(float).eps
    counts, gaps = (places + 1 + _lowest_count(result)).astype(float), means[:, 0] - means[:, 1]
    rough = _zero_of_line(counts, gaps, variances)
    if rough.value is None:
        return rough
    near = abs(counts - rough.value) <= _FIT_REACH
    return _zero_of_line(counts[near], gaps[near], variances[near])


def _zero_of_line(counts: Values, gaps: Values, variances: Values) -> Estimate:
    """Where a weighted line through the gaps is zero; undefined unless it clearly rises."""
    if len(counts) < 3:
        return Estimate(None)
    (slope, level), covariance = np.polyfit(counts, gaps, 1, w=variances**-0.5, cov="unscaled")
    if slope < 2 * math.sqrt(covariance[0, 0]):
        return Estimate(None)
    zero = np.array([-level / slope, 1])
    return Estimate(float(zero[0]), math.sqrt(zero @ covariance @ zero) / float(slope))
