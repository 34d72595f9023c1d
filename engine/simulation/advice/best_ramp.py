"""The best ramp for a plan: fitted on one set of shoes, and valued on the plan's own.

Round bets tip one way or the other on the least noise, so a ramp fitted to each run would change
with the seed, and flatter itself too. A run can only take one chip off a bet, to keep to the risk.
"""

import json
from collections.abc import Callable
from dataclasses import replace
from functools import lru_cache
from typing import NamedTuple

from upcard.engine.common.blocks import Runner
from upcard.engine.errors import InputError
from upcard.engine.simulation.advice.ramp_search import Prospect, RampLimits, RampSearch
from upcard.engine.simulation.plan.pace import rounds_for_seats
from upcard.engine.simulation.plan.plan import Plan
from upcard.engine.simulation.results.earnings import Earnings
from upcard.engine.simulation.results.ramps import Payoffs, Reweighting, left_out, with_bets
from upcard.engine.simulation.run import pilot_run, simulate

FITTING_ROUNDS = 10_000_000  # for one seat
FITTING_SEED = 2121


class BestRamp(NamedTuple):
    bets: dict[float, float]  # in money, from each count at which the bet changes
    prospect: Prospect
    earnings: Earnings
    rounding_cost: float  # what the unrounded ramp would add, in money an hour

    @property
    def plan(self) -> Plan:
        return self.earnings.plan


def best_ramp(run: Reweighting, limits: RampLimits) -> BestRamp:
    """The most money an hour within the risk, valued at once, and so without cover or bet slips.

    Spots and back-counting stay as they were in the run.
    """
    return _best(run.result.plan, limits, lambda plan, bets: run.earnings(with_bets(plan, bets)))


def best_ramp_by_runs(plan: Plan, limits: RampLimits, runner: Runner) -> BestRamp:
    """The same, in the plan's own unit, and valued by running the whole plan with it."""

    def run_with(plan: Plan, bets: dict[float, float]) -> Earnings:
        return simulate(with_bets(plan, bets, keeps_unit=True), runner).earnings

    return _best(plan, limits, run_with, may_refit=bool(left_out(plan)))


def _best(
    plan: Plan,
    limits: RampLimits,
    value: Callable[[Plan, dict[float, float]], Earnings],
    may_refit: bool = False,
) -> BestRamp:
    plan = plan.changed(bankroll=limits.bankroll, risk=limits.risk)
    search = RampSearch(_payoffs(_fitting_key(plan), FITTING_ROUNDS), limits, plan.bets)
    fit = search.best()
    earnings, prospect = value(plan, fit.bets), fit.prospect
    cost = search.rounding_cost(fit) * plan.rounds_per_hour
    if prospect == Prospect.WITHIN_RISK and (needed := _shortfall(earnings)):
        bankroll = limits.bankroll * fit.bankroll_needed / needed
        search = replace(search, limits=limits.model_copy(update={"bankroll": bankroll}))
        safer = search.trimmed(fit)
        if safer.prospect != prospect and may_refit:  # cover can cost far more than a chip
            safer = search.best()
            prospect = safer.prospect
        fit, earnings = safer, value(plan, safer.bets)
    if not (earnings.wins or earnings.is_too_short):
        prospect = Prospect.LOSES
    return BestRamp(fit.bets, prospect, earnings, cost)


def _shortfall(earnings: Earnings) -> float | None:
    """The bankroll that the risk needs, if that is more than the plan has."""
    needed = None if earnings.is_too_short else earnings.figure("bankroll_for_risk")
    return needed if needed and needed > earnings.plan.bankroll else None


def _fitting_key(plan: Plan) -> str:
    """The plan without what cannot change the results by count."""
    game = {"unit": 1, "table_minimum": None, "table_maximum": None, "rounds_per_hour": 100}
    unset = dict.fromkeys(("bets", "kelly", "cover", "trip", "precision", "relative_precision"))
    usual = {"name": "", "rounds": 1, "bankroll": 1, "risk": 0.5, "seed": FITTING_SEED}
    return json.dumps(plan.changed(game=game, **unset, **usual).to_data())


@lru_cache(maxsize=64)
def _payoffs(key: str, rounds: int) -> Payoffs:
    plan = Plan.of(**json.loads(key))
    payoffs = Reweighting(pilot_run(plan, Runner(), rounds_for_seats(plan, rounds))).payoffs
    if not len(payoffs.counts):
        raise InputError("No round is played, so there are no bets to fit.")
    return payoffs
