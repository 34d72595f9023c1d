"""A card's lines, and how they are read: the first that applies and is legal decides.

Where none does, the hand hits if it may. A pair is also its total, so 8,8 is a hard 16.
"""

from collections.abc import Collection, Sequence
from functools import lru_cache
from itertools import product
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from upcard.engine.game.actions import HIT, STAND, Action
from upcard.engine.game.cards import ACE, RANKS, TEN
from upcard.engine.game.legality import is_finished, legal_actions
from upcard.engine.game.rules import RuleFlags, Rules
from upcard.engine.game.totals import HandState, two_cards
from upcard.engine.odds.graph import COUNTS, HARD_SUM, SIZE
from upcard.engine.odds.solver import Plays
from upcard.engine.strategy.position import ROW_COUNT, ROWS, Row, row_number_of

_NODE_HANDS = {
    node: HandState(hard_sum, counts[ACE] > 0, counts[SIZE], 0, 0, 1)
    for node, (hard_sum, counts) in enumerate(zip(HARD_SUM.tolist(), COUNTS.tolist(), strict=True))
    if counts[SIZE] >= 2
}


class Line(NamedTuple):
    """One play, for a run of hard or soft totals or a list of pairs, against a run of upcards."""

    action: Action
    rows: tuple[Row, ...]
    upcards: tuple[int, ...]  # in the order of a chart's columns, so the ace is last


def deciding_line(
    lines: Sequence[Line], hand: HandState, upcard: int, legal: Collection[Action]
) -> Line | None:
    rows = {ROWS[row_number_of(hand, as_pair)] for as_pair in (False, True)}
    for line in lines:
        if upcard in line.upcards and line.action in legal and not rows.isdisjoint(line.rows):
            return line
    return None


def card_plays(lines: Sequence[Line], rules: Rules) -> Plays:
    """The card as the arrays that the pricer follows."""
    last = len(lines)
    places = np.full((TEN + 1, ROW_COUNT, len(Action)), last + 2)  # of each action's first line
    places[..., HIT], places[..., STAND] = last, last + 1
    for place, (action, rows, upcards) in reversed(list(enumerate(lines))):
        places[np.array(upcards)[:, None], [row.number for row in rows], action] = place
    hands, plays = _hands(rules.flags), Plays.new(TEN + 1)
    of_two_cards = np.minimum(places[:, hands.total_rows], places[:, hands.pair_rows])
    for chosen, legal in zip((plays.opening, plays.after_split), hands.legal, strict=True):
        chosen[:, 1:, 1:] = np.where(legal, of_two_cards, np.inf).argmin(axis=-1)
    hits = places[..., HIT] < places[..., STAND]
    plays.hits[:, hands.drawing] = hits[:, hands.drawing_rows]
    return plays


class _Hands(NamedTuple):
    total_rows: NDArray[np.int64]  # by first and second card, the ace at 0
    pair_rows: NDArray[np.int64]  # likewise; for no pair, its total's
    legal: NDArray[np.bool_]  # as dealt and after a split; by upcard, both cards and action
    drawing: NDArray[np.int64]  # the nodes that may take a card
    drawing_rows: NDArray[np.int64]


@lru_cache(maxsize=16)
def _hands(rules: RuleFlags) -> _Hands:
    total_rows, pair_rows = (
        np.array([[row_number_of(two_cards(a, b, 1), as_pair) for b in RANKS] for a in RANKS])
        for as_pair in (False, True)
    )
    legal = np.zeros((2, TEN + 1, TEN, TEN, len(Action)), bool)
    for was_split, first, second in product((0, 1), RANKS, RANKS):
        hand = two_cards(first, second, max(rules.max_hands, 2) if was_split else 1)
        for upcard, alike in ((ACE, ACE), (TEN, slice(ACE + 1, None))):  # only an ace bars a play
            legal[was_split, alike, first - 1, second - 1, legal_actions(rules, hand, upcard)] = (
                True
            )
    drawing = [node for node, hand in _NODE_HANDS.items() if not is_finished(rules, hand)]
    drawing_rows = [row_number_of(_NODE_HANDS[node], False) for node in drawing]
    return _Hands(total_rows, pair_rows, legal, np.array(drawing), np.array(drawing_rows))
