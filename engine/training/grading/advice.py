"""Three answers to a decision: the chart's, the player's system's, and the best for this shoe."""

from dataclasses import dataclass
from functools import lru_cache
from typing import NamedTuple

from upcard.engine.counting.count import Working
from upcard.engine.errors import ShoeTooShortError
from upcard.engine.game.actions import Action
from upcard.engine.game.cards import TEN, rank_of
from upcard.engine.game.hand import Hand
from upcard.engine.game.rules import Rules
from upcard.engine.game.settlement import INSURANCE_STAKE
from upcard.engine.game.shoe import Shoe
from upcard.engine.odds.pricing import insurance_ev, price_hand
from upcard.engine.odds.round import perfect_edge
from upcard.engine.play.moves import Choice
from upcard.engine.play.round import Decision, Stage
from upcard.engine.play.table import Table
from upcard.engine.strategy.chart import basic_chart
from upcard.engine.strategy.indices import NO_INDICES
from upcard.engine.strategy.position import Position
from upcard.engine.strategy.system import system_for


class Worth(NamedTuple):
    """Mean profit per opening bet, and the chance of each result."""

    ev: float
    win: float
    push: float
    lose: float


class Index(NamedTuple):
    """The system makes `play` from the count `start` up, and `below` under it."""

    below: Choice
    start: float
    play: Choice


@dataclass(frozen=True, kw_only=True)
class Advice:
    stage: Stage
    cards: tuple[int, ...]
    upcard: int  # its rank
    split_hands: int
    can_split: bool  # now, or after playing on
    peeked: bool
    bet: float
    unseen: tuple[int, ...]
    is_exact: bool  # if not, the shoe may run out, and `values` are those of a fresh one
    values: dict[Choice, Worth]  # best first
    dealer: dict[str, float]
    chart: Choice
    hits_from: int | None = None  # near a Charlie: this many cards hit, where fewer might stand
    # The rest is for a player who counts.
    system: Choice | None = None
    near: tuple[Choice, ...] = ()  # other plays that a deck estimate one step off would give
    index: Index | None = None
    working: Working | None = None

    @property
    def hand(self) -> Hand:
        return Hand(tuple(map(rank_of, self.cards)), self.split_hands)

    @property
    def declared(self) -> Choice:
        return self.system or self.chart

    @property
    def best(self) -> Choice | None:
        return next(iter(self.values)) if self.is_exact else None

    @property
    def ten_share(self) -> float:
        return self.unseen[TEN - 1] / sum(self.unseen)

    @property
    def largest_ev(self) -> float:
        """In either direction."""
        return max(abs(worth.ev) for worth in self.values.values())

    def money(self, choice: Choice) -> float:
        return self.bet * self.values[choice].ev

    def gap(self, choice: Choice, other: Choice) -> float:
        """How much more money `choice` is worth than `other`."""
        return self.money(choice) - self.money(other)


def advise(table: Table, decision: Decision) -> Advice:
    """It depends only on the cards that have been shown."""
    unseen, is_exact = table.unseen, True
    try:
        values, dealer = _price(decision, unseen)
    except ShoeTooShortError:
        is_exact, (values, dealer) = False, _price(decision, Shoe.full(table.rules))
    by_chart = basic_chart(table.rules).play(decision.hand, decision.upcard, decision.legal)
    working = table.working() if table.profile.is_counting else None
    system = _by_system(table, decision, working) if working else None
    misjudged = [_by_system(table, decision, table.working(off)) for off in (-1, 1) if working]
    return Advice(
        stage=decision.stage,
        cards=tuple(placed.card for placed in decision.played.cards),
        upcard=decision.upcard,
        split_hands=decision.hand.split_hands,
        can_split=Action.SPLIT in decision.legal,
        peeked=decision.peeked,
        bet=decision.seat.bet,
        unseen=unseen.counts,
        is_exact=is_exact,
        values=values,
        dealer=dealer,
        chart=decision.choice_for(by_chart),
        hits_from=_hits_from(table, decision),
        system=system,
        near=tuple(dict.fromkeys(choice for choice in misjudged if choice != system)),
        index=_nearest_index(table, decision, working.true_count) if working else None,
        working=working,
    )


@lru_cache(maxsize=256)
def round_edge(unseen: Shoe, rules: Rules) -> float | None:
    """The EV of a round from these cards with the best play, or None if they may run out."""
    try:
        return perfect_edge(unseen, rules)
    except ShoeTooShortError:
        return None


def _price(decision: Decision, unseen: Shoe) -> tuple[dict[Choice, Worth], dict[str, float]]:
    if decision.stage == Stage.INSURANCE:
        return _price_insurance(decision, unseen), {}
    odds = price_hand(decision.hand, decision.upcard, unseen, decision.rules, decision.peeked)
    values: dict[Choice, Worth] = {}
    for action in odds.ranked:  # so playing on is worth the best of the plays that it allows
        value = odds.actions[action]
        worth = Worth(value.ev, value.win, value.push, value.lose)
        values.setdefault(decision.choice_for(action), worth)
    return values, odds.dealer


def _price_insurance(decision: Decision, unseen: Shoe) -> dict[Choice, Worth]:
    """The side bet alone; but for even money, the natural with it and without it."""
    gain, tens = INSURANCE_STAKE * insurance_ev(unseen), unseen[TEN] / unseen.size
    declined, insured = Worth(0, 0, 1, 0), Worth(gain, tens, 0, 1 - tens)
    if decision.is_even_money:
        declined = Worth(decision.rules.flags.natural_pays * (1 - tens), 1 - tens, tens, 0)
        insured = Worth(declined.ev + gain, 1, 0, 0)
    values = [(Choice.DECLINE, declined), (Choice.INSURE, insured)]
    return dict(reversed(values) if gain > 0 else values)


def _hits_from(table: Table, decision: Decision) -> int | None:
    if decision.stage != Stage.PLAY or Action.SPLIT in decision.legal:
        return None
    system = (
        table.profile.system if table.profile.is_counting else system_for(table.rules, NO_INDICES)
    )
    return system.exception(Position.of(decision.hand, decision.upcard, can_split=False))


def _by_system(table: Table, decision: Decision, working: Working) -> Choice:
    system, count = table.profile.system, working.true_count
    if decision.stage == Stage.INSURANCE:
        return Choice.INSURE if system.indices.insures(count) else Choice.DECLINE
    return decision.choice_for(system.play(decision.hand, decision.upcard, decision.legal, count))


def _nearest_index(table: Table, decision: Decision, count: float) -> Index | None:
    system = table.profile.system
    if decision.stage == Stage.INSURANCE:
        start = system.indices.insurance
        return None if start is None else Index(Choice.DECLINE, start, Choice.INSURE)
    change = system.nearest_index(decision.hand, decision.upcard, decision.legal, count)
    if not change:
        return None
    index = Index(decision.choice_for(change[0]), change[1], decision.choice_for(change[2]))
    return index if index.below != index.play else None
