"""How often a player misses each of a group of like cases, from a few answers on each.

A case is known, and missed only at the player's rate of slips; or shaky, and missed at any rate;
or a wrong habit, and nearly always missed. The rate of slips and the share of each sort are
inferred from the whole group. So one miss by a careful player is not taken for a habit, and the
hands that a careless player has yet to meet are not taken as known.
"""

from functools import cache
from math import lgamma
from typing import NamedTuple

import numpy as np

from upcard.engine.strategy.by_count import Floats

DRAWS = 1000  # from a posterior, to find a range

_HABIT = 0.99
_SLIP_RATES = np.append(1e-5, np.geomspace(0.001, 0.5, 28))
_NO_SLIPS_WEIGHT = 5  # the first rate stands for all of those below the second
_SHAKY_SHARES = (0, 0.01, 0.03, 0.1, 0.25, 0.5, 0.9)
_HABIT_SHARES = (0, 0.01, 0.03, 0.1, 0.25, 0.5, 0.9)


class UsualMisses(NamedTuple):
    """About the most that a player is expected to miss, before these answers are seen."""

    slips: float  # in cases that they know
    gaps: float  # by not knowing


class MissRates(NamedTuple):
    means: Floats  # by case
    doubts: Floats  # the chance that each is not known, so that its misses are more than slips
    draws: Floats  # from the posterior: by draw, then case


class _PlayerTypes(NamedTuple):
    """A grid of possible players: a rate of slips, and the share of cases of each sort."""

    slip: np.ndarray  # a place in _SLIP_RATES
    known: Floats
    shaky: Floats
    habit: Floats


def miss_rates(tallies: Floats, usual: UsualMisses, random: np.random.Generator) -> MissRates:
    """From each case's mistakes and answers."""
    distinct, of_case, cases_alike = np.unique(
        tallies, axis=0, return_inverse=True, return_counts=True
    )
    (mistakes, answers), of_case = distinct.T, of_case.ravel()
    players, rights = _player_types(), answers - mistakes
    slips = _SLIP_RATES[players.slip]
    logs = np.log(_SLIP_RATES)[:, None] * mistakes + np.log1p(-_SLIP_RATES)[:, None] * rights
    # Each likelihood is relative to that of a shaky case, whose rate is uniform.
    if_shaky = np.array(list(map(_log_beta, (mistakes + 1).tolist(), (rights + 1).tolist())))
    if_known = np.exp(logs - if_shaky)
    if_habit = np.exp(np.log(_HABIT) * mistakes + np.log1p(-_HABIT) * rights - if_shaky)
    known = players.known[:, None] * if_known[players.slip]
    shaky, habit = players.shaky[:, None], players.habit[:, None] * if_habit
    totals = np.maximum(known + shaky + habit, np.finfo(float).tiny)

    prior = -players.known * slips / usual.slips - (players.shaky / 2 + players.habit) / usual.gaps
    prior += np.where(players.slip == 0, np.log(_NO_SLIPS_WEIGHT), 0)
    scores = prior + np.log(totals) @ cases_alike
    belief = np.exp(scores - scores.max())
    belief /= belief.sum()
    sums = known * slips[:, None] + shaky * (mistakes + 1) / (answers + 2) + habit * _HABIT

    drawn = random.choice(len(belief), DRAWS, p=belief)
    sort = random.random((DRAWS, len(of_case)))
    if_habit, if_settled = ((each / totals)[drawn][:, of_case] for each in (habit, habit + known))
    draws = np.where(sort < if_habit, _HABIT, slips[drawn, None])
    rows, cases = np.nonzero(sort > if_settled)
    draws[rows, cases] = random.beta(mistakes[of_case[cases]] + 1, rights[of_case[cases]] + 1)
    means, doubts = belief @ (sums / totals), 1 - belief @ (known / totals)
    return MissRates(means[of_case], doubts[of_case], draws)


@cache
def _player_types() -> _PlayerTypes:
    grids = np.meshgrid(np.arange(len(_SLIP_RATES)), _SHAKY_SHARES, _HABIT_SHARES)
    slip, shaky, habit = (grid.ravel() for grid in grids)
    return _PlayerTypes(slip, (1 - habit) * (1 - shaky), (1 - habit) * shaky, habit)


def _log_beta(a: float, b: float) -> float:
    return lgamma(a) + lgamma(b) - lgamma(a + b)
