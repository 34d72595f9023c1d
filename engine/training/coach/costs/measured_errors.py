"""One player's errors: how often they miss each case, and so what it costs them an hour.

Every cost comes with draws from its posterior, so that any sum of costs has a range.
"""

from collections import defaultdict
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np

from upcard.engine.play.profile import Profile
from upcard.engine.strategy.by_count import Floats
from upcard.engine.training.coach.costs import counting_errors
from upcard.engine.training.coach.costs.habits import REPEATED, Habit, habits_shown
from upcard.engine.training.coach.costs.miss_rates import DRAWS, MissRates, UsualMisses, miss_rates
from upcard.engine.training.coach.costs.prices import Price, PriceList
from upcard.engine.training.coach.record import topics
from upcard.engine.training.coach.record.memory import Memory
from upcard.engine.training.coach.record.tallies import ReplyWeights
from upcard.engine.training.coach.record.topics import Case, CasePart, Topic
from upcard.engine.training.grading.answers import Skill

# Standard errors of the prices themselves, as shares: see benchmarks/leak_prices.py. A counter's
# leave out that a play which uses more cards also leaves fewer rounds at a good count.
FLAT_PRICE_ERROR, COUNTER_PRICE_ERROR = 0.05, 0.12

# Each table of the chart is split by what the next best play gives up, in bets, with `usual` rates.
_DIFFICULTIES = {0.08: 0.4, 0.3: 0.12, np.inf: 0.015}
_USUAL_RATE, _USUAL_TAG_RATE, _USUAL_HABIT_RATE = 0.3, 0.05, 2.0
_AFTER_A_RIGHT_START = 0.25  # what is left of a hand's chance of not being known
_OFTEN = 1 / 3  # a hand that is missed again, and this often, is never put down to slips
_SLIPS_REACH = 3  # slips in one group may be about this many times as common as across the chart
_CAREFUL_ANSWERS = 30  # right ones that everyone starts with, so that one slip is not a rate
_UNSEEN_REPLY = 0.25  # the weight given to the likeliest slip, beside the mistakes on record
_CLEAR_BIAS = 0.15  # decks
_SEED = 21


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


@dataclass
class MeasuredErrors:
    """The errors by case, and the sizes of those in counting as a plan's `mistakes` takes them."""

    cases: dict[Case, CaseError] = field(default_factory=dict)
    habits: dict[Case, Habit] = field(default_factory=dict)  # the common one that covers each case
    miss_rate: float = 0.0
    wrong_tag_rate: float = 0.0
    deck_bias: float = 0.0
    deck_spread: float = 0.0

    @property
    def has_clear_deck_bias(self) -> bool:
        return abs(self.deck_bias) >= max(_CLEAR_BIAS, self.deck_spread / 2)


