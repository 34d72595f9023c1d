"""Other ramps for a finished run, valued at once by reweighting its results by count.

Which rounds are played, and on how many spots, stays as it was in the run.
"""

import math
from dataclasses import dataclass
from enum import StrEnum
from functools import cached_property
from typing import NamedTuple

import numpy as np
from pydantic import Field

from upcard.engine.common.estimates import Estimate, Values, divided, variance
from upcard.engine.common.validation import Frozen
from upcard.engine.counting.count import MAX_COUNT, Rounding
from upcard.engine.play.bets import MAX_STEPS, MAX_UNITS, Ramp
from upcard.engine.play.setup import CountLevel, Money, Stakes, bet_changes
from upcard.engine.simulation.kernels.records import AT_MINIMUM, PLAYED
from upcard.engine.simulation.kernels.sums import FINE_STEPS, PROFIT, ROUNDS, SPOTS, SQUARES
from upcard.engine.simulation.plan.plan import Plan
from upcard.engine.simulation.results.by_count import (
    ENOUGH_ROUNDS,
    bet_counts,
    reweighted,
    rising,
    whole_counts,
)
from upcard.engine.simulation.results.earnings import Earnings, RiskFigures
from upcard.engine.simulation.results.result import Result

SLOPES = np.geomspace(5, 20_000, 160)  # smallest bets for each unit of edge over variance
_STEPS_OFFERED = 5  # above the first count that favours the player
_UNIT_PLACES = 8


class Payoffs(NamedTuple):
    """What a bet of one at each whole count adds to a round's mean, and to its mean square."""

    counts: Values  # those that are played, rising
    means: Values
    squares: Values
    idle_mean: float = 0  # the same for the rounds that are sat out at the smallest bet
    idle_square: float = 0


class LeftOut(StrEnum):
    """What only a run can value, as it makes a bet other than the ramp's."""

    COVER = "cover"
    BET_SLIPS = "bet slips"


def left_out(plan: Plan) -> list[LeftOut]:
    parts = {LeftOut.COVER: plan.cover.is_used, LeftOut.BET_SLIPS: plan.mistakes.bet_slip_rate}
    return [part for part, is_there in parts.items() if is_there]


class Amounts(Frozen):
    """Bets in money by count, as they were typed."""

    bets: dict[CountLevel, Money] = Field(min_length=1, max_length=2 * MAX_STEPS)


