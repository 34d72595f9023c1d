"""What the simulator's kernels read and write, as numpy records.

A kernel takes a record as one pointer, where a named tuple would be copied for every call.
"""

from typing import Any

import numpy as np
from numpy.typing import NDArray

Record = Any  # fields are attributes, inside a kernel
Records = NDArray[np.void]

# How the player took part in a round. An UNUSED round was dealt after its trip had ended.
WATCHED, AT_MINIMUM, PLAYED, UNUSED = range(4)
NO_OFFER, OFFER_LOST, OFFER_WON = range(3)

# How many of each a round had, over the player's spots.
EVENTS = (
    "hands_won",
    "hands_lost",
    "naturals",
    "doubles",
    "splits",
    "split_spots",
    "surrenders",
    "matching_pairs",
    "insured",
)
# `ticks` is the profit for a bet of one on each spot: see `ticks_per_bet`.
# `free_bets` is how many of the doubles and splits the house staked.
OUTCOME = np.dtype([("ticks", "i4"), *((n, "u1") for n in (*EVENTS, "free_bets"))], align=True)

ROUND = np.dtype(
    [
        ("count", "f8"),  # before the deal, as the player makes it
        ("bet", "f8"),  # on each spot, in whole cents
        ("luck", "f8"),  # in ticks, for a bet of one on each spot
        ("tag_move", "f4"),  # what the round did to the mean tag of the unseen cards
        ("slope", "f4"),  # what such a move is worth: see `CountSlopes`
        ("ten_chance", "f4"),  # that insurance would win
        ("unrounded", "f4"),
        ("running", "f4"),
        ("offer_count", "f4"),  # when insurance was offered
        ("group", "u4"),  # the shoe's number; rounds in different groups are independent
        ("dealt", "u2"),  # cards gone from the shoe before the deal
        ("spots", "u1"),
        ("status", "u1"),
        ("offer", "u1"),
        ("bet_slip", "i1"),  # the bet is the one for a count this much higher
    ],
    align=True,
)


def as_record(values: Any) -> Records:
    """Nested named tuples of numbers and arrays, as an array of one record with the same names."""
    record = np.zeros(1, _dtype(values))
    _fill(record, values)
    return record


def padded(values: Any, length: int, filler: float = 0) -> NDArray[Any]:
    """`values` filled out to `length`. A record of another length would be compiled afresh."""
    array = np.asarray(values)
    whole = np.full((length, *array.shape[1:]), filler, array.dtype)
    whole[: len(array)] = array
    return whole


def _dtype(value: Any) -> np.dtype[Any]:
    if isinstance(value, tuple):
        fields = value._asdict().items()  # type: ignore[attr-defined]
        return np.dtype([(name, _dtype(field)) for name, field in fields], align=True)
    array = np.asarray(value)
    return np.dtype((array.dtype, array.shape))


def _fill(target: Records, values: Any) -> None:
    for name, value in values._asdict().items():
        if isinstance(value, tuple):
            _fill(target[name], value)
        else:
            target[name] = value