def measure_errors(memories: Mapping[Topic, Memory], prices: PriceList) -> MeasuredErrors:
    """Skills with no answers at all are left out. The same record always gives the same draws."""
    random, tallies, errors = np.random.default_rng(_SEED), _tallies(memories), MeasuredErrors()
    measured = {case.topic.skill for case in tallies}
    habits = habits_shown(tallies, prices)
    errors.habits = {c: h.name for h in habits if isinstance(h.name, Habit) for c in h.cases}
    # A habit's cases are judged together, and its misses cast no doubt on any others.
    covered = {case: place for place, habit in enumerate(habits) for case in habit.cases}
    groups: dict[tuple[object, float], list[Case]] = defaultdict(list)
    for case, price in prices.cases.items():
        if case in covered:
            groups[covered[case], _USUAL_HABIT_RATE].append(case)
        elif case.topic.skill in measured:
            groups[_group(case, price)].append(case)
    hands = {
        case: tally
        for case, tally in tallies.items()
        if case.topic.skill == Skill.CHART and case in prices.cases and case not in covered
    }
    gaps, slips = _gaps_in_chart(hands, prices), _SLIPS_REACH * _slip_rate(hands)
    tag_rates = Uncertain(0.0, np.zeros(DRAWS))
    for (name, usual), cases in groups.items():
        tallied = {case: tallies.get(case) or ReplyWeights({}, {}) for case in cases}
        if cases[0].topic.skill == Skill.CHART and cases[0] not in covered:
            errors.cases |= _hand_errors(
                tallied, UsualMisses(max(usual, slips), usual * gaps), prices, random
            )
            continue
        rates = miss_rates(_counts(tallied), UsualMisses(usual, usual), random)
        errors.cases |= _priced(tallied, rates._replace(doubts=np.ones(len(cases))), prices, random)
        if name == Skill.TAGS:
            shares = np.array([prices.cases[case].times for case in cases])
            means = np.array([errors.cases[case].rate for case in cases])
            tag_rates = Uncertain(float(means @ shares), rates.draws @ shares)
    _add_count_keeping(errors, tallies, tag_rates, prices, random)
    _add_tray(errors, tallies, prices, random)
    _allow_for_price_errors(errors, price_error(prices.profile), random)
    return errors


def _tallies(memories: Mapping[Topic, Memory]) -> dict[Case, ReplyWeights]:
    """A wrong bet or play that a known fault in counting would explain is charged only there."""

    def miss_rate(topic: Topic, miscount_rate: float = 0) -> float:
        recent = memories[topic].tallies.values() if topic in memories else ()
        tallies = [tally.excusing(miscount_rate) for tally in recent if tally.answers]
        return max((tally.mistakes / tally.answers for tally in tallies), default=0)

    by_tray = miss_rate(topics.TRAY)
    by_count = by_tray + miss_rate(topics.RUNNING_COUNT) + miss_rate(topics.CONVERSION, by_tray)
    return {
        Case(topic, *part): tally.excusing(by_tray if topic == topics.CONVERSION else by_count)
        for topic, memory in memories.items()
        for part, tally in memory.tallies.items()
        if tally.answers
    }


def _group(case: Case, price: Price) -> tuple[object, float]:
    """Cases that a player is likely to miss alike, and their `usual` rate."""
    skill = case.topic.skill
    if skill == Skill.CHART:
        gap = next(gap for gap in _DIFFICULTIES if price.usual_loss < gap * price.stake)
        return (case.topic.table, gap), _DIFFICULTIES[gap]
    if skill == Skill.DEVIATION:
        return (skill, case.part == CasePart.SHORT), _USUAL_RATE
    return skill, _USUAL_TAG_RATE if skill == Skill.TAGS else _USUAL_RATE


def _hand_errors(
    tallies: Mapping[Case, ReplyWeights],
    usual: UsualMisses,
    prices: PriceList,
    random: np.random.Generator,
) -> dict[Case, CaseError]:
    """Hands that began right are judged by their later answers, apart from the others.

    So what a learner had yet to learn is not charged to the hands that they always knew. A careless
    player has no such hands, so half of the draws, which give the range, take all hands as alike.
    """
    found = _priced(tallies, miss_rates(_counts(tallies), usual, random), prices, random)
    if known := {case: tally for case, tally in tallies.items() if tally.began_right}:
        likelier = usual._replace(gaps=usual.gaps * _AFTER_A_RIGHT_START)
        rates = miss_rates(_later_counts(known), likelier, random)
        for case, error in _priced(known, rates, prices, random).items():
            error.cost.draws[::2] = found[case].cost.draws[::2]
            found[case] = error
    return found


def _counts(tallies: Mapping[Case, ReplyWeights]) -> Floats:
    return np.array([(each.mistakes, each.answers) for each in tallies.values()], float)


def _later_counts(began_right: Mapping[Case, ReplyWeights]) -> Floats:
    """Without the first answers, which were picked for being right."""
    mistakes, answers = _counts(began_right).reshape(-1, 2).T
    return np.column_stack([mistakes, np.maximum(answers - 1, mistakes)])