@dataclass(frozen=True)
class Reweighting:
    result: Result

    @cached_property
    def _sums(self) -> Values:
        """By status and count: rounds, profit and squares for a bet of one on each spot."""
        return self._in_bets(self.result.sums.by_count)

    def _in_bets(self, sums: Values) -> Values:
        ticks = self.result.ticks
        return np.asarray(sums[..., : SQUARES + 1] / [1, ticks, ticks**2])

    @cached_property
    def _all_counts(self) -> Values:
        return np.array(whole_counts(self.result), float)

    @cached_property
    def _known(self) -> list[int]:
        rounds = self._sums[PLAYED, :, ROUNDS]
        return [place for place, played in enumerate(rounds) if played >= ENOUGH_ROUNDS]

    @property
    def is_possible(self) -> bool:
        """Whether the run has enough rounds at more than one count."""
        return len(self._known) > 1

    def earnings(self, plan: Plan) -> Earnings:
        """For the run's plan with another ramp, unit, bankroll or risk."""
        unit, result = plan.bets.unit, self.result
        counts, sums = bet_counts(result)
        profit, squares = _totals(self._in_bets(sums), _bets(plan, counts), plan.bets)
        spread = variance(result.rounds, float(profit), float(squares)) or 0.0
        sd = math.sqrt(spread) / unit
        ev = float(profit) / result.rounds / unit
        if result.plan.remove_luck:
            return Earnings(
                reweighted(result, ev, self._mean_bets(plan) / unit), Estimate(sd), plan
            )
        # Rounds of one shoe are taken to be as related as they were in the run itself.
        own = result.earnings
        error = own.ev.error and own.sd.value and own.ev.error * sd / own.sd.value
        return Earnings(Estimate(ev, error), Estimate(sd), plan)

    def _mean_bets(self, plan: Plan) -> Values:
        """In money, at each whole count."""
        counts, sums = bet_counts(self.result)
        played, idle = sums[PLAYED, :, ROUNDS], sums[AT_MINIMUM, :, ROUNDS]
        staked = _bets(plan, counts) * played + plan.bets.smallest_bet * idle
        money, rounds = np.reshape([staked, played + idle], (2, len(self._all_counts), -1)).sum(2)
        return np.asarray(money / np.maximum(rounds, 1))

    def untallied(self, plan: Plan) -> list[float]:
        """The ramp's steps that split one of the run's tallies, and so need a run of their own."""
        count, rounds = plan.count, self._sums[..., ROUNDS].sum(axis=0)
        # Quarters are not kept apart for the rounds that are sat out at the smallest bet.
        parts = 1 if self._sums[AT_MINIMUM, :, ROUNDS].any() else FINE_STEPS

        def splits(at: float) -> bool:
            if not count.lowest < at <= count.highest:  # a rounded count's tallies are whole
                is_rounded = count.rounding != Rounding.NONE
                return is_rounded and at <= count.lowest and at > np.floor(count.lowest)
            if not self._all_counts[0] < at <= self._all_counts[-1]:
                return bool(rounds[-1 if at > self._all_counts[0] else 0]) and abs(at) < MAX_COUNT
            if count.rounding == Rounding.NONE:
                return at * parts % 1 != 0
            return math.ceil(at) > count.highest  # which is then not whole

        return [at for at, _ in plan.bets.ramp.steps if splits(at)]

    @property
    def payoffs(self) -> Payoffs:
        played, idle = self._sums[PLAYED] / self.result.rounds, self._sums[AT_MINIMUM].sum(axis=0)
        met, idle = played[:, SQUARES] > 0, idle / self.result.rounds
        sums = played[met, PROFIT], played[met, SQUARES]
        return Payoffs(self._all_counts[met], *sums, idle[PROFIT], idle[SQUARES])

    def average_bet(self, plan: Plan) -> float | None:
        """In money, over all spots, in the rounds that are played."""
        counts, sums = bet_counts(self.result)
        staked = _bets(plan, counts) @ sums[PLAYED, :, SPOTS]
        staked += plan.bets.smallest_bet * sums[AT_MINIMUM, :, SPOTS].sum()
        return divided(float(staked), self.result.rounds_played)

    @cached_property
    def _kelly_shares(self) -> Values:
        """The share of a bankroll that Kelly would bet at each count."""
        known = self._sums[PLAYED][self._known]
        shares = rising(known[:, PROFIT] / known[:, SQUARES], known[:, SQUARES])
        return np.interp(np.arange(len(self._all_counts)), self._known, shares)

    @cached_property
    def _smooth_shares(self) -> Values:
        """Kelly's shares fitted to a cubic, which takes out most of each count's own luck."""
        known, degree = self._sums[PLAYED][self._known], min(3, len(self._known) - 1)
        shares, weights = known[:, PROFIT] / known[:, SQUARES], known[:, SQUARES]
        curve = np.polynomial.Polynomial.fit(self._known, shares, degree, w=np.sqrt(weights))
        smooth = rising(np.asarray(curve(np.array(self._known))), weights)
        return np.interp(np.arange(len(self._all_counts)), self._known, smooth)

    def _betting(self, plan: Plan, bets: Values) -> Plan:
        return with_bets(plan, dict(zip(self._all_counts.tolist(), bets.tolist(), strict=True)))

    def steps(self, plan: Plan) -> dict[float, float]:
        """A ramp's bets in money, over the counts at which a player might want to step."""
        counts = self._all_counts[self._known].astype(int)
        favourable = counts[self._kelly_shares[self._known] > 0]
        turn = int(favourable[0] if len(favourable) else counts[-1])
        is_whole = plan.count.rounding != Rounding.NONE
        starts = [math.ceil(count) if is_whole else count for count, _ in plan.bets.ramp.steps]
        starts = [count for count in starts if abs(count - turn) <= MAX_STEPS // 2]
        lowest, highest = min([turn, *starts]), max([turn + _STEPS_OFFERED, *starts])
        offered = sorted({*range(math.ceil(lowest) - 1, math.floor(highest) + 1), *starts})
        return {count: plan.bets.amount(count) for count in offered}

    def best_score(self, spread: float) -> float | None:
        """With bets of any size from one to `spread`: a fair way to rank counts and games."""
        if not self.is_possible:
            return None
        _, ev, square = self._top_score(np.clip(np.outer(SLOPES, self._kelly_shares), 1, spread))
        return RiskFigures(ev, square - ev**2, 1, 1).score

    def best_for_score(self, plan: Plan, smallest: float, largest: float) -> Plan:
        """`plan`, betting between these amounts in halves of the smallest."""
        halves = np.round(2 * np.outer(SLOPES, self._smooth_shares)) / 2
        bets = self._top_score(np.clip(halves, 1, largest / smallest))[0] * smallest
        return self._betting(plan, bets)

    def _top_score(self, ramps: Values) -> tuple[Values, float, float]:
        """Of these ramps in units, the one with the best SCORE, and its mean and mean square."""
        totals = _totals(self._sums, ramps, Stakes(unit=1))
        evs, squares = (total / self.result.rounds for total in totals)
        best = int(np.argmax(evs / np.sqrt(squares)))
        return ramps[best], float(evs[best]), float(squares[best])


def _bets(plan: Plan, counts: Values) -> Values:
    return np.array([plan.bets.amount(count) for count in counts])


def _totals(sums: Values, bets: Values, table: Stakes) -> tuple[Values, Values]:
    """The profit and its squares. `bets` are in money, with counts on the last axis."""
    bets = np.clip(bets, table.table_minimum or 0, table.largest_bet)
    played, idle = sums[PLAYED], sums[AT_MINIMUM].sum(axis=0)
    profit = bets @ played[:, PROFIT] + table.smallest_bet * idle[PROFIT]
    return profit, bets**2 @ played[:, SQUARES] + table.smallest_bet**2 * idle[SQUARES]


def with_bets(plan: Plan, amounts: dict[float, float], keeps_unit: bool = False) -> Plan:
    """The plan with these bets in money, from each count up.

    The lowest count's becomes the unit. If the plan `keeps_unit`, it is a step below every count.
    """
    (_, base), *higher = sorted((count, round(amount, 2)) for count, amount in amounts.items())
    unit = plan.bets.unit if keeps_unit else base
    changes = bet_changes({-MAX_COUNT: base} | dict(higher), unit).items()
    steps = [(count, min(round(bet / unit, _UNIT_PLACES), MAX_UNITS)) for count, bet in changes]
    ramp = Ramp(tuple(steps[:MAX_STEPS]))
    return plan.changed(bets=None, kelly=None).changed(game={"unit": unit}, bets={"ramp": ramp})
