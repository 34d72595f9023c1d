"""What is being priced: the rules, the upcard and the cards that can still come."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from upcard.engine.game.cards import ACE, TEN
from upcard.engine.game.rules import RuleFlags
from upcard.engine.jit import shared
from upcard.engine.odds.graph import COUNTS, SIZE

FOR_EV, FOR_WINS = 0.5, 0.0


class Conditions(NamedTuple):
    """A hand's *score* is its chance to win plus `push_score` times its chance to push.

    With FOR_EV, a bet's mean profit is twice the score less one. A dealer natural scores nothing,
    and so does a bust, which therefore needs no tracking.
    """

    rules: RuleFlags
    upcard: int
    pool: NDArray[np.float64]  # by rank, and SIZE: the unseen cards with the hand put back
    removal: float  # what a drawn card takes from the pool: 1, or 0 for an infinite shoe
    push_score: float


@shared
def natural_rank(upcard: int) -> int:
    """The rank that gives this upcard a natural, or 0."""
    return TEN if upcard == ACE else ACE if upcard == TEN else 0


@shared
def cards_left(conditions: Conditions, node: int, rank: int) -> float:
    return conditions.pool[rank] - conditions.removal * COUNTS[node, rank]  # type: ignore[no-any-return]


@shared
def natural_chance(conditions: Conditions, node: int) -> float:
    rank = natural_rank(conditions.upcard)
    return (
        cards_left(conditions, node, rank) / max(cards_left(conditions, node, SIZE), 1.0)
        if rank
        else 0.0
    )
