"""The score of every hand that can grow from one hand, against one upcard."""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from upcard.engine.game.actions import DOUBLE, HIT, STAND, SURRENDER
from upcard.engine.game.cards import ACE, TEN
from upcard.engine.game.legality import is_finished, legal_mask
from upcard.engine.game.rules import MAX_HANDS, RuleFlags
from upcard.engine.game.settlement import SURRENDER_LOSS
from upcard.engine.game.totals import BEST_TOTAL, HandState, plain_hand, two_cards
from upcard.engine.jit import lean_kernel, shared
from upcard.engine.odds.conditions import Conditions, cards_left, natural_chance
from upcard.engine.odds.dealer import Block, fill_block, score_standing, sum_groups
from upcard.engine.odds.dealer_table import NO_PAIR, DealerTable
from upcard.engine.odds.graph import CHILD, COUNTS, HARD_SUM, NODES, SIZE, TOTAL, TWO_CARDS
from upcard.engine.odds.lanes import LANES

TIE = 1e-13  # values closer than this are equal, and the plainer action is taken


class Solution(NamedTuple):
    """Arrays by node. They hold only where `chance` is not zero.

    A hand that can take no card scores NaN for a hit and for a double.
    """

    nodes: NDArray[np.uint16]  # those that can be reached, in order
    chance: NDArray[np.float64]  # of drawing the node's cards from the root, in any one order
    score: NDArray[np.float64]  # by STAND, HIT or DOUBLE, then node

    @classmethod
    def new(cls) -> "Solution":
        return cls(np.zeros(NODES, np.uint16), np.zeros(NODES), np.zeros((DOUBLE + 1, NODES)))


class Plays(NamedTuple):
    """A strategy against one upcard. With more axes in front, several of them."""

    opening: NDArray[np.int8]  # by first and second rank
    after_split: NDArray[np.int8]  # by pair rank and second rank, for a hand that is not resplit
    hits: NDArray[np.bool_]  # by node, for three cards or more
    max_hands: NDArray[np.int8]  # by pair rank: resplit up to this many, if the rules allow

    @classmethod
    def new(cls, *axes: int) -> "Plays":
        opening, after_split = np.zeros((2, *axes, TEN + 1, TEN + 1), np.int8)
        max_hands = np.full((*axes, TEN + 1), MAX_HANDS, np.int8)
        return cls(opening, after_split, np.zeros((*axes, NODES), np.bool_), max_hands)

    def at(self, index: Any) -> "Plays":
        return Plays(*(array[index] for array in self))


@shared
def surrender_ev(rules: RuleFlags, natural: float, was_split: bool) -> float:
    is_early = rules.early_surrender and (rules.natural_takes_all or not was_split)
    return -SURRENDER_LOSS if is_early else -SURRENDER_LOSS * (1 - natural) - natural


@shared
def action_ev(
    conditions: Conditions, solution: Solution, node: int, action: int, was_split: bool
) -> float:
    """Mean profit per opening bet, the dealer's natural included, for any action but a split."""
    natural = natural_chance(conditions, node)
    if action == SURRENDER:
        return surrender_ev(conditions.rules, natural, was_split)
    ev: float = 2 * solution.score[action, node] - 1
    if action == DOUBLE:
        return 2 * ev + (0.0 if conditions.rules.natural_takes_all else natural)
    return ev


@shared
def hand_at(node: int) -> HandState:
    """A node's cards as a hand, for hitting or standing: never marked as a pair or as split."""
    return plain_hand(HARD_SUM[node], COUNTS[node, ACE] > 0, COUNTS[node, SIZE], 0, 1)


@shared
def can_draw(rules: RuleFlags, node: int) -> bool:
    return not is_finished(rules, hand_at(node))


@shared
def highest_safe_rank(node: int) -> int:
    return min(TEN, BEST_TOTAL - HARD_SUM[node])


