"""The search for a ramp that a person would bet: round amounts, few raises, and never falling.

Unrounded, the best bets rise in step with edge over variance. Counts with like bets are then
joined, and each group tries the round amounts near its own.
"""

from dataclasses import dataclass
from enum import Enum, auto
from functools import cached_property
from itertools import product
from math import ceil, floor, log
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from pydantic import Field

from upcard.engine.common.estimates import Values
from upcard.engine.common.fields import Amount, Risk
from upcard.engine.common.validation import Frozen
from upcard.engine.errors import InputError
from upcard.engine.play.setup import Money, Stakes, bet_changes
from upcard.engine.simulation.plan.plan import Plan
from upcard.engine.simulation.results.by_count import rising
from upcard.engine.simulation.results.ramps import SLOPES, Payoffs

USUAL_SPREAD, MAX_SPREAD = 8, 1000
USUAL_CHIP = 5
MOST_RAISES = 4
SMALLEST_RAISE = 1.2  # times the bet below it
_RAISE_COST = 0.004  # the share of the win that one more raise must add to be worth learning
_HEADROOM = 1.01  # on the bankroll that a ramp needs, for the error of the rounds it is fitted to
_ROUND = (10, 12, 14, 15, 16, 18, 20, 25, 30, 35, 40, 45, 50, 60, 70, 80, 90)
_ROUND_CHIPS = np.concatenate([np.arange(1, 10), np.outer(10.0 ** np.arange(11), _ROUND).ravel()])
_COARSE_SLOPES = SLOPES[::4]
_NUDGES = (_COARSE_SLOPES[1] / _COARSE_SLOPES[0]) ** np.linspace(-1, 1, 25)
_BASES_TRIED, _REACH = 3, 2  # for each base, so many round amounts on either side of each bet
_SLACK = 1e-9

Places = NDArray[np.intp]


class RampLimits(Frozen):
    """What the best ramp must keep to."""

    bankroll: Money
    spread: Amount = Field(ge=1, le=MAX_SPREAD)
    chip: Money
    risk: Risk

    @classmethod
    def usual(cls, plan: Plan) -> "RampLimits":
        """The plan's own bankroll and risk, and its spread if it has one."""
        least, (smallest, largest) = plan.bets.smallest_bet, plan.bets.ramp_range
        spread = (
            ceil(100 * largest / smallest - _SLACK) / 100 if largest > smallest else USUAL_SPREAD
        )
        chip = USUAL_CHIP if least % USUAL_CHIP == 0 else least
        return cls(
            bankroll=plan.bankroll, spread=min(spread, MAX_SPREAD), chip=chip, risk=plan.risk
        )


class Prospect(Enum):
    WITHIN_RISK = auto()
    TOO_RISKY = auto()  # the ramp is then the safest
    LOSES = auto()  # and then it loses least


class Fit(NamedTuple):
    bets: dict[float, float]  # in money, from each count at which the bet changes
    merit: float  # see `RampSearch._merit`
    ev: float  # in money a round
    bankroll_needed: float

    @property
    def prospect(self) -> Prospect:
        if self.ev <= 0:
            return Prospect.LOSES
        return Prospect.WITHIN_RISK if self.merit > 0 else Prospect.TOO_RISKY


