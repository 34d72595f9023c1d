"""Where the rounds of many shuffled shoes begin, found for all of the shoes at once.

A round's length must follow from its cards. Tens make short rounds, so more rounds are dealt from
shoes that have lost their tens, and lengths drawn at random would miss that. A rough strategy is
enough to show it: nobody doubles, splits or surrenders.
"""

import numpy as np
from numpy.typing import NDArray

from upcard.engine.game.cards import ACE
from upcard.engine.game.totals import BEST_TOTAL, DEALER_STANDS_FROM
from upcard.engine.side_bets.bet import RANK
from upcard.engine.side_bets.draws import Codes

_WEAK_UPCARDS = range(2, 7)
_STANDS_AGAINST_WEAK, _STANDS_ON_SOFT = 12, 18
_SOFT_ACE = 10  # what an ace adds by counting as 11


def round_starts(cards: NDArray[np.uint8], depth: int, hands: int, hits_soft_17: bool) -> Codes:
    """By shoe and round, the cards dealt before it. One at `depth` or beyond is never dealt."""
    shoes, dealt = np.arange(len(cards)), np.zeros(len(cards), np.intp)

    def draw(wanted: NDArray[np.bool_] | bool = True) -> Codes:
        ranks = RANK[cards[shoes, dealt % cards.shape[1]]] * wanted
        dealt[:] += wanted
        return np.asarray(ranks)

    def play(
        first: Codes, second: Codes, plays: NDArray[np.bool_], hard: Codes | int, soft: int
    ) -> Codes:
        """Draw to these totals, and return the one that was reached."""
        pips, has_ace = first + second, (first == ACE) | (second == ACE)
        while True:
            is_soft = has_ace & (pips + _SOFT_ACE <= BEST_TOTAL)
            total = pips + _SOFT_ACE * is_soft
            draws = plays & (total < np.where(is_soft, soft, hard))
            if not draws.any():
                return np.asarray(total)
            card = draw(draws)
            pips, has_ace = pips + card, has_ace | (card == ACE)

    starts = []
    while dealt.min() < depth:
        starts.append(dealt.copy())
        upcard, hole = draw(), draw()
        goes_on, is_live = ~_is_natural(upcard, hole), np.zeros(len(cards), bool)
        stands = np.where(np.isin(upcard, _WEAK_UPCARDS), _STANDS_AGAINST_WEAK, DEALER_STANDS_FROM)
        for _ in range(hands):
            first, second = draw(), draw()
            total = play(first, second, goes_on, stands, _STANDS_ON_SOFT)
            is_live |= (total <= BEST_TOTAL) & ~_is_natural(first, second)
        play(upcard, hole, is_live, DEALER_STANDS_FROM, DEALER_STANDS_FROM + hits_soft_17)
    return np.column_stack(starts)


def _is_natural(first: Codes, second: Codes) -> NDArray[np.bool_]:
    return np.asarray(
        (np.minimum(first, second) == ACE) & (first + second + _SOFT_ACE == BEST_TOTAL)
    )
