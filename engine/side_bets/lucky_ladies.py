"""Lucky Ladies: the player's two cards make 20. The top prize also needs a dealer natural."""

from collections.abc import Iterator
from typing import Any

import numpy as np
from numpy.typing import NDArray

from upcard.engine.game.cards import parse_cards, rank_of
from upcard.engine.game.totals import BEST_TOTAL, makes_natural
from upcard.engine.side_bets.bet import SUIT, Holds, Shown, SideBet, alike, total
from upcard.engine.side_bets.draws import Ways

(_QUEEN_OF_HEARTS,) = parse_cards("Qh")


class LuckyLadies(SideBet):
    key, name = "lucky-ladies", "Lucky Ladies"
    outcomes = ("queens and natural", "queens", "matched 20", "suited 20", "any 20")
    presets = ((1000, 125, 19, 9, 4), (1000, 200, 25, 10, 4))
    cards_read = 2

    def wins(self, *facts: Any) -> list[Holds]:
        first, second, dealer_has_natural = facts
        twenty, matched = total(first, second) == 20, first == second
        queens = matched & (first == _QUEEN_OF_HEARTS)
        suited = alike(SUIT, first, second)
        return [queens & dealer_has_natural, queens, twenty & matched, twenty & suited, twenty]

    def settled(self, shown: Shown) -> int | None:
        without, with_natural = (
            int(self.place_of(shown.first, shown.second, natural)) for natural in (False, True)
        )
        if without != with_natural and not shown.is_final:
            return None
        is_natural = len(shown.dealer) == 2 and makes_natural(*map(rank_of, shown.dealer))
        return with_natural if is_natural else without

    def can_be_dealt(self, shoes: NDArray[np.integer]) -> Holds:
        return shoes.sum(axis=-1) >= 2 * self.cards_read

    def ways(self, hits_soft_17: bool) -> Iterator[Ways]:
        """As if the dealer had no natural; then each deal that one changes moves to its prize."""
        pairs = self.every_deal(2)
        without, with_natural = (self.place_of(*pairs.T, natural) for natural in (False, True))
        yield self.winning(pairs, without)
        naturals = pairs[total(*pairs.T) == BEST_TOTAL]
        for at in np.flatnonzero(without != with_natural):
            deals = np.hstack([np.broadcast_to(pairs[at], naturals.shape), naturals])
            yield self.winning(deals, np.full(len(deals), with_natural[at]))
            yield self.winning(deals, np.full(len(deals), without[at]), times=-1)
