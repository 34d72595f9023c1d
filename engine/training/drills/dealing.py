"""What questions are dealt from: the table's own shoes, and hands made to order."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from itertools import islice
from random import Random
from typing import NamedTuple

from upcard.engine.game.cards import ACE, CARDS_PER_DECK, RANKS, TEN, rank_of
from upcard.engine.game.hand import Hand
from upcard.engine.game.rules import Rules
from upcard.engine.game.shoe import Shoe
from upcard.engine.game.shuffle import MAX_SEED, DealingShoe
from upcard.engine.game.totals import DEALER_STANDS_FROM
from upcard.engine.play.moves import Deal
from upcard.engine.play.profile import Profile
from upcard.engine.play.table import Table
from upcard.engine.strategy.position import Position
from upcard.engine.training.drills.catalogue import Kind
from upcard.engine.training.drills.questions import Depth

MOST_CARDS = 5
MARKED_LEVEL, ANY_SEAT_LEVEL = 1, 3
_SAMPLED_SHOES = 12
_SAMPLE_PLAYERS = 3
_HIGHEST_SOFT_HIT = 18
_ATTEMPTS = 400
_CARDS_OF_RANK = {r: [c for c in range(CARDS_PER_DECK) if rank_of(c) == r] for r in RANKS}
# Degrees from the side and from above.
_USUAL_TURN, _USUAL_TILT = (18, 30), (10, 16)
_ANY_TURN, _ANY_TILT = (-45, 45), (4, 36)


class ItemRecord(NamedTuple):
    """How the player has done on one item. The cost is in opening bets."""

    answers: int = 0
    wrong: int = 0
    cost: float = 0.0


@dataclass(frozen=True, kw_only=True)
class DrillRequest:
    """What is wanted of a stream of questions. `profile` has been fitted to `kind`."""

    kind: Kind
    level: int
    profile: Profile
    random: Random
    item: str = ""
    pace: float | None = None
    tolerant: bool = True
    history: Mapping[str, ItemRecord] = field(default_factory=dict)
    moments: "list[ShoePoint] | None" = None  # a sample that several streams share

    @property
    def rules(self) -> Rules:
        return self.profile.rules

    def at_level(self, values: tuple[float, ...]) -> float:
        return values[self.level - 1]

    def new_shoe(self, rules: Rules | None = None) -> DealingShoe:
        return DealingShoe(rules or self.rules, self.random.randrange(MAX_SEED))


class ShoePoint(NamedTuple):
    """A point in a shoe that was really dealt."""

    running: float
    unseen: int
    shown: list[int]
    between_rounds: bool

    @property
    def aces_seen(self) -> int:
        return sum(rank_of(card) == ACE for card in self.shown)


def dealt_shoes(brief: DrillRequest, players: int) -> Iterator[Table]:
    """Shoe after shoe, each played to its cut card by players who follow the chart."""
    table = Table(brief.profile, brief.random.randrange(MAX_SEED))
    while True:
        while not table.needs_shuffle:
            table.play(Deal(bets=(), others=players))
        yield table
        table = table.next_shoe()


def sampled_moments(brief: DrillRequest, shoes: int = _SAMPLED_SHOES) -> list[ShoePoint]:
    """One after each card that was shown, in a few shoes."""
    if brief.moments:
        return brief.moments
    count, size, moments = brief.profile.count, Shoe.full(brief.rules).size, []
    for table in islice(dealt_shoes(brief, _SAMPLE_PLAYERS), shoes):
        shown: list[int] = []
        for played in table.rounds:
            for place, card in enumerate(played.shown, 1):
                shown = [*shown, card]
                if len(shown) < size and not (table.shoe.ran_out and played is table.rounds[-1]):
                    running = count.running_count(brief.rules, shown)
                    is_last = place == len(played.shown)
                    moments.append(ShoePoint(running, size - len(shown), shown, is_last))
    return moments


def tray_view(brief: DrillRequest, unseen: int, marked: bool) -> Depth:
    any_seat = brief.level >= ANY_SEAT_LEVEL
    turn, tilt = (_ANY_TURN, _ANY_TILT) if any_seat else (_USUAL_TURN, _USUAL_TILT)
    return Depth(
        unseen=unseen,
        as_tray=True,
        turn=brief.random.randint(*turn),
        tilt=brief.random.randint(*tilt),
        marked=marked,
        tolerant=brief.tolerant,
    )


def can_be_stated(brief: DrillRequest, moment: ShoePoint) -> bool:
    """Whether the decks left, as this player judges them, are exact to two decimal places."""
    quarter = CARDS_PER_DECK // 4
    return brief.profile.count.deck_estimate.cards >= quarter or moment.unseen % quarter == 0


def hand_in(brief: DrillRequest, position: Position, many_cards: bool) -> Hand:
    """A hand of this row. It has the length wanted, if the row has such hands."""
    row, upcard = position.row, position.upcard
    if row.pair:
        return row.example
    full, random = Shoe.full(brief.rules), brief.random
    longest = min(MOST_CARDS, (brief.rules.charlie or MOST_CARDS + 1) - 1)
    hard_sum = row.total - TEN * row.soft
    for is_long in [many_cards] * _ATTEMPTS + [not many_cards] * _ATTEMPTS:
        size = random.randint(3, longest) if is_long else 2
        ranks = random.choices(RANKS, k=size - 1)
        ranks.append(hard_sum - sum(ranks))
        if ranks[-1] not in RANKS or any([*ranks, upcard].count(r) > full[r] for r in ranks):
            continue
        hand = Hand(tuple(ranks))
        if (hand.total, hand.is_soft, hand.pair) == row and is_plausible(hand):
            return hand
    return row.example


def cards_for(brief: DrillRequest, ranks: tuple[int, ...]) -> tuple[int, ...]:
    """Cards of these ranks, from a fresh shoe."""
    copies = brief.rules.decks or len(ranks)
    drawn = {
        rank: brief.random.sample(_CARDS_OF_RANK[rank] * copies, ranks.count(rank))
        for rank in dict.fromkeys(ranks)
    }
    return tuple(drawn[rank].pop() for rank in ranks)


def is_plausible(hand: Hand) -> bool:
    """Whether a sensible player could have drawn to it."""
    earlier = (Hand(hand.ranks[:size]) for size in range(2, len(hand.ranks)))
    return not hand.is_natural and all(
        each.total <= _HIGHEST_SOFT_HIT if each.is_soft else each.total < DEALER_STANDS_FROM
        for each in earlier
    )
