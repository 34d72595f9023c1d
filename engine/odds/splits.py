"""The value of a split, with resplits, when each hand is played by a fixed strategy.

The other hands' draws then do not change a hand's value: only the extra pair cards that come
out do. A card known not to be a pair card is "any card" less "a pair card", so every way that
the resplits can fall is a weighted sum over one hand with 0 to 4 more pair cards gone.
"""

from math import comb
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from upcard.engine.game.actions import DOUBLE, HIT, STAND, SURRENDER
from upcard.engine.game.cards import ACE, TEN
from upcard.engine.game.rules import MAX_HANDS
from upcard.engine.jit import lean_kernel, shared
from upcard.engine.odds.conditions import Conditions, cards_left, natural_chance, natural_rank
from upcard.engine.odds.dealer import Block, fill_block, score_standing, sum_groups
from upcard.engine.odds.dealer_table import DealerTable
from upcard.engine.odds.graph import CHILD, COUNTS, EMPTY, NODES, SIZE, TWO_CARDS
from upcard.engine.odds.lanes import LANES, at_least, load, spread, store
from upcard.engine.odds.solver import Plays, Solution, highest_safe_rank, surrender_ev

MAX_STRATEGIES = 8
DEPTHS = 2 * MAX_HANDS - 3  # the numbers of extra pair cards gone that a split can need
UNPAIRED, PAIRED = range(2)  # a split hand's second card
EV, SCORE, HANDS, HANDS_WITHOUT_NATURAL = range(4)
MEASURES = 4  # those above, each a mean over the hands of a split


class SplitWork(NamedTuple):
    """Working space for several strategies. All but `endings` is left zeroed after use."""

    endings: NDArray[np.uint16]  # the nodes on which some strategy's hand can end
    touched: NDArray[np.bool_]  # by node
    orders: NDArray[np.float64]  # by strategy, node and second card: ways to get there by hits
    doubled: NDArray[np.float64]  # likewise, by a double
    # By strategy, measure, second card and depth: one hand's means, each weighted by the chance
    # that the next cards are the pair's mate and `depth` more of its rank.
    sums: NDArray[np.float64]

    @classmethod
    def new(cls) -> "SplitWork":
        orders, doubled = np.zeros((2, MAX_STRATEGIES, NODES, 2))
        sums = np.zeros((MAX_STRATEGIES, MEASURES, 2, DEPTHS))
        return cls(np.zeros(NODES, np.uint16), np.zeros(NODES, np.bool_), orders, doubled, sums)


def _resplit_weights() -> NDArray[np.float64]:
    """By hand limit, second card and depth: how often one hand's mean counts toward a split."""
    weights = np.zeros((MAX_HANDS + 1, 2, DEPTHS))

    def add(limit: int, kinds: list[int], hands: int, pair_cards: int, others: int) -> None:
        for swapped in range(others + 1):
            weight = hands * (-1) ** swapped * comb(others, swapped)
            weights[limit, kinds, pair_cards + swapped] += weight

    def deal_second_card(limit: int, pair_cards: int, others: int) -> None:
        hands = 2 + pair_cards
        if hands in (limit, others):
            add(limit, [UNPAIRED], others, pair_cards, others - 1)
            add(limit, [UNPAIRED, PAIRED], hands - others, pair_cards, others)
        else:
            deal_second_card(limit, pair_cards + 1, others)
            deal_second_card(limit, pair_cards, others + 1)

    for limit in range(2, MAX_HANDS + 1):
        deal_second_card(limit, 0, 0)
    return weights


_RESPLIT_WEIGHTS = _resplit_weights()


@shared
def _start_hand(
    conditions: Conditions, plays: Plays, work: SplitWork, strategy: int, pair: int, second: int
) -> None:
    """Add what a two-card split hand stakes to the sums, and mark the nodes its play leads to."""
    action, sums = plays.after_split[strategy, pair, second], work.sums
    node, kind = TWO_CARDS[pair, second], PAIRED if second == pair else UNPAIRED
    rules, threat = conditions.rules, natural_rank(conditions.upcard)
    root = CHILD[EMPTY, pair]
    chance = cards_left(conditions, root, second) / max(cards_left(conditions, root, SIZE), 1.0)
    for depth in range(DEPTHS):
        gone = conditions.removal * depth
        size = cards_left(conditions, node, SIZE) - gone
        chance *= (cards_left(conditions, node, pair) - gone) / max(size, 1.0)
        naturals = cards_left(conditions, node, threat) if threat else 0.0
        if threat == pair:
            naturals -= gone + conditions.removal
        natural = naturals / max(size - conditions.removal, 1.0)
        # Where a natural takes only the opening bet, the caller charges it once for the spot.
        spared = 0.0 if rules.natural_takes_all else natural
        if action == SURRENDER:
            ev = surrender_ev(rules, natural, True) + spared
        else:
            ev = (2 if action == DOUBLE else 1) * (spared - 1)
        sums[strategy, EV, kind, depth] += chance * ev
        sums[strategy, HANDS, kind, depth] += chance
        sums[strategy, HANDS_WITHOUT_NATURAL, kind, depth] += chance * (1 - natural)

    if action == STAND:
        work.orders[strategy, node, kind] += 1.0
        work.touched[node] = True
    elif action != SURRENDER:
        orders = work.orders if action == HIT else work.doubled
        for rank in range(ACE, highest_safe_rank(node) + 1):
            if cards_left(conditions, node, rank) != 0.0:
                orders[strategy, CHILD[node, rank], kind] += 1.0
                work.touched[CHILD[node, rank]] = True


