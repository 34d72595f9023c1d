"""Perfect Pairs: the player's two cards have one face. A jack and a king are no pair."""

import numpy as np

from upcard.engine.game.cards import CARD_CODES, is_red
from upcard.engine.side_bets.bet import FACE, SUIT, Holds, SideBet, alike
from upcard.engine.side_bets.draws import Codes

_COLOUR = np.array([is_red(card) for card in range(CARD_CODES)], np.intp)


class PerfectPairs(SideBet):
    key, name = "perfect-pairs", "Perfect Pairs"
    outcomes = ("perfect", "coloured", "mixed")
    presets = ((25, 12, 6), (30, 10, 5), (25, 12, 5), (25, 15, 5))
    cards_read = 2

    def wins(self, *cards: Codes) -> list[Holds]:
        pair = alike(FACE, *cards)
        return [pair & alike(SUIT, *cards), pair & alike(_COLOUR, *cards), pair]
