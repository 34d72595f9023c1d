"""Prices every hand against one upcard, in working space that each thread keeps."""

import threading
from collections.abc import Sequence
from itertools import pairwise

import numpy as np
from numpy.typing import NDArray

from upcard.engine.errors import InputError
from upcard.engine.game.cards import TEN
from upcard.engine.game.rules import MAX_HANDS, Rules
from upcard.engine.game.totals import DEALER_STANDS_FROM
from upcard.engine.odds.conditions import FOR_EV, FOR_WINS, Conditions
from upcard.engine.odds.dealer import PLAYER_TOTAL, UNBEATABLE, Block, score_standing, sum_groups
from upcard.engine.odds.dealer_table import NO_PAIR, dealer_table
from upcard.engine.odds.graph import COUNTS, EMPTY
from upcard.engine.odds.lanes import LANES
from upcard.engine.odds.solver import Plays, Solution, price_drawing, price_standing
from upcard.engine.odds.splits import MEASURES, SplitWork, price_splits

_EACH_TOTAL = np.minimum(DEALER_STANDS_FROM + np.arange(LANES), UNBEATABLE)


class _WorkingSpace(threading.local):
    """Each thread keeps its own, since making it costs more than pricing a hand."""

    def __init__(self) -> None:
        self.block = Block.new()
        self.solution = Solution.new()
        self.split_work = SplitWork.new()


_space = _WorkingSpace()


def pool_of(counts: Sequence[float] | NDArray[np.float64]) -> NDArray[np.float64]:
    """Ten counts by rank, with their sum in front at SIZE."""
    return np.array([sum(counts), *counts], np.float64)


class UpcardSolver:
    """Making one prices standing on every hand that can be drawn from the node `root`.

    Its `solution` is overwritten by the next one that this thread makes.
    """

    def __init__(
        self,
        rules: Rules,
        upcard: int,
        pool: NDArray[np.float64],
        root: int = EMPTY,
        push_score: float = FOR_EV,
    ) -> None:
        if rules.variant:
            raise InputError(f"Upcard does not price {rules.variant} yet.")
        self.conditions = Conditions(
            rules.flags, int(upcard), pool, 0.0 if rules.is_infinite else 1.0, push_score
        )
        self.dealer = dealer_table(upcard, rules.hits_soft_17)
        self.block, self.solution = _space.block, _space.solution
        self.reached = price_standing(self.conditions, self.dealer, self.block, self.solution, root)

    def draw_best(self, hits: NDArray[np.bool_]) -> None:
        """Price hits and doubles with the best play after them, and write that play to `hits`."""
        price_drawing(self.conditions, self.solution, self.reached, hits, True)

    def draw_by(self, hits: NDArray[np.bool_]) -> None:
        """Price hits and doubles, where later cards are taken as `hits` says."""
        price_drawing(self.conditions, self.solution, self.reached, hits, False)

    def dealer_totals(self, node: int) -> list[float]:
        """The chances of a bust and of 17 to 21, a natural aside, once this node's cards are out.

        They are the steps in the chance to win from standing on 17, 18 and so on.
        """
        assert self.conditions.push_score == FOR_WINS
        self.block.left[:PLAYER_TOTAL] = (
            self.conditions.pool - self.conditions.removal * COUNTS[node]
        )[:, None]
        self.block.left[PLAYER_TOTAL] = _EACH_TOTAL
        sum_groups(self.conditions, self.dealer, self.block, NO_PAIR)
        score_standing(self.conditions, self.dealer, self.block, NO_PAIR, 0)
        wins = self.block.scores[0, : UNBEATABLE - DEALER_STANDS_FROM + 1].tolist()
        return [higher - lower for lower, higher in pairwise([0.0, *wins])]

    def splits(self, limits: NDArray[np.int64], plays: Plays) -> NDArray[np.float64]:
        """Means by strategy, pair, measure (such as EV) and hand limit: 2 to `limits[pair]`."""
        means = np.zeros((len(plays.hits), TEN + 1, MEASURES, MAX_HANDS + 1))
        work = _space.split_work
        price_splits(
            self.conditions, self.dealer, self.block, self.solution, plays, work, limits, means
        )
        return means
