"""What each mistake would cost an hour if it were made every time, in one player's game."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import lru_cache
from math import isnan
from statistics import mean

import numpy as np

from upcard.engine.common.numbers import plain
from upcard.engine.game.actions import Action
from upcard.engine.game.cards import RANKS, rank_text
from upcard.engine.game.shoe import Shoe
from upcard.engine.play.moves import Choice
from upcard.engine.play.profile import Profile
from upcard.engine.strategy.by_count import Floats
from upcard.engine.strategy.edges.house_edge import house_edge
from upcard.engine.training.coach.costs.count_distribution import CountDistribution
from upcard.engine.training.coach.costs.hand_frequencies import (
    CounterFrequencies,
    HandFrequency,
    HandGroup,
    flat_frequencies,
    hand_groups,
)
from upcard.engine.training.coach.costs.miscount_costs import MiscountCosts, RoundAtCount
from upcard.engine.training.coach.record import topics
from upcard.engine.training.coach.record.evidence import (
    MOST_CONVERSION_ERROR,
    MOST_TRAY_ERROR,
    UNKNOWN,
)
from upcard.engine.training.coach.record.topics import Case, CasePart, Topic
from upcard.engine.training.grading.answers import Skill

LISTS_KEPT = 8
MISS_RATES = np.array([0, 0.003, 0.01, 0.02, 0.04, 0.08, 0.15, 0.3, 0.5])
TRAY_ERRORS = np.arange(-MOST_TRAY_ERROR, MOST_TRAY_ERROR + 0.1, 1 / 8)  # in decks


@dataclass(frozen=True, slots=True)
class Price:
    """Of one case, for an hour's play. A loss below zero is a gain, as from betting too much."""

    times: float  # that it is met
    losses: dict[str, float]  # by wrong reply; UNKNOWN has that of the likeliest slip
    right: str = ""
    stake: float = 0.0  # for a play, the money that is bet on it
    per_unit: float = 0.0  # for a bet, what each unit wins

    def loss(self, reply: str) -> float:
        if self.per_unit and reply != UNKNOWN:
            return (float(self.right) - float(reply)) * self.per_unit
        return self.losses.get(reply, self.losses[UNKNOWN])

    @property
    def usual_loss(self) -> float:
        return self.losses[UNKNOWN]


@dataclass(frozen=True, eq=False)
class PriceList:
    profile: Profile
    cases: dict[Case, Price]
    counting_gain: float = 0.0  # what faultless counting wins an hour over flat bets by the chart
    miss_costs: Floats = field(default_factory=lambda: np.zeros(len(MISS_RATES)))
    tray_costs: Floats = field(default_factory=lambda: np.zeros(len(TRAY_ERRORS)))

    def miss_cost(self, rates: Floats | float) -> Floats:
        return np.asarray(np.interp(rates, MISS_RATES, self.miss_costs))

    def tray_bias_cost(self, decks: float) -> float:
        return float(np.interp(decks, TRAY_ERRORS, self.tray_costs))

    def tray_cost(self, biases: Floats, spreads: Floats) -> Floats:
        """With errors that are normal from round to round."""
        finest = (TRAY_ERRORS[1] - TRAY_ERRORS[0]) / 2
        distance = (TRAY_ERRORS - biases[:, None]) / np.maximum(spreads, finest)[:, None]
        weights = np.exp((distance**2).min(axis=1, keepdims=True) / 2 - distance**2 / 2)
        return np.asarray(weights @ self.tray_costs / weights.sum(axis=1))


@lru_cache(maxsize=LISTS_KEPT)
def price_list(profile: Profile) -> PriceList:
    """It takes about a second for a counter, and a tenth of that otherwise."""
    hands, hourly = list(hand_groups(profile)), profile.rounds_per_hour
    if not topics.counts_cards(profile):
        met = [(each, flat_frequencies(each, profile)) for each in hands]
        return PriceList(profile, dict(_play_prices(profile, met)))
    moments = CountDistribution(profile)
    counted, model = CounterFrequencies(moments), MiscountCosts(moments, hands)
    cases = [
        *_play_prices(profile, [(each, counted.of(each)) for each in hands]),
        *_bet_prices(model),
        *_conversion_prices(model),
        *_tag_prices(profile),
    ]
    return PriceList(
        profile,
        {case: price for case, price in cases if case.topic in topics.lessons(profile)},
        counting_gain=hourly * (model.faultless + house_edge(profile.rules) * moments.ramp.min()),
        miss_costs=hourly * np.array([model.miss_cost(rate) for rate in MISS_RATES.tolist()]),
        tray_costs=hourly * np.array([model.tray_cost(off) for off in TRAY_ERRORS.tolist()]),
    )