@dataclass(frozen=True)
class RampSearch:
    payoffs: Payoffs
    limits: RampLimits
    table: Stakes

    def best(self) -> Fit:
        bases = self._amounts[self._amounts <= max(self._highest_base, self._amounts[0])]
        merits, bets = self._unrounded(bases)
        tried = np.argsort(-merits, kind="stable")[:_BASES_TRIED]
        return max(map(self._rounded, bets[tried]), key=lambda fit: fit.merit)

    def trimmed(self, fit: Fit) -> Fit:
        """The best of the ramps that have at most one chip less at each step of `fit`."""
        starts = np.searchsorted(self.payoffs.counts, list(fit.bets))
        choices = [(bet, bet - self.limits.chip) for bet in fit.bets.values()]
        return self._best_of(starts, np.array(list(product(*choices))), smallest_raise=1)

    def rounding_cost(self, fit: Fit) -> float:
        """What bets of any size, and a step at every count, would add in money a round."""
        least = self.table.smallest_bet
        bases = np.geomspace(least, max(self._highest_base, least), 48)
        near = bases[self._unrounded(bases)[0].argmax()] * np.geomspace(0.8, 1.25, 32)
        merits, bets = self._unrounded(np.clip(near, least, self.table.largest_bet))
        ev, _ = self._moments(bets[merits.argmax()], self.payoffs.means, self.payoffs.squares)
        return max(float(ev) - fit.ev, 0.0)

    @cached_property
    def _shares(self) -> Values:
        """The share of a bankroll that Kelly would bet at each count."""
        return rising(self.payoffs.means / self.payoffs.squares, self.payoffs.squares)

    @property
    def _highest_base(self) -> float:
        return min(self.table.largest_bet, self.limits.bankroll / 10)

    @cached_property
    def _amounts(self) -> Values:
        """The round bets that the table takes, and its smallest and largest in whole chips."""
        chip = self.limits.chip
        fewest = ceil(self.table.smallest_bet / chip - _SLACK)
        most = floor(self.table.largest_bet / chip + _SLACK)
        if fewest > most:
            raise InputError("No bet in chips of that size is within the table’s limits.")
        return np.asarray(np.unique(np.clip(_ROUND_CHIPS, fewest, most)) * chip)

    def _unrounded(self, bases: Values) -> tuple[Values, Values]:
        """For each smallest bet: the merit of the best bets of any size, and those by count."""
        bases, rows = bases[:, None, None], np.arange(len(bases))
        tops = np.minimum(bases * self.limits.spread, self.table.largest_bet)
        slopes = np.tile(_COARSE_SLOPES, (len(bases), 1))
        for _ in ("coarse", "fine"):
            bets = np.clip(bases * slopes[..., None] * self._shares, bases, tops)
            bets[..., :1] = bases
            merits = self._merit(*self._moments(bets, self.payoffs.means, self.payoffs.squares))
            best = merits.argmax(axis=1)
            slopes = slopes[rows, best, None] * _NUDGES
        return merits[rows, best], bets[rows, best]

    def _rounded(self, bets: Values) -> Fit:
        base, chip = bets[0], self.limits.chip
        top = min(floor(base * self.limits.spread / chip + _SLACK) * chip, self._amounts[-1])
        amounts = self._amounts[(base <= self._amounts) & (self._amounts <= top + _SLACK)]
        if self.limits.spread % 1 == 0:  # so many times the base is as easy to bet
            amounts = np.union1d(amounts, top)
        starts, levels = _grouped(bets, self.payoffs.squares)
        nearest = [int(np.abs(amounts - level).argmin()) for level in levels[1:]]
        choices = [amounts[max(place - _REACH, 0) : place + _REACH + 1] for place in nearest]
        return self._best_of(starts, np.array(list(product([base], *choices))), SMALLEST_RAISE)

    def _best_of(self, starts: Places, ramps: Values, smallest_raise: float) -> Fit:
        """`starts` are the places among the counts from which each bet of a ramp is made."""
        ramps = ramps[ramps[:, 0] >= self._amounts[0] - _SLACK]
        is_raise = np.abs(np.diff(ramps)) > _SLACK
        is_clear = ramps[:, 1:] >= ramps[:, :-1] * smallest_raise - _SLACK
        allowed = (is_clear | ~is_raise).all(axis=1)
        allowed &= ramps[:, -1] <= ramps[:, 0] * self.limits.spread + _SLACK
        sums = (
            np.add.reduceat(each, starts) for each in (self.payoffs.means, self.payoffs.squares)
        )
        evs, needed = self._moments(ramps, *sums)
        merits = self._merit(evs, needed, 1 + _RAISE_COST * is_raise.sum(axis=1))
        best = int(np.where(allowed, merits, -np.inf).argmax())
        bets = zip(self.payoffs.counts[starts].tolist(), ramps[best].round(2).tolist(), strict=True)
        figures = (float(each[best]) for each in (merits, evs, needed))
        return Fit(bet_changes(dict(bets)), *figures)

    def _moments(self, bets: Values, means: Values, squares: Values) -> tuple[Values, Values]:
        """A round's EV, and the bankroll that holds it to the risk. Counts are on the last axis."""
        idle = self.table.table_minimum or bets[..., 0]
        ev = bets @ means + idle * self.payoffs.idle_mean
        variance = bets**2 @ squares + idle**2 * self.payoffs.idle_square - ev**2
        return ev, -log(self.limits.risk) * variance / (2 * np.maximum(ev, _SLACK))

    def _merit(self, ev: Values, needed: Values, handicap: Values | float = 1) -> Values:
        """Above 0 within the risk, by EV; then down to −1, the safest first; then the losers."""
        bankroll = self.limits.bankroll
        too_risky = bankroll / (bankroll + needed * handicap) - 1
        winning = np.where(needed * _HEADROOM <= bankroll, ev / handicap, too_risky)
        return np.asarray(np.where(ev > 0, winning, ev * handicap - 1))


def _grouped(bets: Values, weights: Values) -> tuple[Places, list[float]]:
    """Where each of a few groups of counts starts, and its mean bet. The likest join first."""
    starts = [0, *(np.flatnonzero(np.diff(bets)) + 1).tolist()]
    levels, sizes = bets[starts].tolist(), np.add.reduceat(weights, starts).tolist()
    while len(starts) > MOST_RAISES + 1:
        losses = [
            (levels[n + 1] - levels[n]) ** 2 / (1 / sizes[n] + 1 / sizes[n + 1])
            for n in range(len(starts) - 1)
        ]
        n = losses.index(min(losses))
        levels[n : n + 2] = [float(np.average(levels[n : n + 2], weights=sizes[n : n + 2]))]
        sizes[n : n + 2] = [sizes[n] + sizes[n + 1]]
        del starts[n + 1]
    return np.array(starts), levels
