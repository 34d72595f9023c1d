"""A study's dealing: one shoe played to the cut card, and any round of it played over again."""

import numpy as np
from numpy.typing import NDArray

from upcard.engine.counting.true_count import CountFlags, betting_count
from upcard.engine.game.cards import ACE, rank_of
from upcard.engine.game.shuffle import random_word
from upcard.engine.jit import lean_kernel
from upcard.engine.odds.solver import Plays
from upcard.engine.simulation.kernels.records import Records
from upcard.engine.simulation.kernels.rounds import play_round
from upcard.engine.simulation.kernels.shoes import shuffle_next


@lean_kernel
def deal_shoe(games: Records, tables: Records, plays: Plays, starts: NDArray[np.int64]) -> int:
    """Shuffle the whole of the next shoe, and play one spot to the cut card.

    Notes in `starts` the cards dealt before each round, and returns the number of rounds.
    """
    game, table, rounds = games[0], tables[0], 0
    shuffle_next(game, table.shoe, game.pack_size)
    table.spare_entry.spots = 1
    while table.shoe.dealt < game.cut_card:
        starts[rounds] = table.shoe.dealt
        play_round(game, table, table.spare_entry, table.spare_result, plays)
        rounds += 1
    return rounds


@lean_kernel
def replay_round(
    games: Records,
    tables: Records,
    plays: Plays,
    key: np.uint64,
    start: int,
    profits: NDArray[np.float64],
) -> None:
    """Play from `start` once as the cards lie, then over and over with the rest reshuffled."""
    game, table = games[0], tables[0]
    shoe, table.spare_entry.spots = table.shoe, 1
    shoe.shuffles_as_dealt = True
    for number in range(len(profits)):
        shoe.key, shoe.dealt = random_word(key, number), start
        shoe.ready = start if number else game.pack_size
        play_round(game, table, table.spare_entry, table.spare_result, plays)
        profits[number] = table.first_spot_profit


@lean_kernel
def count_rounds(
    cards: NDArray[np.uint8],
    count: CountFlags,
    starts: NDArray[np.int64],
    counts: NDArray[np.float64],
) -> None:
    """Fill in the count that each round's bet follows. `cards` is the whole shoe, in order."""
    running, aces, seen = count.start, 0.0, 0
    for number in range(len(starts)):
        for place in range(seen, starts[number]):
            running += count.card_tags[cards[place]]
            aces += rank_of(cards[place]) == ACE
        seen = starts[number]
        counts[number] = betting_count(count, running, float(len(cards) - seen), aces)
