"""One decision, with its three answers: the chart's, a counter's, and the best for this shoe."""

from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass, replace
from enum import StrEnum
from functools import cached_property

from upcard.engine.counting.count import Count, Working
from upcard.engine.errors import InputError
from upcard.engine.game.actions import Action
from upcard.engine.game.cards import ACE
from upcard.engine.game.hand import Hand, make_ups
from upcard.engine.game.rules import Rules
from upcard.engine.game.shoe import Shoe
from upcard.engine.odds.pricing import HandOdds, NextCard, next_cards, price_hand
from upcard.engine.strategy.chart import basic_chart
from upcard.engine.strategy.indices import Indices
from upcard.engine.strategy.position import Position
from upcard.engine.strategy.system import system_for

MOST_MAKE_UP_CARDS = 4
_TIE = 1e-12


class Cause(StrEnum):
    """Why the best play is not the chart's."""

    HAND = "hand"  # it would be best from a fresh shoe too
    SHOE = "shoe"


@dataclass(frozen=True)
class SystemPlay:
    action: Action
    true_count: float
    working: Working | None  # None if the true count was stated
    index: tuple[Action, float, Action] | None  # the nearest: play below, index, play from it
    insures: bool | None  # None unless an ace is up
    has_indices: bool  # if not, these are the chart's plays at every count


@dataclass(frozen=True)
class Situation:
    hand: Hand
    upcard: int
    unseen: Shoe
    rules: Rules
    peeked: bool = False

    @cached_property
    def odds(self) -> HandOdds:
        return price_hand(self.hand, self.upcard, self.unseen, self.rules, self.peeked)

    @cached_property
    def basic(self) -> Action:
        legal = self.odds.actions
        return basic_chart(self.rules).play(self.hand, self.upcard, legal)

    @property
    def hits_from(self) -> int | None:
        """The chart's Charlie exception, if this hand has enough cards for it."""
        cell = basic_chart(self.rules).cell(Position.of(self.hand, self.upcard, can_split=True))
        return cell.exception if cell.hits_with(len(self.hand.ranks)) else None

    @cached_property
    def fresh(self) -> "Situation | None":
        """The same hand off the top of a full shoe, if a full shoe can deal it."""
        other_pair_cards = self.hand.ranks[:1] * (self.hand.split_hands - 1)
        try:
            unseen = Shoe.after(self.rules, (*self.hand.ranks, self.upcard, *other_pair_cards))
        except InputError:
            return None
        return self if unseen == self.unseen else replace(self, unseen=unseen)

    @property
    def is_fresh(self) -> bool:
        return self.fresh is self

    @property
    def cause(self) -> Cause | None:
        if self.cost(self.basic) < _TIE:
            return None
        by_its_cards = self.fresh is not None and self.fresh.cost(self.odds.best) < _TIE
        return Cause.HAND if by_its_cards else Cause.SHOE

    def cost(self, action: Action) -> float:
        """What the action gives up beside the best one, per unit bet."""
        return self.odds.actions[self.odds.best].ev - self.odds.actions[action].ev

    def next_cards(self) -> list[NextCard]:
        return next_cards(self.hand, self.upcard, self.unseen, self.rules, self.peeked)

    def system_play(self, count: Count, indices: Indices, stated: float | None) -> SystemPlay:
        """With no stated true count, it comes from the cards missing from a full shoe."""
        running = count.running_count_of(self.rules, self.unseen)
        working = count.working(self.rules, running, self.unseen.size)
        true_count = working.true_count if stated is None else count.rounded(stated)
        system = system_for(self.rules, indices)
        decision = (self.hand, self.upcard, self.odds.actions, true_count)
        return SystemPlay(
            action=system.play(*decision),
            true_count=true_count,
            working=working if stated is None else None,
            index=system.nearest_index(*decision),
            insures=indices.insures(true_count) if self.upcard == ACE else None,
            has_indices=not indices.is_empty,
        )


def best_by_make_up(
    hand: Hand, situation_of: Callable[[Hand], Situation]
) -> dict[Action, list[Hand]]:
    """The hands of this one's total that could be dealt, under their best play."""
    found: dict[Action, list[Hand]] = {}
    for other in make_ups(hand.total, hand.is_soft, MOST_MAKE_UP_CARDS):
        with suppress(InputError):
            best = situation_of(Hand(other.ranks, hand.split_hands)).odds.best
            found.setdefault(best, []).append(other)
    return found
