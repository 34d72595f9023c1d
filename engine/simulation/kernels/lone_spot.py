"""The fastest loop: one spot alone at the table, whose bet follows depth and running count alone.

Rounds that the lookups cover are only added up, by those two. The true count, the bet and the
bins are then worked out once for each sum, not once for each round.
"""

import numpy as np

from upcard.engine.game.cards import CARDS_PER_DECK
from upcard.engine.game.rules import MAX_DECKS
from upcard.engine.jit import lean_kernel, shared, subroutine
from upcard.engine.simulation.kernels.betting import Betting, place_bet
from upcard.engine.simulation.kernels.game import KernelGame
from upcard.engine.simulation.kernels.lookups import (
    DEALER_ENDINGS,
    PLAYER_ENDINGS,
    Lookups,
    is_covered,
    look_up,
    opens_with_one_face,
)
from upcard.engine.simulation.kernels.player import count_before_deal, count_from_sums
from upcard.engine.simulation.kernels.records import OUTCOME, PLAYED, ROUND, Record, Records
from upcard.engine.simulation.kernels.rounds import play_round
from upcard.engine.simulation.kernels.shoes import (
    LOOK_AHEAD,
    shuffle_more,
    shuffle_next,
    within_shoe,
)
from upcard.engine.simulation.kernels.sums import (
    TOTALS,
    RoundSums,
    Scales,
    add_by_count,
    add_events,
    add_offer,
    add_round,
    add_stakes,
    add_to_group,
)

TAG_STEPS = 2  # every tag must be a whole number of halves
# Running counts, in those steps; a round beyond them is played in full.
_COLUMNS = 250
_DEPTHS = MAX_DECKS * CARDS_PER_DECK + 1  # odd, so that columns do not compete for cache lines
_HEAD_START = 16
_CARDS_PER_ROUND = 6
_MATCHING_PAIRS = TOTALS.index("matching_pairs")

_CELL = np.dtype(
    [("rounds", "i4"), ("doubles", "i4"), ("ticks", "i8"), ("squares", "i8"), ("bet", "f8")]
)
SHEET = np.dtype(
    [
        ("entry", ROUND),
        ("result", OUTCOME),
        ("no_result", OUTCOME),
        ("endings", "i8", (PLAYER_ENDINGS, DEALER_ENDINGS)),
        ("cells", _CELL, (_COLUMNS, _DEPTHS)),  # by cards dealt last
    ],
    align=True,
)


@lean_kernel
def play_lone_spot(
    games: Records,
    lookup_tables: Records,
    bettings: Records,
    tables: Records,
    sheets: Records,
    sums: RoundSums,
    scales: Scales,
    rounds: int,
    first_group: int,
) -> None:
    """Add the rounds to `sums`. The sheet must be zeroed."""
    game, lookups, betting, table, sheet = (
        games[0],
        lookup_tables[0],
        bettings[0],
        tables[0],
        sheets[0],
    )
    shoe, entry = table.shoe, sheet.entry
    entry.status, entry.spots, pairs = PLAYED, 1, 0
    wanted = min(game.cut_card + LOOK_AHEAD, game.pack_size - _CARDS_PER_ROUND) * (not game.endless)
    while rounds:
        shuffle_next(game, shoe, min(game.cut_card, game.burn_cards + _HEAD_START))
        start, burnt_tags, group = shoe.dealt, shoe.tags[game.burn_cards], shoe.number + first_group
        covered, bets, profit, squares = 0, 0.0, 0.0, 0.0
        while rounds and start < game.cut_card:
            rounds -= 1
            # The lookups wait on one another, and the shuffle fills the processor's idle time.
            if shoe.ready < wanted:
                shuffle_more(game, shoe, _CARDS_PER_ROUND, False)
            player, dealer, dealt = look_up(lookups, shoe, start)
            column = _column(shoe.tags[within_shoe(start)] - burnt_tags)
            if column < _COLUMNS and is_covered(game, table, start, player, dealt, entry):
                cell = sheet.cells[column, within_shoe(start)]
                if not cell.rounds:
                    _describe(game, betting, table, start, column, entry)
                    cell.bet = entry.bet
                won = cell.bet * _add_to_cell(cell, lookups.outcomes[player, dealer])
                covered, bets = covered + 1, bets + cell.bet
                profit, squares = profit + won, squares + won * won
                sheet.endings[player, dealer] += 1
                pairs += opens_with_one_face(shoe, start)
                add_offer(sums, scales, entry)
                start = dealt
            else:
                shoe.dealt, sheet.result = start, sheet.no_result
                count_before_deal(game, shoe, table.judgement, entry)
                place_bet(betting, entry)
                play_round(game, table, entry, sheet.result, None)
                add_round(sums, scales, group, entry, sheet.result)
                start = shoe.dealt
        add_to_group(sums, group, covered, covered, bets, profit, squares)
    sums.totals[_MATCHING_PAIRS] += pairs
    _add_sheet(game, lookups, betting, table, sheet, sums, scales)


@shared
def _column(tags: float) -> np.uint64:
    """A running count below the sheet's range wraps round to above it."""
    return np.uint64(int(tags * TAG_STEPS) + _COLUMNS // 2)


@subroutine
def _describe(
    game: KernelGame, betting: Betting, table: Record, dealt: int, column: np.uint64, entry: Record
) -> None:
    """Give `entry` the count and the bet of a cell."""
    tags = (float(column) - _COLUMNS // 2) / TAG_STEPS
    count_from_sums(game, dealt, tags, 0.0, table.judgement, entry)
    place_bet(betting, entry)


@shared
def _add_to_cell(cell: Record, result: Record) -> int:
    ticks: int = result.ticks
    cell.rounds += 1
    cell.ticks += ticks
    cell.squares += ticks * ticks
    cell.doubles += result.doubles
    return ticks


@shared
def _add_sheet(
    game: KernelGame,
    lookups: Lookups,
    betting: Betting,
    table: Record,
    sheet: Record,
    sums: RoundSums,
    scales: Scales,
) -> None:
    entry = sheet.entry
    for column in range(_COLUMNS):
        for dealt in range(game.cut_card):
            cell = sheet.cells[column, dealt]
            if cell.rounds:
                _describe(game, betting, table, dealt, np.uint64(column), entry)
                add_by_count(sums, scales, entry, cell.rounds, cell.ticks, cell.squares)
                add_stakes(sums, scales, cell.bet, cell.rounds, cell.rounds + cell.doubles)
    for player in range(PLAYER_ENDINGS):
        for dealer in range(DEALER_ENDINGS):
            add_events(sums, 1, lookups.outcomes[player, dealer], sheet.endings[player, dealer])
