"""Hands made to order, for the drills that ask how to play one."""

from functools import lru_cache
from itertools import permutations

from upcard.engine.errors import InputError
from upcard.engine.game.actions import Action
from upcard.engine.game.cards import CARDS_PER_DECK, RANKS, TEN, rank_of
from upcard.engine.game.hand import Hand, make_ups
from upcard.engine.game.legality import surrenders_before_peek, why_not
from upcard.engine.game.rules import Rules
from upcard.engine.game.shoe import Shoe
from upcard.engine.game.totals import DEALER_STANDS_FROM
from upcard.engine.play.moves import Choice
from upcard.engine.play.profile import Profile
from upcard.engine.play.round import Stage
from upcard.engine.strategy.position import Position, Row
from upcard.engine.training.drills.kinds import Card, DrillRequest, Question, chosen

ACTIONS = (Action.HIT, Action.STAND, Action.DOUBLE, Action.SPLIT, Action.SURRENDER)

_MOST_CARDS = 5
_HIGHEST_SOFT_HIT = 18
_ATTEMPTS = 400
_CARDS_OF_RANK = {r: [c for c in range(CARDS_PER_DECK) if rank_of(c) == r] for r in RANKS}


class HandQuestion(Question[Choice]):
    """How to play a hand, or whether to insure it. Each drill grades it in its own way."""

    cards: tuple[Card, ...]
    upcard: Card
    insurance: bool = False

    @property
    def hand(self) -> Hand:
        return Hand(tuple(map(rank_of, self.cards)))

    @property
    def up(self) -> int:
        return rank_of(self.upcard)

    @property
    def stage(self) -> Stage:
        return Stage.INSURANCE if self.insurance else Stage.PLAY

    def is_before_peek(self, rules: Rules) -> bool:
        """Whether the hand may surrender before the dealer checks for a natural."""
        is_opening_play = len(self.cards) == 2 and not self.insurance
        return is_opening_play and surrenders_before_peek(rules.flags, self.up)

    def offers(self, profile: Profile) -> list[Choice]:
        """Every play that the game has, even if this hand may not make it."""
        if self.insurance:
            return [Choice.INSURE, Choice.DECLINE]
        has_surrender = profile.rules.flags.surrender
        return [Choice.of(each) for each in ACTIONS if each != Action.SURRENDER or has_surrender]

    def refusal(self, choice: Choice, rules: Rules) -> str | None:
        action = choice.action
        return None if action is None else why_not(rules.flags, action, self.hand.state, self.up)

    def read(self, typed: str, profile: Profile) -> Choice:
        choice = chosen(self.offers(profile), typed)
        if refusal := self.refusal(choice, profile.rules):
            raise InputError(refusal)
        return choice


def any_hand(request: DrillRequest) -> Hand:
    """Two cards from a fresh shoe."""
    shoe = request.new_shoe()
    return Hand((rank_of(shoe.draw()), rank_of(shoe.draw())))


def hand_in(request: DrillRequest, position: Position, many_cards: bool) -> Hand:
    """A hand of the position's row. It has the length wanted, if the row has such hands."""
    row, rules, random = position.row, request.rules, request.random
    if row.pair:
        return row.example
    longest = min(_MOST_CARDS, (rules.charlie or _MOST_CARDS + 1) - 1)
    hard_sum, full = row.total - TEN * row.soft, Shoe.full(rules)
    for is_long in [many_cards] * _ATTEMPTS + [not many_cards] * _ATTEMPTS:
        size = random.randint(3, longest) if is_long else 2
        ranks = random.choices(RANKS, k=size - 1)
        ranks.append(hard_sum - sum(ranks))
        if ranks[-1] not in RANKS or not _fits(full, tuple(ranks), position.upcard):
            continue
        hand = Hand(tuple(ranks))
        if (hand.total, hand.is_soft, hand.pair) == row and _is_plausible(hand):
            return hand
    return row.example


def hand_of_length(request: DrillRequest, position: Position, cards: int) -> Hand:
    """A hand of the position's total with this many cards, in an order that a player could draw."""
    full = Shoe.full(request.rules)
    hands = [h for h in _make_ups(position.row, cards) if _fits(full, h.ranks, position.upcard)]
    if not hands:
        return position.row.example
    ranks = request.random.choice(hands).ranks
    orders = [Hand(order) for order in sorted(set(permutations(ranks)))]
    return request.random.choice([*filter(_is_plausible, orders)] or orders)


def cards_for(request: DrillRequest, ranks: tuple[int, ...]) -> tuple[int, ...]:
    """Cards of these ranks, from a fresh shoe."""
    copies = request.rules.decks or len(ranks)
    drawn = {
        rank: request.random.sample(_CARDS_OF_RANK[rank] * copies, ranks.count(rank))
        for rank in dict.fromkeys(ranks)
    }
    return tuple(drawn[rank].pop() for rank in ranks)


@lru_cache(maxsize=64)
def _make_ups(row: Row, cards: int) -> list[Hand]:
    return [hand for hand in make_ups(row.total, row.soft, cards) if len(hand.ranks) == cards]


def _fits(shoe: Shoe, ranks: tuple[int, ...], upcard: int) -> bool:
    return all([*ranks, upcard].count(rank) <= shoe[rank] for rank in ranks)


def _is_plausible(hand: Hand) -> bool:
    """Whether a sensible player could have drawn to it."""
    earlier = (Hand(hand.ranks[:size]) for size in range(2, len(hand.ranks)))
    return not hand.is_natural and all(
        each.total <= _HIGHEST_SOFT_HIT if each.is_soft else each.total < DEALER_STANDS_FROM
        for each in earlier
    )
