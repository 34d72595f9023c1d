"""Skill apart from luck: what each round won, what it was worth, and what it could have been."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from math import sqrt
from typing import NamedTuple

from upcard.engine.common.estimates import Z95
from upcard.engine.game.shoe import Shoe
from upcard.engine.game.shuffle import keeps_its_shoe
from upcard.engine.play.profile import Profile
from upcard.engine.strategy.edges.effects import effects_of_removal
from upcard.engine.strategy.edges.house_edge import house_edge
from upcard.engine.training.grading.answers import Skill
from upcard.engine.training.grading.verdict import Mark
from upcard.engine.training.table.records import RoundRecord

# A round's variance, in squared bets, is about this in any game. The player's own rounds refine it.
_USUAL_VARIANCE, _USUAL_ROUNDS = 1.3, 100


class LuckSums(NamedTuple):
    """In money, of one round or of all the rounds so far."""

    rounds: int = 0
    won: float = 0.0
    made: float = 0.0  # the EV of the bets and plays that were made
    faultless: float = 0.0  # and of the right ones
    squared_bets: float = 0.0
    squared_luck: float = 0.0

    def plus(self, other: "LuckSums") -> "LuckSums":
        return LuckSums._make(a + b for a, b in zip(self, other, strict=True))

    @property
    def luck(self) -> float:
        return self.won - self.made

    @property
    def given_up(self) -> float:
        return self.faultless - self.made


def round_sums(record: RoundRecord, first: Profile) -> LuckSums:
    """A round's EV is the chart's edge on its bet, plus what each choice gains over the chart.

    `first` is the profile that the round's shoe began with.
    """
    profile = record.dealt_under(first)
    bet = planned = sum(record.bets)
    made = faultless = 0.0
    for verdict in record.verdicts:
        if situation := verdict.situation:
            given = next(choice for choice in situation.values if choice == verdict.given)
            made += situation.gap(given, situation.chart)
            right = given if verdict.mark == Mark.CLOSE else situation.declared
            faultless += situation.gap(right, situation.chart)
        elif verdict.skill == Skill.BET and verdict.is_wrong and verdict.move == record.first_move:
            spots = 0 if profile.bets.spots_by_count.steps else len(record.bets)
            planned -= (verdict.error or 0.0) * (spots or profile.bets.spots)
    edge, won = _edge(record, profile), record.won or 0.0
    made, faultless = bet * edge + made, planned * (edge + (faultless / bet if bet else 0.0))
    return LuckSums(1, won, made, faultless, bet**2, (won - made) ** 2)


@dataclass(frozen=True)
class LuckHistory:
    points: Sequence[LuckSums]  # from before the first round to after the last

    @property
    def last(self) -> LuckSums:
        return self.points[-1]

    @cached_property
    def margins(self) -> list[float]:
        """At each point, the money won is within this of its EV 19 times in 20."""
        last = self.last
        own = last.squared_luck / last.squared_bets if last.squared_bets else _USUAL_VARIANCE
        weight = last.rounds / (last.rounds + _USUAL_ROUNDS)
        variance = weight * own + (1 - weight) * _USUAL_VARIANCE
        return [Z95 * sqrt(variance * point.squared_bets) for point in self.points]

    @property
    def is_usual(self) -> bool:
        return abs(self.last.luck) <= self.margins[-1]


def _edge(record: RoundRecord, profile: Profile) -> float:
    """A counter's bets follow the shoe, so its edge is estimated from the cards that have gone."""
    rules, unseen = profile.rules, sum(record.unseen)
    if not (record.was_counting and keeps_its_shoe(rules) and unseen):
        return -house_edge(rules)
    full = Shoe.full(rules)
    cards = zip(effects_of_removal(rules).edge, full.counts, record.unseen, strict=True)
    shift = sum(effect * (fresh / full.size - left / unseen) for effect, fresh, left in cards)
    return (full.size - 1) * shift - house_edge(rules)
