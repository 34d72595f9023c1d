"""How often real play meets each hand, with how much money on it, and what each reply is worth."""

from collections import defaultdict
from collections.abc import Iterator
from itertools import permutations
from typing import NamedTuple

import numpy as np

from upcard.engine.game.actions import Action
from upcard.engine.game.cards import ACE, RANKS, UPCARDS
from upcard.engine.game.hand import Hand
from upcard.engine.game.legality import legal_actions
from upcard.engine.game.settlement import INSURANCE_STAKE
from upcard.engine.game.shoe import Shoe
from upcard.engine.odds.pricing import insurance_ev
from upcard.engine.play.profile import Profile
from upcard.engine.strategy.by_count import (
    Floats,
    Length,
    Tilted,
    insurance_by_tilt,
    values_by_count,
)
from upcard.engine.strategy.chart import basic_chart
from upcard.engine.strategy.grid import SHOWN_ROWS
from upcard.engine.strategy.position import Position, Row
from upcard.engine.strategy.row_values import row_values
from upcard.engine.training.coach.costs.count_distribution import CountDistribution
from upcard.engine.training.coach.record.topics import counts_cards, lengths_of

_ONLY_AS_PAIRS = (Row(4), Row(20), Row(12, soft=True))
_NEGLIGIBLE = 1e-9


class HandGroup(NamedTuple):
    """A cell's hands of one length. With no cell, the offer of insurance."""

    cell: Position | None
    length: Length
    values: Tilted  # for a player who does not count, of the fresh shoe alone


class HandFrequency(NamedTuple):
    """Of some hands at one count, per round."""

    at_count: float | None
    times: float
    stake: float
    worth: list[float]  # in money, by action; NaN where it is not legal


def hand_groups(profile: Profile) -> Iterator[HandGroup]:
    rules, chart = profile.rules, basic_chart(profile.rules)
    by_count = values_by_count(rules, profile.count) if counts_cards(profile) else None
    rows = [row for row in SHOWN_ROWS if not row.pair or rules.max_hands > 1]
    hits_from = chart.playbook.hits_from
    for upcard in UPCARDS:
        fresh = row_values(rules, Shoe.full(rules).counts, upcard, chart.plays, hits_from=hits_from)
        from_splits = _from_splits(profile, upcard, fresh.dealt.chance)
        kinds = [(row, each) for row in rows for each in lengths_of(profile, Position(row, upcard))]
        for row, length in kinds:
            place, means = row.number, getattr(fresh, length)
            chance = means.chance[place] * (is_dealt(profile, row) or length != "dealt")
            if chance < _NEGLIGIBLE:
                continue
            if by_count:
                values = by_count.tilted(Position(row, upcard), length)
            else:
                values = Tilted(np.ones(1), means.evs[[place]], np.zeros(1), 0, 0)
            if usual := values.chance[len(values.chance) // 2]:
                scale = (chance + from_splits[row, length]) / usual
                scaled = values._replace(chance=scale * values.chance)
                yield HandGroup(Position(row, upcard), length, scaled)
    yield HandGroup(None, "dealt", _insurance(profile))


def is_dealt(profile: Profile, row: Row) -> bool:
    """Whether two cards are ever played by this row, and not by that of their pair."""
    can_split = profile.rules.max_hands > 1
    return can_split if row.pair else not (can_split and row in _ONLY_AS_PAIRS)


def flat_frequencies(hands: HandGroup, profile: Profile) -> list[HandFrequency]:
    bets, chance = profile.bets, hands.values.chance.item()
    stake = chance * bets.flat_bet * bets.spots
    return [HandFrequency(None, chance * bets.spots, stake, (stake * hands.values.evs[0]).tolist())]


class CounterFrequencies:
    """The bet follows the count before the deal, and the play the count with the hand in it."""

    def __init__(self, moments: CountDistribution) -> None:
        self.moments, profile = moments, moments.profile
        self.before = values_by_count(profile.rules, profile.count).mean_tags
        places = moments.places()
        playing = moments.chance * np.take_along_axis(moments.presence, places, axis=1)
        self.rounds, self.sums = np.nonzero(playing > _NEGLIGIBLE)
        at = self.rounds, self.sums
        self.chance, self.bet = playing[at], moments.ramp[places[at]]
        self.mean_tag, self.unseen = moments.mean_tag[at], moments.unseen[self.rounds]
        self.places_after = moments.places(-moments.cards_per_round / 2)

    def of(self, hands: HandGroup) -> list[HandFrequency]:
        moments, values = self.moments, hands.values
        shift = round(values.tags / moments.step)
        sums = np.clip(self.sums + shift, 0, len(moments.sums) - 1)
        places = self.places_after[self.rounds, sums]
        after = (self.mean_tag * self.unseen - shift * moments.step) / (self.unseen - values.cards)
        times = self.chance * np.interp(self.mean_tag, self.before, values.chance)
        stakes = times * self.bet
        columns = [times * moments.profile.bets.spots, stakes, *(stakes * evs_at(values, after).T)]
        totals = np.array([np.bincount(places, each, len(moments.counts)) for each in columns]).T
        return [
            HandFrequency(count, times, stake, worth)
            for count, (times, stake, *worth) in zip(
                moments.counts.tolist(), totals.tolist(), strict=True
            )
            if times
        ]


def evs_at(values: Tilted, mean_tags: Floats) -> Floats:
    """By mean tag of the unseen cards, then action."""
    known = ~np.isnan(values.mean_tags)
    evs = np.full((len(mean_tags), values.evs.shape[1]), np.nan)
    for action in np.flatnonzero(~np.isnan(values.evs[known]).any(axis=0)):
        evs[:, action] = np.interp(mean_tags, values.mean_tags[known], values.evs[known, action])
    return evs


def _from_splits(profile: Profile, upcard: int, dealt: Floats) -> dict[tuple[Row, Length], float]:
    """How often splitting makes a hand of each row; as "longer", if barred from its play."""
    rules, chart, full = profile.rules, basic_chart(profile.rules), Shoe.full(profile.rules)
    found: dict[tuple[Row, Length], float] = defaultdict(float)
    for pair, second in permutations(RANKS, 2):
        hand = Hand((pair, second), split_hands=2)
        legal = legal_actions(rules.flags, hand.state, upcard)
        if chart.pairs[pair][upcard].actions[0] == Action.SPLIT and Action.HIT in legal:
            with_resplits = 2 / (1 - 2 * full[pair] / full.size) if rules.max_hands > 2 else 2
            times = dealt[Row.of_pair(pair).number] * with_resplits * full[second] / full.size
            is_free = chart.cell(Position.of(hand, upcard, can_split=True)).actions[0] in legal
            found[Row(hand.total, hand.is_soft), "dealt" if is_free else "longer"] += times
    return found


def _insurance(profile: Profile) -> Tilted:
    """To decline stands in the place of standing, and to insure in that of hitting."""
    rules = profile.rules
    if counts_cards(profile):
        values = insurance_by_tilt(rules, profile.count)
    else:
        full, ev = Shoe.full(rules), insurance_ev(Shoe.after(rules, [ACE]))
        values = Tilted(np.array([full[ACE] / full.size]), np.array([[ev]]), np.zeros(1), 0, 0)
    evs = np.full((len(values.chance), len(Action)), np.nan)
    evs[:, Action.STAND], evs[:, Action.HIT] = 0, INSURANCE_STAKE * values.evs[:, 0]
    return values._replace(evs=evs)
