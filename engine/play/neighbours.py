"""How the other players play: by the chart, or with the mistakes that people really make."""

from collections.abc import Collection

from upcard.engine.game.actions import Action
from upcard.engine.game.cards import TEN
from upcard.engine.game.hand import Hand
from upcard.engine.game.totals import DEALER_STANDS_FROM

# A stored shoe is dealt again through these, so a change here would change its cards.
MISTAKE_CHANCE = 0.3  # of a play that has a usual mistake
_SMALLEST_STIFF, _BOLDEST_HIT = 12, 14
_BUST_CARDS = (5, 6)


def usual_mistake(right: Action, hand: Hand, upcard: int, legal: Collection[Action]) -> Action:
    """What a casual player does instead. It is `right` where nobody goes wrong."""
    is_stiff = not hand.is_soft and hand.total >= _SMALLEST_STIFF
    wrong: Action
    if hand.doubled:  # too stubborn to rescue it
        wrong = Action.STAND
    elif right == Action.HIT:
        wrong = Action.STAND if is_stiff or hand.total >= DEALER_STANDS_FROM else right
    elif right != Action.STAND:  # too timid to double, split or surrender
        wrong = Action.STAND if hand.total >= DEALER_STANDS_FROM else Action.HIT
    elif hand.pair == TEN and upcard in _BUST_CARDS:
        wrong = Action.SPLIT
    else:
        wrong = Action.HIT if is_stiff and hand.total <= _BOLDEST_HIT else right
    return wrong if wrong in legal else right
