"""Running a study, and the figures that follow from it. Insurance is left out of all of them."""

from dataclasses import dataclass
from functools import partial
from typing import Any

import numpy as np

from upcard.engine.common.blocks import Runner, run_blocks
from upcard.engine.common.estimates import UNDEFINED, Estimate
from upcard.engine.errors import InputError
from upcard.engine.study.findings import ALL, BettingWay, StudyFindings
from upcard.engine.study.plan import StudyPlan
from upcard.engine.study.pricing import Pricer
from upcard.engine.study.totals import Formula, Means, ShoeTotals

_ROUNDS_PER_BLOCK = 24  # under half a second, so that a run stops soon after it is told to
_CARDS_PER_ROUND = 5
_NEGLIGIBLE = 1e-12


@dataclass(frozen=True)
class Study:
    """Systems are numbered from 0, in the plan's order."""

    plan: StudyPlan
    findings: StudyFindings
    partial: bool
    seconds: float

    @property
    def totals(self) -> ShoeTotals:
        return self.findings.groups[ALL]

    def system_ev(self, system: int) -> Estimate:
        return self.totals.estimate(lambda mean: mean["basic"] + mean[f"gain_{system}"])

    def playing_efficiency(self, system: int, less: int | None = None) -> Estimate:
        """The share of perfect play's gain over the chart that a system wins, on flat bets.

        With `less`, its lead over that other system on the same shoes.
        """

        def share(mean: Means) -> Any:
            rival = 0 if less is None else mean[f"gain_{less}"]
            return (mean[f"gain_{system}"] - rival) / mean["perfect_gain"]

        return self._if_positive(lambda mean: mean["perfect_gain"], share)

    def edge_sd(self) -> Estimate:
        """How much the edge with perfect play varies from round to round."""
        return self._if_positive(_edge_variance, lambda mean: np.sqrt(_edge_variance(mean)))

    def edge_per_count(self) -> Estimate:
        """The slope of the straight line that best predicts the perfect edge from the count."""
        return self._if_positive(_count_variance, _slope)

    def edge_at_zero(self) -> Estimate:
        return self._if_positive(_count_variance, lambda m: m["perfect"] - _slope(m) * m["count"])

    def variance_explained(self) -> Estimate:
        """The share of the edge's variance that a straight line on the count accounts for."""
        return self._if_positive(
            _count_variance, lambda m: _slope(m) ** 2 * _count_variance(m) / _edge_variance(m)
        )

    def betting_sd(self, way: str) -> Estimate:
        """The SD of one round's result in money, rounds with no bet included."""
        return self.totals.estimate(partial(_sd, way))

    def at_equal_risk(self, way: str) -> Estimate:
        """The mean profit a round, with bets scaled to swing as much as bets by exact edge do."""
        return self._if_positive(_best_profit, partial(_at_equal_risk, way))

    def share_captured(self, way: str, less: str | None = None) -> Estimate:
        """The profit at equal risk, as a share of what bets by exact edge win.

        With `less`, its lead over that other way of betting on the same shoes.
        """

        def share(mean: Means) -> Any:
            rival = 0 if less is None else _at_equal_risk(less, mean)
            return (_at_equal_risk(way, mean) - rival) / _best_profit(mean)

        return self._if_positive(_best_profit, share)

    def _if_positive(self, divisor: Formula, formula: Formula) -> Estimate:
        is_defined = (self.totals.estimate(divisor).value or 0) > _NEGLIGIBLE
        return self.totals.estimate(formula) if is_defined else UNDEFINED


def run_study(plan: StudyPlan, runner: Runner | None = None) -> Study:
    """One seed gives one result on any number of threads or machines."""
    pricer = Pricer.of(plan)
    rounds = min(plan.per_shoe or plan.cut_card, 1 + plan.cut_card // _CARDS_PER_ROUND)
    size = max(1, _ROUNDS_PER_BLOCK // rounds)
    if not (runner and runner.scheduler):
        pricer.warm_up()
    blocks = -(-plan.shoes // size)
    run = run_blocks(partial(_study_block, pricer, size), blocks, StudyFindings.merged, runner)
    if not run.value.groups:
        raise InputError(
            "Every round that was picked had too few cards left for an exact value. "
            "Deal more shoes, or deal them less deeply."
        )
    return Study(plan, run.value, run.partial, run.seconds)


def _study_block(pricer: Pricer, size: int, block: int) -> StudyFindings:
    numbers = range(block * size, min((block + 1) * size, pricer.plan.shoes))
    rounds = [picked for number in numbers for picked in pricer.rounds_of(number)]
    return StudyFindings.of(pricer.plan, rounds)


def _edge_variance(mean: Means) -> Any:
    return mean["perfect_squared"] - mean["perfect"] ** 2


def _count_variance(mean: Means) -> Any:
    return mean["count_squared"] - mean["count"] ** 2


def _slope(mean: Means) -> Any:
    return (mean["count_by_perfect"] - mean["count"] * mean["perfect"]) / _count_variance(mean)


def _sd(way: str, mean: Means) -> Any:
    return np.sqrt(mean[f"{way}_square"] - mean[f"{way}_expected"] ** 2)


def _at_equal_risk(way: str, mean: Means) -> Any:
    return mean[f"{way}_expected"] * _sd(BettingWay.BY_EDGE, mean) / _sd(way, mean)


def _best_profit(mean: Means) -> Any:
    return mean[f"{BettingWay.BY_EDGE}_expected"]
