"""A lone player's ordinary rounds as lookups.

The player's hand and the dealer's are each a state machine that takes two cards at a step, which
leaves the processor almost no branch to guess. A round that splits, consults the count or risks an
error ends in the state CONSULT, and is played in full instead.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from upcard.engine.game.cards import ACE, TEN, rank_of
from upcard.engine.jit import shared
from upcard.engine.simulation.kernels.game import KernelGame
from upcard.engine.simulation.kernels.player import count_in_round
from upcard.engine.simulation.kernels.records import (
    NO_OFFER,
    OFFER_LOST,
    OFFER_WON,
    Record,
    Records,
)
from upcard.engine.simulation.kernels.rounds import same_face

CONSULT = 0
PLAYER_ENDINGS, PLAYER_STATES = 128, 1536
DEALER_ENDINGS, DEALER_STATES = 32, 64
_OPENING_CARDS = 4


class Machine(NamedTuple):
    """Both are indexed by state and couple of cards. The lowest states are the endings."""

    following: NDArray[np.uint16]
    taken: NDArray[np.uint8]  # how many of the two cards are drawn


class Lookups(NamedTuple):
    openings: NDArray[np.uint16]  # by first card and upcard, then second card and hole card
    dealer_openings: NDArray[np.uint8]  # likewise, then by whether the player is live
    live: NDArray[np.uint8]  # by the player's ending
    outcomes: Records  # by the player's ending and the dealer's
    dealer: Machine
    player: Machine


@shared
def look_up(lookups: Lookups, shoe: Record, start: int) -> tuple[np.uint64, np.uint64, int]:
    """The player's ending, the dealer's, and the cards dealt by then, if `is_covered`."""
    first, second = _couple(shoe, start), _couple(shoe, start + 2)
    opening = lookups.openings[first, second]
    player, dealt = _run(lookups.player, PLAYER_ENDINGS, opening, shoe, start + _OPENING_CARDS)
    opening = lookups.dealer_openings[first, second, lookups.live[player]]
    dealer, dealt = _run(lookups.dealer, DEALER_ENDINGS, opening, shoe, dealt)
    return player, dealer, dealt


@shared
def is_covered(
    game: KernelGame, table: Record, start: int, player: np.uint64, dealt: int, entry: Record
) -> bool:
    """Whether the lookups' result is right for this round. Notes any insurance offer in `entry`."""
    shoe, hole = table.shoe, start + _OPENING_CARDS - 1
    if player == CONSULT or dealt >= min(shoe.ready, game.pack_size):
        return False
    entry.offer = NO_OFFER
    if rank_of(shoe.cards[np.uint64(start + 1)]) != ACE:
        return True
    count = count_in_round(game, shoe, table.judgement, hole + 1, hole)
    entry.offer = OFFER_WON if rank_of(shoe.cards[np.uint64(hole)]) == TEN else OFFER_LOST
    entry.offer_count = count
    return count < game.insure_from and not game.slips.needless_insurance


@shared
def opens_with_one_face(shoe: Record, start: int) -> bool:
    return same_face(shoe.cards[np.uint64(start)], shoe.cards[np.uint64(start + 2)])


@shared
def _couple(shoe: Record, position: int) -> np.uint64:
    """Past the shuffled cards this is stale but in range, and the round is then not covered."""
    return np.uint64(shoe.couples[np.uint64(position + 2)])


@shared
def _run(
    machine: Machine, endings: int, opening: int, shoe: Record, dealt: int
) -> tuple[np.uint64, int]:
    state = np.uint64(opening)
    while True:
        couple = _couple(shoe, dealt)
        dealt += machine.taken[state, couple]
        state = np.uint64(machine.following[state, couple])
        if state < endings:
            return state, dealt
