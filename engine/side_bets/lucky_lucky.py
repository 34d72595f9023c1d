"""Lucky Lucky: the total of the player's two cards and the upcard. An ace is 1 or 11."""

import numpy as np

from upcard.engine.game.totals import TRIO_RANKS
from upcard.engine.side_bets.bet import RANK, SUIT, Holds, SideBet, alike, total
from upcard.engine.side_bets.draws import Codes


class LuckyLucky(SideBet):
    key, name = "lucky-lucky", "Lucky Lucky"
    outcomes = ("suited 7-7-7", "suited 6-7-8", "7-7-7", "6-7-8", "suited 21", "21", "20", "19")
    presets = (
        (200, 100, 50, 30, 15, 3, 2, 2),
        (200, 100, 50, 30, 10, 3, 2, 2),
        (200, 100, 50, 30, 15, 3, 2, 1),
    )
    reads_faces = False

    def wins(self, *cards: Codes) -> list[Holds]:
        points, suited = total(*cards), alike(SUIT, *cards)
        made = points == 21
        trio = made & np.isin(RANK[np.array(cards)], TRIO_RANKS).all(axis=0)
        sevens = trio & alike(RANK, *cards)
        bonuses = [sevens & suited, trio & suited, sevens, trio, made & suited]
        return [*bonuses, made, points == 20, points == 19]
