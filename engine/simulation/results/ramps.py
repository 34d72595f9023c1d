"""Other ramps for a finished run, valued at once by reweighting its results by count.

Which rounds are played, and on how many spots, stays as it was in the run.
"""

import math
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np
from pydantic import Field

from upcard.engine.common.estimates import Estimate, Values, divided, variance
from upcard.engine.common.fields import Amount, Risk
from upcard.engine.common.validation import Frozen
from upcard.engine.counting.count import Rounding
from upcard.engine.errors import InputError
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

USUAL_SPREAD, MAX_SPREAD = 8, 1000
USUAL_CHIP = 5
_STEPS_OFFERED = 5  # above the first count that favours the player
_SMALLEST_BETS_TRIED = 120
_SLOPES = np.geomspace(5, 20_000, 160)  # smallest bets for each unit of edge over variance
_NUDGES = (_SLOPES[1] / _SLOPES[0]) ** np.linspace(-1, 1, 41)  # from one slope to its neighbours
_UNIT_PLACES = 8


class RampLimits(Frozen):
    """What the best ramp must keep to."""

    bankroll: Money
    spread: Amount = Field(ge=1, le=MAX_SPREAD)
    chip: Money
    risk: Risk


class Amounts(Frozen):
    """Bets in money by count, as they were typed."""

    bets: dict[CountLevel, Money] = Field(min_length=1, max_length=2 * MAX_STEPS)


class BestRamp(NamedTuple):
    plan: Plan
    meets_risk: bool  # if not, it is the ramp with the least risk
    earnings: Earnings
    bets: dict[float, float]  # in money, from each count at which the bet changes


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

    def is_approximate(self, plan: Plan) -> bool:
        """Whether a step of the ramp falls between the quarters of an unrounded count."""
        between = any(count * FINE_STEPS % 1 for count, _ in plan.bets.ramp.steps)
        return between and plan.count.rounding == Rounding.NONE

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

    def best(self, limits: RampLimits) -> BestRamp:
        """The most money an hour within the risk. Bets rise in step with edge over variance."""
        if not self.is_possible:
            raise InputError("This run has too few rounds at different counts to fit a ramp to.")
        plan = self.result.plan.changed(bankroll=limits.bankroll, risk=limits.risk)
        ranked = (self._best_from(least, limits, plan) for least in self._smallest_bets(limits))
        (meets_risk, _), bets = max(ranked, key=lambda candidate: candidate[0])
        plan = self._betting(plan, bets)
        return BestRamp(plan, meets_risk, self.earnings(plan), bet_changes(self.steps(plan)))

    def _betting(self, plan: Plan, bets: Values) -> Plan:
        return with_bets(plan, dict(zip(self._all_counts.tolist(), bets.tolist(), strict=True)))

    def usual_limits(self) -> RampLimits:
        """The run's own bankroll and risk, and its spread if it has one."""
        plan, sizes = self.result.plan, list(self.result.bet_sizes)
        spread = max(sizes) / min(sizes) if len(sizes) > 1 and min(sizes) else USUAL_SPREAD
        chip = USUAL_CHIP if plan.bets.smallest_bet % USUAL_CHIP == 0 else plan.bets.smallest_bet
        spread = min(round(spread, 1), MAX_SPREAD)
        return RampLimits(bankroll=plan.bankroll, spread=spread, chip=chip, risk=plan.risk)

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

    def _smallest_bets(self, limits: RampLimits) -> list[float]:
        table = self.result.plan.bets
        fewest = math.ceil(round((table.table_minimum or limits.chip) / limits.chip, 6))
        most = math.floor(min(table.largest_bet, limits.bankroll) / limits.chip)
        if fewest * limits.chip > table.largest_bet:
            raise InputError("No bet in chips of that size is within the table's limits.")
        chips = np.geomspace(fewest, max(fewest, most), _SMALLEST_BETS_TRIED)
        return [float(number) * limits.chip for number in np.unique(np.round(chips))]

    def _best_from(
        self, least: float, limits: RampLimits, plan: Plan
    ) -> tuple[tuple[bool, float], Values]:
        """The rank, and the bets by count, of the best ramp whose smallest bet is `least`."""
        keys, _ = self._ranked(_SLOPES, least, limits, plan)
        keys, bets = self._ranked(_SLOPES[keys.index(max(keys))] * _NUDGES, least, limits, plan)
        return max(keys), bets[keys.index(max(keys))]

    def _ranked(
        self, slopes: Values, least: float, limits: RampLimits, plan: Plan
    ) -> tuple[list[tuple[bool, float]], Values]:
        """For each slope: its rank (whether it meets the risk, then what it pays), and its bets."""
        chip, rounds = limits.chip, self.result.rounds
        top = math.floor(round(min(least * limits.spread, plan.bets.largest_bet) / chip, 6)) * chip
        bets = np.clip(
            np.round(np.outer(slopes * least, self._kelly_shares) / chip) * chip, least, top
        )
        profits, squares = _totals(self._sums, bets, plan.bets.model_copy(update={"unit": least}))
        evs, mean_squares, keys = (profits / rounds).tolist(), (squares / rounds).tolist(), []
        for ev, mean_square in zip(evs, mean_squares, strict=True):
            outlook = RiskFigures(ev, mean_square - ev * ev, limits.bankroll, limits.risk)
            meets_risk = outlook.risk_of_ruin <= limits.risk
            keys.append((meets_risk, ev / mean_square if ev > 0 and not meets_risk else ev))
        return keys, bets

    def best_score(self, spread: float) -> float | None:
        """With bets of any size from one to `spread`: a fair way to rank counts and games."""
        if not self.is_possible:
            return None
        _, ev, square = self._top_score(np.clip(np.outer(_SLOPES, self._kelly_shares), 1, spread))
        return RiskFigures(ev, square - ev**2, 1, 1).score

    def best_for_score(self, plan: Plan, smallest: float, largest: float) -> Plan:
        """`plan`, betting between these amounts in halves of the smallest."""
        halves = np.round(2 * np.outer(_SLOPES, self._smooth_shares)) / 2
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


def with_bets(plan: Plan, amounts: dict[float, float]) -> Plan:
    """The plan with these bets in money, from each count up. The lowest count's is the unit."""
    (_, unit), *higher = sorted((count, round(amount, 2)) for count, amount in amounts.items())
    changes = bet_changes(dict(higher), unit).items()
    steps = [(count, min(round(bet / unit, _UNIT_PLACES), MAX_UNITS)) for count, bet in changes]
    ramp = Ramp(tuple(steps[:MAX_STEPS]))
    return plan.changed(bets=None, kelly=None).changed(game={"unit": unit}, bets={"ramp": ramp})
