"""Near a Charlie or a bonus, the number of cards from which each total hits."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

# Per unit bet: what length must add to a hit before it overrules an index. It is about what two
# or three Hi-Lo true counts add to standing on a stiff hand.
_DECISIVE_LEAD = 0.02
LONGEST_FOR_A_BONUS = 6  # one card more earns the top bonus, so longer hands play as these do


class ByCards(NamedTuple):
    """Hands that may draw, by their number of cards. With an axis in front, by row too."""

    chance: NDArray[np.float64]
    gain: NDArray[np.float64]  # what hitting them, not standing, adds to a round's EV


class Drawing(NamedTuple):
    stands: bool  # on a hand of fewer than `hits_from` cards
    hits_from: int | None  # this many cards hit at every count; None if no number does


def drawing_rule(hands: ByCards) -> Drawing:
    """The best rule for one row of the form "stand, but hit with this many cards or more".

    A row that hits at every length still needs a `hits_from`: an index that stands on 16 against
    a ten must not stand on one that is a card short of a Charlie.
    """
    lengths = np.flatnonzero(hands.chance).tolist()
    gains_from = {cards: hands.gain[cards:].sum() for cards in lengths}
    fewest = max(lengths, key=gains_from.__getitem__, default=None)
    if fewest is None or gains_from[fewest] <= 0:
        return Drawing(stands=True, hits_from=None)
    if fewest > 2:
        return Drawing(stands=True, hits_from=fewest)
    leads = {cards: hands.gain[cards] / hands.chance[cards] for cards in lengths}
    decisive = (cards for cards in lengths if leads[cards] > leads[2] + _DECISIVE_LEAD)
    return Drawing(stands=False, hits_from=next(decisive, None))
