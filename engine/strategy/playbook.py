"""A way of playing as a lookup table, which the table, the simulator and the pricer all follow."""

from collections.abc import Callable
from itertools import product
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from upcard.engine.errors import InputError
from upcard.engine.game.actions import HIT, Action
from upcard.engine.game.cards import RANKS, TEN
from upcard.engine.game.rules import NO_CHARLIE
from upcard.engine.game.totals import BEST_TOTAL, HandState, best_total, is_soft
from upcard.engine.jit import shared
from upcard.engine.strategy.position import TOTAL_ROWS, Position

MAX_STEPS = 8
_OPTION_SETS = 1 << (len(Action) - 1)  # standing is always legal
_CELLS = (2, BEST_TOTAL + 1, TEN + 1)
_SHAPE = (*_CELLS, _OPTION_SETS, MAX_STEPS)


class Playbook(NamedTuple):
    """Arrays are indexed by soft, total, upcard, legal mask without its stand bit, and step.

    A step's play is right below that step's bound. The last bound in use is infinite.
    """

    plays: NDArray[np.int8]
    bounds: NDArray[np.float64]
    hits_from: NDArray[np.int8]  # by the first three: this many cards hit, whatever the steps say


class CountStep(NamedTuple):
    """A play that is right at counts under `below`, from where the step before it ends."""

    action: Action
    below: float = np.inf


Steps = tuple[CountStep, ...]  # by rising count; the last has no bound


@shared
def choose(playbook: Playbook, hand: HandState, upcard: int, legal: int, count: float) -> int:
    """The action for a hand that has not bust, given its `legal_mask`."""
    soft = 1 if is_soft(hand.hard_sum, hand.has_ace) else 0
    total, options = best_total(hand.hard_sum, hand.has_ace), legal >> 1
    if hand.cards >= playbook.hits_from[soft, total, upcard] and legal >> HIT & 1:
        return HIT
    step = 0
    while count >= playbook.bounds[soft, total, upcard, options, step]:
        step += 1
    return playbook.plays[soft, total, upcard, options, step]  # type: ignore[no-any-return]


def build_playbook(
    steps_for: Callable[[Position, frozenset[Action]], Steps],
    hits_from: Callable[[Position], int | None],
) -> Playbook:
    """Tabulate `steps_for(position, legal)` and `hits_from(position)` for every total and upcard.

    Split is an option only for a total that a pair can make.
    """
    playbook = Playbook(
        np.zeros(_SHAPE, np.int8), np.full(_SHAPE, np.inf), np.full(_CELLS, NO_CHARLIE, np.int8)
    )
    option_sets = [
        frozenset(action for action in Action if (options << 1 | 1) >> action & 1)
        for options in range(_OPTION_SETS)
    ]
    for row, upcard in product(TOTAL_ROWS, RANKS):
        position, place = Position(row, upcard), (int(row.soft), row.total, upcard)
        plays, bounds = playbook.plays[place], playbook.bounds[place]
        playbook.hits_from[place] = hits_from(position) or NO_CHARLIE
        for options, legal in enumerate(option_sets):
            if row.as_pair or Action.SPLIT not in legal:
                for number, (action, below) in enumerate(steps_for(position, legal)):
                    plays[options, number], bounds[options, number] = int(action), below
    return playbook


def checked_playbook(playbook: Playbook) -> Playbook:
    """Refuse a playbook of the wrong shape, whose arrays `choose` would read past."""
    shapes = [array.shape for array in playbook]
    if shapes != [_SHAPE, _SHAPE, _CELLS] or (playbook.bounds[..., -1] != np.inf).any():
        raise InputError("This playbook is not laid out as `build_playbook` makes them.")
    return playbook