def _play_prices(
    profile: Profile, met: list[tuple[HandGroup, list[HandFrequency]]]
) -> Iterator[tuple[Case, Price]]:
    graded: dict[Case, list[tuple[Action, HandFrequency]]] = defaultdict(list)
    for hands, meetings in met:
        for case, right, meeting in _graded(profile, hands, meetings):
            graded[case].append((right, meeting))
    for case, entries in graded.items():
        if price := _play_price(case, entries, profile.rounds_per_hour):
            yield case, price


def _graded(
    profile: Profile, hands: HandGroup, meetings: list[HandFrequency]
) -> Iterator[tuple[Case, Action, HandFrequency]]:
    cell, length, _ = hands
    if cell and len(meetings) > 1 and not topics.has_index(profile, cell):
        times, stake, *worth = np.sum([[m.times, m.stake, *m.worth] for m in meetings], 0).tolist()
        meetings = [HandFrequency(None, times, stake, worth)]
    for meeting in meetings:
        count = meeting.at_count
        if cell:
            right = topics.declared_play(profile, cell, length, count)
            yield topics.play_case(profile, cell, length, count), right, meeting
        else:
            insures = topics.declared_insurance(profile, count) == Choice.INSURE
            yield topics.insurance_case(profile, count), Action(insures), meeting


def _play_price(
    case: Case, entries: list[tuple[Action, HandFrequency]], rounds: float
) -> Price | None:
    """A wrong play that a longer hand may not make, such as a double, costs nothing there."""
    losses: dict[Action, float] = defaultdict(float)
    stakes: dict[Action, float] = defaultdict(float)
    rights: dict[Action, float] = defaultdict(float)
    for right, meeting in entries:
        rights[right] += meeting.times
        for action in Action:
            if action != right and not isnan(gap := meeting.worth[right] - meeting.worth[action]):
                losses[action] += rounds * gap
                stakes[action] += rounds * meeting.stake
    if not losses:
        return None
    next_best = min(losses, key=lambda action: losses[action] / stakes[action])
    by_reply = {str(action): max(loss, 0.0) for action, loss in losses.items() if case.topic.item}
    by_reply[UNKNOWN] = max(losses[next_best], 0.0)
    right = max(rights, key=rights.__getitem__)
    name = str(right) if case.topic.item else str((Choice.DECLINE, Choice.INSURE)[right])
    return Price(rounds * sum(rights.values()), by_reply, name, stakes[next_best])


def _bet_prices(model: MiscountCosts) -> Iterator[tuple[Case, Price]]:
    """The likeliest slip is to the bet for a count one higher or lower."""
    profile = model.moments.profile
    bets, hourly = profile.bets, profile.rounds_per_hour
    cases: dict[tuple[Case, float], list[RoundAtCount]] = defaultdict(list)
    for each in model.by_count():
        amount = bets.amount(each.at_count) * each.is_played
        cases[topics.bet_case(profile, each.at_count, amount), amount].append(each)
    for (case, amount), rounds in cases.items():
        per_money = [hourly * each.chance * each.edge * bets.spots for each in rounds]
        slips = [
            mean(bets.amount(at) * bets.plays(at, each.is_played) for at in _beside(each.at_count))
            for each in rounds
        ]
        usual = sum((amount - slip) * win for slip, win in zip(slips, per_money, strict=True))
        times, size = hourly * sum(each.chance for each in rounds), topics.bet_size(profile, amount)
        yield case, Price(times, {UNKNOWN: usual}, size, per_unit=bets.unit * sum(per_money))


def _beside(count: float) -> tuple[float, float]:
    return count - 1, count + 1


def _conversion_prices(model: MiscountCosts) -> Iterator[tuple[Case, Price]]:
    moments, rounds = model.moments, model.moments.profile.rounds_per_hour
    errors = [e for e in range(-MOST_CONVERSION_ERROR, MOST_CONVERSION_ERROR + 1) if e]
    for part, negative in ((CasePart.USUAL, False), (CasePart.NEGATIVE, True)):
        losses = {plain(error): rounds * model.conversion_cost(error, negative) for error in errors}
        losses[UNKNOWN] = (losses["-1"] + losses["1"]) / 2
        chance = moments.chance[(moments.counts[model.places] < 0) == negative].sum()
        yield Case(topics.CONVERSION, part), Price(rounds * float(chance), losses)


def _tag_prices(profile: Profile) -> Iterator[tuple[Case, Price]]:
    """`times` is here a rank's share of the cards. Tags are priced as a part of count keeping."""
    full = Shoe.full(profile.rules)
    for rank in RANKS:
        case = Case(Topic(Skill.TAGS, rank_text(rank)), CasePart.USUAL)
        yield case, Price(full[rank] / full.size, {UNKNOWN: 0.0})