@shared
def _play_to_the_end(conditions: Conditions, plays: Plays, work: SplitWork, pair: int) -> int:
    """Follow each strategy's hits, and list where its hands end. Returns the number of endings."""
    orders, endings = work.orders, 0
    for node in range(CHILD[EMPTY, pair], np.uint16(NODES)):
        if not work.touched[node]:
            continue
        work.touched[node] = ends_here = False
        for strategy in range(len(plays.hits)):
            unpaired, paired = orders[strategy, node, UNPAIRED], orders[strategy, node, PAIRED]
            doubled = work.doubled[strategy, node, UNPAIRED] + work.doubled[strategy, node, PAIRED]
            hits = plays.hits[strategy, node] and COUNTS[node, SIZE] > 2
            ends_here |= doubled + (0.0 if hits else unpaired + paired) != 0.0
            if not hits or unpaired + paired == 0.0:
                continue
            orders[strategy, node, UNPAIRED] = orders[strategy, node, PAIRED] = 0.0
            for rank in range(ACE, highest_safe_rank(node) + 1):
                if cards_left(conditions, node, rank) != 0.0:
                    child = CHILD[node, rank]
                    orders[strategy, child, UNPAIRED] += unpaired
                    orders[strategy, child, PAIRED] += paired
                    work.touched[child] = True
        work.endings[endings] = node
        endings += ends_here
    return endings


@shared
def _score_each_depth(
    conditions: Conditions, dealer: DealerTable, block: Block, pair: int, depths: int
) -> None:
    """Fill `block.scores`, weighted by the chance of the pair cards that each depth takes."""
    sum_groups(conditions, dealer, block, pair)
    all_pair_cards = spread(1.0)
    for depth in range(depths):
        pair_cards, size = load(block.left, pair), load(block.left, SIZE)
        all_pair_cards = all_pair_cards * pair_cards / at_least(size, 1.0)
        store(block.left, pair, pair_cards - conditions.removal)
        store(block.left, SIZE, size - conditions.removal)
        score_standing(conditions, dealer, block, pair, depth)
        store(block.scores, depth, all_pair_cards * load(block.scores, depth))


@shared
def _add_ending(
    block: Block, work: SplitWork, strategy: int, node: int, lane: int, chance: float, depths: int
) -> None:
    for kind in range(PAIRED + 1):
        hit, doubled = work.orders[strategy, node, kind], work.doubled[strategy, node, kind]
        if hit + doubled != 0.0:
            work.orders[strategy, node, kind] = work.doubled[strategy, node, kind] = 0.0
            for depth in range(depths):
                score = chance * block.scores[depth, lane]
                work.sums[strategy, EV, kind, depth] += 2 * (hit + 2 * doubled) * score
                work.sums[strategy, SCORE, kind, depth] += (hit + doubled) * score


@shared
def _weigh_resplits(
    conditions: Conditions, work: SplitWork, pair: int, means: NDArray[np.float64]
) -> None:
    root = CHILD[EMPTY, pair]
    per_mate = cards_left(conditions, root, SIZE) / cards_left(conditions, root, pair)
    charge = (
        0.0
        if conditions.rules.natural_takes_all
        else natural_chance(conditions, TWO_CARDS[pair, pair])
    )
    for strategy in range(len(means)):
        for measure in range(MEASURES):
            for limit in range(2, MAX_HANDS + 1):
                mean = 0.0
                for kind in range(PAIRED + 1):
                    for depth in range(DEPTHS):
                        weight = _RESPLIT_WEIGHTS[limit, kind, depth]
                        mean += weight * work.sums[strategy, measure, kind, depth]
                means[strategy, pair, measure, limit] = mean * per_mate - charge * (measure == EV)
            for kind in range(PAIRED + 1):
                for depth in range(DEPTHS):
                    work.sums[strategy, measure, kind, depth] = 0.0


@lean_kernel
def price_splits(
    conditions: Conditions,
    dealer: DealerTable,
    block: Block,
    solution: Solution,
    plays: Plays,
    work: SplitWork,
    limits: NDArray[np.int64],
    means: NDArray[np.float64],
) -> None:
    """Fill `means` over a split's hands: by strategy, pair, measure and the most hands allowed.

    `limits` is by pair: the most hands wanted, or under 2 to skip it. `solution` must hold
    every node that can grow from one card of each wanted pair.
    """
    for pair in range(ACE, TEN + 1):
        root = CHILD[EMPTY, pair]
        if limits[pair] < 2:
            continue
        for strategy in range(len(plays.hits)):
            for second in range(ACE, TEN + 1):
                if cards_left(conditions, root, second) != 0.0:
                    _start_hand(conditions, plays, work, strategy, pair, second)
        endings = _play_to_the_end(conditions, plays, work, pair)
        per_root, depths = 1.0 / solution.chance[root], 2 * limits[pair] - 3
        for first in range(0, endings, LANES):
            fill_block(conditions, block, work.endings, first, endings)
            _score_each_depth(conditions, dealer, block, pair, depths)
            for lane in range(min(LANES, endings - first)):
                node = work.endings[first + lane]
                chance = solution.chance[node] * per_root
                for strategy in range(len(plays.hits)):
                    _add_ending(block, work, strategy, node, lane, chance, depths)
        _weigh_resplits(conditions, work, pair, means)
