"""A way of playing as a lookup table, which the table, the simulator and the pricer all follow."""

from collections.abc import Callable, Sequence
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

MAX_STEPS = 8
TOTALS = [(total, False) for total in range(4, 22)] + [(total, True) for total in range(12, 22)]
_OPTION_SETS = 1 << (len(Action) - 1)  # standing is always legal
_SQUARES = (2, BEST_TOTAL + 1, TEN + 1)
_SHAPE = (*_SQUARES, _OPTION_SETS, MAX_STEPS)


class Playbook(NamedTuple):
    """Arrays are indexed by soft, total, upcard, legal mask without its stand bit, and step.

    A step's play is right below that step's bound. The last bound in use is infinite.
    """

    plays: NDArray[np.int8]
    bounds: NDArray[np.float64]
    hits_from: NDArray[np.int8]  # by the first three: this many cards hit, whatever the steps say


class CountStep(NamedTuple):
    action: Action
    below: float = np.inf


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
    steps_for: Callable[[int, bool, int, frozenset[Action]], Sequence[CountStep]],
    hits_from: Callable[[int, bool, int], int | None],
) -> Playbook:
    """Tabulate `steps_for(total, soft, upcard, legal)` and `hits_from(total, soft, upcard)`.

    Only a pair has split as an option.
    """
    playbook = Playbook(
        np.zeros(_SHAPE, np.int8), np.full(_SHAPE, np.inf), np.full(_SQUARES, NO_CHARLIE, np.int8)
    )
    for (total, soft), upcard in product(TOTALS, RANKS):
        playbook.hits_from[int(soft), total, upcard] = hits_from(total, soft, upcard) or NO_CHARLIE
    for options in range(_OPTION_SETS):
        legal = frozenset(action for action in Action if (options << 1 | 1) >> action & 1)
        for total, soft in TOTALS:
            if Action.SPLIT in legal and not pair_of(total, soft):
                continue
            for upcard in RANKS:
                steps = steps_for(total, soft, upcard, legal)
                for position, step in enumerate(steps):
                    cell = (int(soft), total, upcard, options, position)
                    playbook.plays[cell] = int(step.action)
                    if position < len(steps) - 1:
                        playbook.bounds[cell] = step.below
    return playbook


def checked_playbook(playbook: Playbook) -> Playbook:
    """For one that may have been made by hand: `choose` would read past a bad one's end."""
    shapes = [array.shape for array in playbook]
    if shapes != [_SHAPE, _SHAPE, _SQUARES] or (playbook.bounds[..., -1] != np.inf).any():
        raise InputError("This playbook is not laid out as `build_playbook` makes them.")
    return playbook


def pair_of(total: int, soft: bool) -> int:
    """The rank whose pair has this total, or 0 if there is none."""
    if soft:
        return 1 if total == 12 else 0
    return 0 if total % 2 else total // 2
