"""The rows of a luck table. Each says what a round is worth after each rank that could be next."""

import numpy as np

from upcard.engine.game.actions import DOUBLE
from upcard.engine.game.cards import ACE, TEN
from upcard.engine.game.rules import RuleFlags
from upcard.engine.game.settlement import doubles_free
from upcard.engine.game.totals import (
    BEST_TOTAL,
    DEALER_STANDS_FROM,
    HandState,
    best_total,
    is_charlie,
    is_natural,
    is_soft,
)
from upcard.engine.jit import shared
from upcard.engine.simulation.kernels.unseen import ROW_BYTES

ROW_TOP = 255
ROW = np.dtype([("values", "u1", ROW_BYTES)])  # ace first

_TOTALS = 32  # hard sums, and then soft ones
_DEALER_HANDS = _TOTALS + TEN  # and then an upcard alone
NEAR_CHARLIE = 3  # hits are told apart by the cards that a Charlie still needs, up to this many
NEAR_TOP_BONUS = 6  # or, where a long 21 pays more, by the cards held, up to this many

# How a hand stands when the dealer plays: under 17, 17 to 21, bust or a Charlie; each of those
# doubled, and doubled free; a natural; surrendered.
_BUST = BEST_TOTAL - DEALER_STANDS_FROM + 2
_CHARLIE, _DOUBLED = _BUST + 1, _BUST + 2
_NATURAL, _SURRENDERED, _STANDINGS = range(3 * _DOUBLED, 3 * _DOUBLED + 3)

NO_LUCK, FIRST_CARD, _UPCARD = range(3)
_SECOND_CARD = _UPCARD + TEN
_PEEK = _SECOND_CARD + TEN * TEN
_SPLIT = _PEEK + 2 * TEN * TEN
_DRAW = _SPLIT + TEN * TEN
_DEALER = _DRAW + NEAR_TOP_BONUS * TEN * _TOTALS
_END = _DEALER + _STANDINGS * _DEALER_HANDS
_FREE = _END - _SPLIT  # a free hand's rows follow a real hand's, in the same order


def row_count(rules: RuleFlags) -> int:
    return _END + rules.free_bets * _FREE


@shared
def upcard_row(first: int) -> int:
    return _UPCARD + first - 1


@shared
def second_card_row(first: int, upcard: int) -> int:
    return _SECOND_CARD + (first - 1) * TEN + upcard - 1


@shared
def peek_row(first: int, upcard: int, second: int) -> int:
    """For the hole card, as far as the peek shows it."""
    row = _PEEK + ((upcard == TEN) * TEN + first - 1) * TEN + second - 1
    return row if upcard in (ACE, TEN) else NO_LUCK


@shared
def split_row(pair: int, upcard: int, free: bool) -> int:
    """For a split hand's second card."""
    return _SPLIT + free * _FREE + (pair - 1) * TEN + upcard - 1


@shared
def draw_row(rules: RuleFlags, hand: HandState, upcard: int, action: int) -> int:
    """For a hit or a double."""
    kind = min(rules.charlie - hand.cards, NEAR_CHARLIE)
    if rules.pays_bonuses:
        kind = min(hand.cards, NEAR_TOP_BONUS) - 1
    place = (kind * (action != DOUBLE) * TEN + upcard - 1) * _TOTALS
    return _DRAW + hand.free * _FREE + place + total_place(hand.hard_sum, hand.has_ace)


@shared
def dealer_rows(rules: RuleFlags, hand: HandState, surrendered: bool) -> int:
    """Where the dealer's rows against this hand begin. Add `total_place` or `upcard_place`."""
    total = min(best_total(hand.hard_sum, hand.has_ace), BEST_TOTAL + 1)
    standing = _CHARLIE if is_charlie(rules, hand) else max(total - DEALER_STANDS_FROM + 1, 0)
    if hand.doubled_on:
        standing += _DOUBLED * (2 if doubles_free(rules, hand.doubled_on) else 1)
    standing = _SURRENDERED if surrendered else _NATURAL if is_natural(hand) else standing
    return _DEALER + hand.free * _FREE + standing * _DEALER_HANDS


@shared
def total_place(hard_sum: int, has_ace: bool) -> int:
    return hard_sum + (BEST_TOTAL - 1) * is_soft(hard_sum, has_ace)


@shared
def upcard_place(upcard: int) -> int:
    return _TOTALS + upcard - 1
