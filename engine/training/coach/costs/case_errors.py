"""How often a player misses each of a group of cases, and what that costs them."""

from collections import defaultdict
from collections.abc import Mapping
from typing import NamedTuple

import numpy as np

from upcard.engine.strategy.by_count import Floats
from upcard.engine.training.coach.costs.habits import REPEATED
from upcard.engine.training.coach.costs.miss_rates import DRAWS, MissRates, UsualMisses, miss_rates
from upcard.engine.training.coach.costs.prices import Price, PriceList
from upcard.engine.training.coach.record.tallies import ReplyWeights
from upcard.engine.training.coach.record.topics import Case

_AFTER_A_RIGHT_START = 0.25  # what is left of a hand's chance of not being known
_OFTEN = 1 / 3  # a hand that is missed again, and this often, is never put down to slips
_CAREFUL_ANSWERS = 30  # right ones that everyone starts with, so that one slip is not a rate
_UNSEEN_REPLY = 0.25  # the weight given to the likeliest slip, beside the mistakes on record


class Uncertain(NamedTuple):
    """A best estimate, which is 0 until some mistake is on record, and draws."""

    value: float
    draws: Floats

    @classmethod
    def of(cls, draws: Floats, is_shown: bool) -> "Uncertain":
        return cls(float(draws.mean()) * is_shown, draws)


class CaseError(NamedTuple):
    """How a player does on one case."""

    tally: ReplyWeights
    rate: float  # the estimated share of times that it is missed
    cost: Uncertain  # in money an hour
    may_be_a_slip: bool = False  # the hand is more likely known than not, whatever was missed


def hand_errors(
    tallies: Mapping[Case, ReplyWeights],
    usual: UsualMisses,
    prices: PriceList,
    random: np.random.Generator,
) -> dict[Case, CaseError]:
    """Hands that began right are judged by their later answers, apart from the others.

    So what a learner had yet to learn is not charged to the hands that they always knew. A careless
    player has no such hands, so half of the draws, which give the range, take all hands as alike.
    """
    found = priced(tallies, miss_rates(counts_of(tallies), usual, random), prices, random)
    if known := {case: tally for case, tally in tallies.items() if tally.began_right}:
        likelier = usual._replace(gaps=usual.gaps * _AFTER_A_RIGHT_START)
        rates = miss_rates(_later_counts(known), likelier, random)
        for case, error in priced(known, rates, prices, random).items():
            error.cost.draws[::2] = found[case].cost.draws[::2]
            found[case] = error
    return found


def counts_of(tallies: Mapping[Case, ReplyWeights]) -> Floats:
    return np.array([(each.mistakes, each.answers) for each in tallies.values()], float)


def _later_counts(began_right: Mapping[Case, ReplyWeights]) -> Floats:
    """Without the first answers, which were picked for being right."""
    mistakes, answers = counts_of(began_right).reshape(-1, 2).T
    return np.column_stack([mistakes, np.maximum(answers - 1, mistakes)])


def slip_rate(hands: Mapping[Case, ReplyWeights]) -> float:
    """How often, across the chart, a hand that began right is missed."""
    mistakes, answers = _later_counts({c: t for c, t in hands.items() if t.began_right}).sum(axis=0)
    return float(mistakes / (answers + _CAREFUL_ANSWERS))


def priced(
    tallies: Mapping[Case, ReplyWeights],
    rates: MissRates,
    prices: PriceList,
    random: np.random.Generator,
) -> dict[Case, CaseError]:
    """The best estimates are 0 until one of these cases has a mistake on record."""
    is_shown, found = any(tally.shows_a_mistake for tally in tallies.values()), {}
    by_case = zip(rates.means.tolist(), rates.doubts.tolist(), rates.draws.T, strict=True)
    for (case, tally), (rate, doubt, draws) in zip(tallies.items(), by_case, strict=True):
        loss, losses = _loss(tally, prices.cases[case], random)
        cost = Uncertain(rate * loss * is_shown, draws * losses)
        is_often = tally.mistakes >= max(REPEATED, _OFTEN * tally.answers)
        found[case] = CaseError(tally, rate * is_shown, cost, doubt < 1 / 2 and not is_often)
    return found


def _loss(
    tally: ReplyWeights, price: Price, random: np.random.Generator
) -> tuple[float, Floats | float]:
    """The hourly cost of always missing the case as this player does: the mean, and draws."""
    weights: dict[float, float] = defaultdict(float)
    for reply, weight in (*tally.wrong.items(), (None, _UNSEEN_REPLY)):
        weights[price.loss(reply)] += weight
    if len(weights) == 1:
        return price.usual_loss, price.usual_loss
    losses, shares = np.array(list(weights.items())).T
    return float(losses @ shares / shares.sum()), random.dirichlet(shares, DRAWS) @ losses
