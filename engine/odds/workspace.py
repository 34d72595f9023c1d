"""One upcard's solution, and the working space that it is computed in."""

import threading
from collections.abc import Sequence
from itertools import pairwise

import numpy as np
from numpy.typing import NDArray

from upcard.engine.game.cards import TEN
from upcard.engine.game.rules import MAX_HANDS, Rules
from upcard.engine.game.totals import DEALER_STANDS_FROM
from upcard.engine.odds.conditions import FOR_EV, FOR_WINS, Conditions
from upcard.engine.odds.dealer import PLAYER_TOTAL, UNBEATABLE, Block, score_standing, sum_groups
from upcard.engine.odds.dealer_table import NO_PAIR, dealer_table
from upcard.engine.odds.graph import COUNTS, EMPTY
from upcard.engine.odds.lanes import LANES
from upcard.engine.odds.solver import Plays, Solution, price_drawing, price_standing
from upcard.engine.odds.splits import TALLIES, SplitWork, price_splits

_EACH_TOTAL = np.minimum(DEALER_STANDS_FROM + np.arange(LANES), UNBEATABLE)


class _Space(threading.local):
    """Each thread keeps its own, since making it costs more than pricing a hand."""

    def __init__(self) -> None:
        self.block = Block.new()
        self.solution = Solution.new()
        self.split_work = SplitWork.new()


_space = _Space()


def pool_of(counts: Sequence[float] | NDArray[np.float64]) -> NDArray[np.float64]:
    return np.array([sum(counts), *counts], np.float64)


class UpcardSolver:
    """Stands on every hand that can grow from `root`. Valid until this thread makes another."""

    def __init__(
        self,
        rules: Rules,
        upcard: int,
        pool: NDArray[np.float64],
        root: int = EMPTY,
        push_score: float = FOR_EV,
    ) -> None:
        self.deal = Conditions(
            rules.flags, int(upcard), pool, 0.0 if rules.is_infinite else 1.0, push_score
        )
        self.dealer = dealer_table(upcard, rules.hits_soft_17)
        self.block, self.solution = _space.block, _space.solution
        self.reached = price_standing(self.deal, self.dealer, self.block, self.solution, root)

    def draw_best(self, hits: NDArray[np.bool_]) -> None:
        """Price hits and doubles with the best play after them, and write that play to `hits`."""
        price_drawing(self.deal, self.solution, self.reached, hits, True)

    def draw_by(self, hits: NDArray[np.bool_]) -> None:
        price_drawing(self.deal, self.solution, self.reached, hits, False)

    def dealer_totals(self, node: int) -> list[float]:
        """The chances of a bust and of 17 to 21, a natural aside, once this node's cards are out.

        They are the steps in the chance to win from standing on 17, 18 and so on.
        """
        assert self.deal.push_score == FOR_WINS
        self.block.left[:PLAYER_TOTAL] = (self.deal.pool - self.deal.removal * COUNTS[node])[
            :, None
        ]
        self.block.left[PLAYER_TOTAL] = _EACH_TOTAL
        sum_groups(self.deal, self.dealer, self.block, NO_PAIR)
        score_standing(self.deal, self.dealer, self.block, NO_PAIR, 0)
        wins = self.block.scores[0, : UNBEATABLE - DEALER_STANDS_FROM + 1].tolist()
        return [higher - lower for lower, higher in pairwise([0.0, *wins])]

    def splits(self, limits: NDArray[np.int64], plays: Plays) -> NDArray[np.float64]:
        """By strategy, pair, tally and hand limit; valid from 2 to the pair's place in `limits`."""
        means = np.zeros((len(plays.hits), TEN + 1, TALLIES, MAX_HANDS + 1))
        work = _space.split_work
        price_splits(self.deal, self.dealer, self.block, self.solution, plays, work, limits, means)
        return means
