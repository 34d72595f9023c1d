"""The cards as the page draws them. Nothing here holds a card that has not been shown."""

from collections.abc import Sequence
from typing import NamedTuple

from upcard.engine.game import settlement
from upcard.engine.game.cards import rank_of
from upcard.engine.game.hand import Hand
from upcard.engine.play.round import Round
from upcard.engine.play.seats import Placed, PlayedHand, Seat

RESULTS = {
    settlement.LOST: "Lose",
    settlement.SURRENDERED: "Surrender",
    settlement.PUSHED: "Push",
    settlement.WON: "Win",
    settlement.WON_NATURAL: "Win",
}


class DrawnCard(NamedTuple):
    """A step is the card's place in this response's animation; None if it does not move."""

    face: int | None
    deal_step: int | None
    flip_step: int | None


class DrawnHand(NamedTuple):
    cards: list[DrawnCard]
    label: str
    last_step: int
    played: PlayedHand | None = None
    is_active: bool = False
    result: str | None = None


class DrawnSeat(NamedTuple):
    seat: Seat
    hands: list[DrawnHand]


class Felt:
    """`since` is the round's clock when the page last saw it."""

    def __init__(self, played: Round, since: int, shows_totals: bool, shows_results: bool) -> None:
        self._round, self._since = played, since
        self._shows_totals, self._shows_results = shows_totals, shows_results
        self.steps = played.clock - since
        self.dealer = self._hand(played.dealer, split_hands=1)
        seats = [self._seat(seat) for seat in played.seats]
        self.others = [drawn for drawn in seats if not drawn.seat.is_mine]
        self.spots = [drawn for drawn in seats if drawn.seat.is_mine]

    @staticmethod
    def width(seats: Sequence[DrawnSeat]) -> float:
        """About how many cards wide these seats are, overlaps and gaps included."""
        return sum(1.05 + 0.45 * max(len(hand.cards), 2) for seat in seats for hand in seat.hands)

    def _seat(self, seat: Seat) -> DrawnSeat:
        active = self._round.decision.played if self._round.decision else None
        hands = [
            self._hand(hand.cards, len(seat.hands))._replace(
                played=hand, is_active=hand is active, result=self._result(hand)
            )
            for hand in seat.hands
        ]
        return DrawnSeat(seat, hands)

    def _result(self, hand: PlayedHand) -> str | None:
        return RESULTS[hand.result] if self._shows_results and hand.result is not None else None

    def _hand(self, cards: list[Placed], split_hands: int) -> DrawnHand:
        drawn = [self._card(placed) for placed in cards]
        last_step = max(card.flip_step or card.deal_step or 0 for card in drawn)
        label = hand_label([card.face for card in drawn], split_hands) if self._shows_totals else ""
        return DrawnHand(drawn, label, last_step)

    def _card(self, placed: Placed) -> DrawnCard:
        flipped_at = None if placed.shown_at == placed.dealt_at else placed.shown_at
        return DrawnCard(placed.face, self._step(placed.dealt_at), self._step(flipped_at))

    def _step(self, time: int | None) -> int | None:
        return time - self._since - 1 if time and time > self._since else None


def hand_label(faces: list[int | None], split_hands: int = 1) -> str:
    ranks = tuple(rank_of(face) for face in faces if face is not None)
    if len(ranks) < max(len(faces), 2):
        return ""
    hand = Hand(ranks, split_hands)
    if hand.is_natural:
        return "Blackjack"
    return f"Bust {hand.total}" if hand.is_bust else hand.label.capitalize()
