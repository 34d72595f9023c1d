"""The unseen cards, packed so that a sum over them takes a few instructions.

Two words hold a byte for the count of each rank, which one vector instruction multiplies by a
row's bytes. The bits to spare hold three sums of tags. Dealing a card subtracts its own two words.
"""

from collections.abc import Sequence
from typing import TYPE_CHECKING, Any

import numpy as np
from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.extending import intrinsic
from numpy.typing import NDArray

from upcard.engine.jit import shared
from upcard.engine.simulation.kernels.records import Record

ROW_BYTES = 16
WHOLE = 1 << 40  # means are whole numbers, with this many to one

# One position in a shoe. All but its rank and couple are kept only if luck is removed.
PLACE = np.dtype(
    [
        ("low", "u8"),  # the two words of the cards from here on
        ("high", "u8"),
        ("share", "i8"),  # of each of them, out of WHOLE
        ("cards", "i4"),
        ("rank", "u1"),  # of the card here, counting from zero
        ("couple", "u1"),  # the two ranks before it
    ],
    align=True,
)

# The two ways in which shoes differ that make up three quarters of one luck table's misfit.
AXIS_TAGS = ((8, 12, 15, 17, 20, 17, 14, 8, 3, 0), (3, 2, 0, 1, 4, 13, 20, 20, 13, 5))
COUNT_TAGS = len(AXIS_TAGS)  # the third sum is of the player's own
_SUM_STARTS = (16, 30, 44, 62)  # bits of the high word
_RANKS_IN_LOW = 8


def card_words(count_tags: Sequence[int]) -> NDArray[np.uint64]:
    """By rank, counting from zero."""
    words = []
    for rank, tags in enumerate(zip(*AXIS_TAGS, count_tags, strict=True)):
        high, low = divmod(1 << 8 * rank, 1 << 64)
        sums = (tag << start for tag, start in zip(tags, _SUM_STARTS, strict=False))
        words.append((low, high + sum(sums)))
    return np.array(words, np.uint64)


@shared
def unseen_of(place: Record, rank: int) -> int:
    word: Any = np.int64(place.low if rank <= _RANKS_IN_LOW else place.high)
    return int(word >> 8 * ((rank - 1) % _RANKS_IN_LOW) & 0xFF)


@shared
def tag_sum(high_word: np.uint64, which: int) -> int:
    """Of an axis, or of COUNT_TAGS."""
    below_next = np.int64(high_word) & (1 << _SUM_STARTS[which + 1]) - 1
    return int(below_next >> _SUM_STARTS[which])


def _weighed(typing: Any, row: Any, place: Any) -> Any:
    def emit(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        narrow, wide = (ir.VectorType(ir.IntType(bits), ROW_BYTES) for bits in (8, 32))
        loaded = (builder.load(builder.bitcast(at, narrow.as_pointer()), align=1) for at in args)
        products = builder.mul(*(builder.zext(vector, wide) for vector in loaded))
        adds = ir.FunctionType(cgutils.int32_t, [wide])
        add = cgutils.get_or_insert_function(builder.module, adds, "llvm.vector.reduce.add.v16i32")
        return builder.zext(builder.call(add, [products]), ir.IntType(64))

    return types.int64(row, place), emit


if TYPE_CHECKING:

    def weighed(row: Record, place: Record) -> int:
        """The sum of the row's values over the unseen cards."""

else:
    weighed = intrinsic(_weighed)