def _slip_rate(hands: Mapping[Case, ReplyWeights]) -> float:
    """How often, across the chart, a hand that began right is missed."""
    mistakes, answers = _later_counts({c: t for c, t in hands.items() if t.began_right}).sum(axis=0)
    return float(mistakes / (answers + _CAREFUL_ANSWERS))


def _priced(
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


def _gaps_in_chart(hands: Mapping[Case, ReplyWeights], prices: PriceList) -> float:
    """The hands that this player misses, as a share of what a learner usually would."""
    missed = sum(tally.mistakes / tally.answers for tally in hands.values())
    expected = sum(_group(case, prices.cases[case])[1] for case in hands)
    return (missed + 1) / (expected + 1)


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


def _add_count_keeping(
    errors: MeasuredErrors,
    tallies: Mapping[Case, ReplyWeights],
    tag_rates: Uncertain,
    prices: PriceList,
    random: np.random.Generator,
) -> None:
    """Stated counts measure all error in the count. Wrong tags take what they explain of it."""
    case, count = Case(topics.RUNNING_COUNT), prices.profile.count
    per_tag = counting_errors.drops_per_wrong_tag(count)
    by_tags = in_all = Uncertain(tag_rates.value * per_tag, tag_rates.draws * per_tag)
    if tally := tallies.get(case):
        draws = counting_errors.dropped_cards(tally, count, random)
        in_all = Uncertain.of(draws, tally.shows_a_mistake)
        by_tags = Uncertain(min(by_tags.value, in_all.value), np.minimum(by_tags.draws, draws))
    if not by_tags.value and tally:
        by_tags = Uncertain(0.0, np.zeros(DRAWS))
    errors.miss_rate, errors.wrong_tag_rate = in_all.value - by_tags.value, by_tags.value / per_tag
    total, of_tags = (
        Uncertain(float(prices.miss_cost(each.value)), prices.miss_cost(each.draws))
        for each in (in_all, by_tags)
    )
    if tally:
        rest = Uncertain(total.value - of_tags.value, total.draws - of_tags.draws)
        errors.cases[case] = CaseError(tally, errors.miss_rate, rest)
    tags = {c: error for c, error in errors.cases.items() if c.topic.skill == Skill.TAGS}
    for tag, error in tags.items():
        share = error.rate * prices.cases[tag].times / tag_rates.value if tag_rates.value else None
        share = 1 / len(tags) if share is None else share
        cost = Uncertain(of_tags.value * share, of_tags.draws * share)
        errors.cases[tag] = error._replace(cost=cost)


def _add_tray(
    errors: MeasuredErrors,
    tallies: Mapping[Case, ReplyWeights],
    prices: PriceList,
    random: np.random.Generator,
) -> None:
    case = Case(topics.TRAY)
    if tally := tallies.get(case):
        tray = counting_errors.tray_errors(tally, prices.profile.count, random)
        if is_shown := tally.shows_a_mistake:
            errors.deck_bias, errors.deck_spread = (float(draws.mean()) for draws in tray)
        cost = Uncertain.of(prices.tray_cost(*tray), is_shown)
        errors.cases[case] = CaseError(tally, tally.mistakes / tally.answers * is_shown, cost)


def price_error(profile: Profile) -> float:
    return COUNTER_PRICE_ERROR if topics.counts_cards(profile) else FLAT_PRICE_ERROR


def _allow_for_price_errors(
    errors: MeasuredErrors, size: float, random: np.random.Generator
) -> None:
    """One error for all of a skill's cases, since one approximation lies behind them."""
    scales = {skill: random.normal(1, size, DRAWS) for skill in Skill}
    for case, error in errors.cases.items():
        np.multiply(error.cost.draws, scales[case.topic.skill], out=error.cost.draws)
