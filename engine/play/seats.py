"""What lies on the felt during a round."""

from collections.abc import Iterable
from dataclasses import dataclass, field

from upcard.engine.game.cards import ACE, rank_of
from upcard.engine.game.hand import Hand
from upcard.engine.game.settlement import INSURANCE_STAKE
from upcard.engine.game.totals import best_total


@dataclass
class Placed:
    """A card on the felt. Times count the round's deals and flips, from 1."""

    card: int
    dealt_at: int
    shown_at: int | None = None

    @property
    def face(self) -> int | None:
        """The card, if the player can see it."""
        return None if self.shown_at is None else self.card


def hard_sum_and_ace(cards: Iterable[int]) -> tuple[int, bool]:
    ranks = [rank_of(card) for card in cards]
    return sum(ranks), ACE in ranks


def total_of(cards: Iterable[int]) -> int:
    return best_total(*hard_sum_and_ace(cards))


@dataclass(eq=False)
class PlayedHand:
    cards: list[Placed] = field(default_factory=list)
    doubled: bool = False
    surrendered: bool = False
    result: int | None = None  # one of settlement's outcomes, once the round is over


@dataclass(eq=False)
class Seat:
    """One of the player's spots, or with no bet, another player."""

    bet: float = 0.0
    place: int = 0  # its chair, in dealing order
    hands: list[PlayedHand] = field(default_factory=lambda: [PlayedHand()])
    insured: bool = False
    profit: float = 0.0  # in money, insurance included, once the round is over

    @property
    def is_mine(self) -> bool:
        return self.bet > 0

    @property
    def staked(self) -> float:
        bets = sum(2 if hand.doubled else 1 for hand in self.hands)
        return self.bet * (bets + INSURANCE_STAKE * self.insured)

    def value_of(self, played: PlayedHand) -> Hand:
        """One of this seat's hands as ranks, which is how rules and prices take it."""
        ranks = tuple(rank_of(placed.card) for placed in played.cards)
        return Hand(ranks, len(self.hands), doubled=played.doubled)
