"""A playbook as the arrays that the pricer follows: one play for every set of cards."""

import numpy as np
from numpy.typing import NDArray

from upcard.engine.counting.true_count import CountFlags, true_count
from upcard.engine.game.actions import HIT, STAND
from upcard.engine.game.cards import ACE, TEN
from upcard.engine.game.legality import legal_mask
from upcard.engine.game.rules import RuleFlags, Rules
from upcard.engine.game.totals import two_cards
from upcard.engine.jit import lean_kernel
from upcard.engine.odds.conditions import hand_at
from upcard.engine.odds.graph import COUNTS, NODES, SIZE, TWO_CARDS
from upcard.engine.odds.solver import Plays, can_draw
from upcard.engine.strategy.playbook import Playbook, checked_playbook, choose

_HIT_OR_STAND = 1 << HIT | 1 << STAND


def fixed_plays(playbook: Playbook, rules: Rules) -> Plays:
    """The plays by upcard, for a playbook that needs no count, such as the chart's."""
    plays = Plays.new(TEN + 1)
    _fill_plays(checked_playbook(playbook), rules.flags, np.zeros((TEN + 1, NODES)), plays)
    return plays


def counted_plays(
    playbook: Playbook, rules: Rules, count: CountFlags, running: float, unseen: int
) -> Plays:
    """The plays by upcard, from the count before the deal plus each hand and its upcard."""
    counts, plays = np.empty((TEN + 1, NODES)), Plays.new(TEN + 1)
    _fill_counts(count, float(running), float(unseen), counts)
    _fill_plays(checked_playbook(playbook), rules.flags, counts, plays)
    return plays


@lean_kernel
def _fill_counts(
    count: CountFlags, running: float, unseen: float, counts: NDArray[np.float64]
) -> None:
    for node in range(NODES):
        with_hand = running
        for rank in range(ACE, TEN + 1):
            with_hand += count.rank_tags[rank] * COUNTS[node, rank]
        left = unseen - 1 - COUNTS[node, SIZE]
        for upcard in range(ACE, TEN + 1):
            counts[upcard, node] = true_count(count, with_hand + count.rank_tags[upcard], left)


@lean_kernel
def _fill_plays(
    playbook: Playbook, rules: RuleFlags, counts: NDArray[np.float64], plays: Plays
) -> None:
    for upcard in range(ACE, TEN + 1):
        for node in range(NODES):
            if COUNTS[node, SIZE] >= 2 and can_draw(rules, node):
                count = counts[upcard, node]
                action = choose(playbook, hand_at(node), upcard, _HIT_OR_STAND, count)
                plays.hits[upcard, node] = action == HIT
        for first in range(ACE, TEN + 1):
            for second in range(ACE, TEN + 1):
                count = counts[upcard, TWO_CARDS[first, second]]
                for hands, chosen in (
                    (1, plays.opening),
                    (max(rules.max_hands, 2), plays.after_split),
                ):
                    dealt = two_cards(first, second, hands)
                    legal = legal_mask(rules, dealt, upcard, False)
                    chosen[upcard, first, second] = choose(playbook, dealt, upcard, legal, count)