@lean_kernel
def price_standing(
    conditions: Conditions, dealer: DealerTable, block: Block, solution: Solution, root: int
) -> int:
    """List the nodes that can be drawn from `root`, and price standing. Returns their number."""
    chance = solution.chance
    for node in range(NODES):
        chance[node] = 0.0
    chance[root] = 1.0
    reached = 0
    for node in range(root, NODES):
        if chance[node] == 0.0:
            continue
        solution.nodes[reached] = node
        reached += 1
        if can_draw(conditions.rules, node):
            per_card = chance[node] / max(cards_left(conditions, node, SIZE), 1.0)
            for rank in range(ACE, highest_safe_rank(node) + 1):
                chance[CHILD[node, rank]] = per_card * cards_left(conditions, node, rank)

    for first in range(0, reached, LANES):
        fill_block(conditions, block, solution.nodes, first, reached)
        sum_groups(conditions, dealer, block, np.int64(NO_PAIR))  # type: ignore[arg-type]
        score_standing(conditions, dealer, block, np.int64(NO_PAIR), np.int64(0))  # type: ignore[arg-type]
        for lane in range(min(LANES, reached - first)):
            solution.score[STAND, solution.nodes[first + lane]] = block.scores[0, lane]
    return reached


@lean_kernel
def price_drawing(
    conditions: Conditions, solution: Solution, reached: int, hits: NDArray[np.bool_], decide: bool
) -> None:
    """Score a hit and a double at each node, playing on by `hits`.

    With `decide`, `hits` is filled with the best play instead of being read.
    """
    score = solution.score
    for position in range(reached - 1, -1, -1):
        node = solution.nodes[position]
        if not can_draw(conditions.rules, node):
            hits[node] = False
            score[HIT, node] = score[DOUBLE, node] = np.nan
            continue
        hit = double = 0.0
        for rank in range(ACE, highest_safe_rank(node) + 1):
            cards, child = cards_left(conditions, node, rank), CHILD[node, rank]
            if cards != 0.0:
                hit += cards * score[HIT if hits[child] else STAND, child]
                double += cards * score[STAND, child]
        per_card = 1.0 / max(cards_left(conditions, node, SIZE), 1.0)
        score[HIT, node], score[DOUBLE, node] = hit * per_card, double * per_card
        if cards_left(conditions, node, SIZE) <= conditions.rules.peeks * conditions.removal:
            # Only the hole card is left. Like a dealer's run-out, this draw scores as a win if
            # it can, so that the hand is refused rather than quietly priced without it.
            hopeful = highest_safe_rank(node) / TEN * (1 - natural_chance(conditions, node))
            score[HIT, node] = score[DOUBLE, node] = hopeful
        if decide:
            hits[node] = score[HIT, node] > score[STAND, node] + TIE


@lean_kernel
def price_openings(
    conditions: Conditions,
    solution: Solution,
    evs: NDArray[np.float64],
    after_split: NDArray[np.int8],
    decide: bool,
) -> None:
    """Fill `evs`, by first rank, second rank and action, for each legal action but a split.

    With `decide`, also fill `after_split` with the best play of the same cards unsplit.
    """
    rules = conditions.rules
    for first in range(ACE, TEN + 1):
        for second in range(ACE, TEN + 1):
            node = TWO_CARDS[first, second]
            if solution.chance[node] == 0.0:
                continue
            legal = legal_mask(rules, two_cards(first, second, 1), conditions.upcard, False)
            split_hand = two_cards(first, second, max(rules.max_hands, 2))
            legal_after_split = legal_mask(rules, split_hand, conditions.upcard, False)
            best = -np.inf
            for action in (STAND, HIT, DOUBLE, SURRENDER):
                if legal >> action & 1:
                    evs[first, second, action] = action_ev(
                        conditions, solution, node, action, False
                    )
                if decide and legal_after_split >> action & 1:
                    ev = action_ev(conditions, solution, node, action, True)
                    if ev > best + TIE:
                        best, after_split[first, second] = ev, action
            if TOTAL[node] == BEST_TOTAL:
                evs[first, second, STAND] = rules.natural_pays * (
                    1 - natural_chance(conditions, node)
                )


@lean_kernel
def follow_hits(
    solution: Solution, reached: int, hits: NDArray[np.bool_], orders: NDArray[np.float64]
) -> None:
    """`orders` counts the ways to reach each node. Extend it through every node that `hits`."""
    for position in range(reached):
        node = solution.nodes[position]
        if orders[node] != 0.0 and hits[node]:
            for rank in range(ACE, highest_safe_rank(node) + 1):
                orders[CHILD[node, rank]] += orders[node]
