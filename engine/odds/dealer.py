"""Standing against the dealer, for a block of hands at once. Each lane has its own shoe."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from upcard.engine.game.cards import TEN
from upcard.engine.game.totals import BEST_TOTAL, DEALER_STANDS_FROM
from upcard.engine.jit import lean_kernel
from upcard.engine.odds.conditions import Conditions, natural_rank
from upcard.engine.odds.dealer_table import (
    BEFORE,
    DRAWN,
    EARLIER,
    FIRST,
    GROUPS,
    HIGH,
    LOW,
    MOST_PAIR_CARDS,
    MOST_ROWS,
    PAIR_CARDS,
    PRODUCTS,
    RANK,
    RUN_TOTAL,
    DealerTable,
)
from upcard.engine.odds.graph import COUNTS, SIZE, TOTAL
from upcard.engine.odds.lanes import LANES, at_least, lane_rows, load, spread, store

UNBEATABLE = BEST_TOTAL + 1  # stands in for the total of a Charlie
PLAYER_TOTAL = TEN + 1  # the row after the ranks in `Block.left`


class Block(NamedTuple):
    """Working space. Each array has rows of one number for each lane."""

    left: NDArray[np.float64]  # by rank, and SIZE: the cards that the dealer can draw
    costs: NDArray[np.float64]  # by dealer total: what it takes from the hand's score
    products: NDArray[np.float64]
    groups: NDArray[np.float64]
    scores: NDArray[np.float64]  # by depth

    @classmethod
    def new(cls) -> "Block":
        return cls(*map(lane_rows, (PLAYER_TOTAL + 1, UNBEATABLE, MOST_ROWS, MOST_ROWS, TEN)))


@lean_kernel
def fill_block(
    conditions: Conditions, block: Block, nodes: NDArray[np.uint16], first: int, end: int
) -> None:
    """Give each lane one node's total, and the shoe that it leaves."""
    for lane in range(LANES):
        node = nodes[np.uint64(min(first + lane, end - 1))]
        for rank in range(TEN + 1):
            block.left[rank, lane] = COUNTS[node, rank]
        is_charlie = COUNTS[node, SIZE] >= conditions.rules.charlie
        block.left[PLAYER_TOTAL, lane] = UNBEATABLE if is_charlie else TOTAL[node]
    for rank in range(TEN + 1):
        store(block.left, rank, conditions.pool[rank] - load(block.left, rank) * conditions.removal)


@lean_kernel
def sum_groups(conditions: Conditions, dealer: DealerTable, block: Block, pair: int) -> None:
    """Sum the dealer's finished hands into `block.groups`, but for totals that every lane beats."""
    products, terms, runs, groups = block.products, dealer.terms, dealer.runs, dealer.groups
    split = np.uint64(pair)
    lowest = float(UNBEATABLE)
    for lane in range(LANES):
        lowest = min(lowest, block.left[PLAYER_TOTAL, lane])
    for total in range(DEALER_STANDS_FROM, BEST_TOTAL + 1):
        lead = total - load(block.left, PLAYER_TOTAL)
        ties_or_wins = at_least(lead + 1.0, 0.0) - at_least(lead, 0.0)  # 1 or 0 in each lane
        wins = at_least(lead, 0.0) - at_least(lead - 1.0, 0.0)
        store(block.costs, total, ties_or_wins - (ties_or_wins - wins) * conditions.push_score)

    store(products, 0, spread(1.0))
    for row in range(np.uint16(1), dealer.sizes[split, PRODUCTS]):
        gone = conditions.removal * dealer.products[split, row, BEFORE]
        count = load(block.left, dealer.products[split, row, RANK]) - gone
        store(products, row, load(products, dealer.products[split, row, EARLIER]) * count)

    for group in range(dealer.sizes[split, GROUPS]):
        cost = spread(0.0)
        for run in range(groups[split, group, FIRST], groups[split, group + 1, FIRST]):
            if runs[split, run, RUN_TOTAL] < lowest:
                break
            ways = spread(0.0)
            for term in range(runs[split, run, FIRST], runs[split, run + 1, FIRST]):
                low = load(products, terms[split, term, LOW]) * dealer.orders[split, term]
                ways = ways + low * load(products, terms[split, term, HIGH])
            cost = cost + ways * load(block.costs, runs[split, run, RUN_TOTAL])
        store(block.groups, group, cost)


@lean_kernel
def score_standing(
    conditions: Conditions, dealer: DealerTable, block: Block, pair: int, depth: int
) -> None:
    """Fill a row of `block.scores` from the summed groups, and the pair cards and size left."""
    split, falling = np.uint64(pair), block.products
    store(falling, 0, spread(1.0))
    for taken in range(dealer.sizes[split, MOST_PAIR_CARDS]):
        store(
            falling,
            taken + 1,
            load(falling, taken) * (load(block.left, pair) - conditions.removal * taken),
        )

    # The groups are brought over one denominator. A hand longer than the shoe has a numerator
    # of zero, so the floor of one card only keeps zero from being divided by zero.
    cost, denominator, drawn = spread(0.0), spread(1.0), 0
    for group in range(dealer.sizes[split, GROUPS]):
        while drawn < dealer.groups[split, group, DRAWN]:
            size = at_least(load(block.left, SIZE) - conditions.removal * drawn, 1.0)
            cost, denominator, drawn = cost * size, denominator * size, drawn + 1
        pair_cards = load(falling, dealer.groups[split, group, PAIR_CARDS])
        cost = cost + load(block.groups, group) * pair_cards
    score = 1.0 - cost / denominator
    if natural_rank(conditions.upcard):
        naturals = load(block.left, natural_rank(conditions.upcard))
        score = score - naturals / at_least(load(block.left, SIZE), 1.0)
    store(block.scores, depth, score)
