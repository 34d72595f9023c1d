"""The fastest loop: the player has one spot, and a bet that follows depth and running count alone.

Rounds that the lookups cover are only added up, by those two. The true count, the bet and the
bins are then worked out once for each sum, not once for each round.
"""

import numpy as np

from upcard.engine.counting.true_count import cards_judged
from upcard.engine.game.cards import CARD_CODES
from upcard.engine.game.rules import MAX_DECKS
from upcard.engine.jit import lean_kernel, shared, subroutine
from upcard.engine.simulation.kernels.betting import Betting, place_bet
from upcard.engine.simulation.kernels.game import KernelGame
from upcard.engine.simulation.kernels.lookups import (
    DEALER_ENDINGS,
    PLAYER_ENDINGS,
    Lookups,
    look_up,
    opens_with_one_face,
)
from upcard.engine.simulation.kernels.luck.terms import LuckTables, note_luck
from upcard.engine.simulation.kernels.player import count_before_deal, count_from_sums
from upcard.engine.simulation.kernels.records import OUTCOME, PLAYED, ROUND, Record, Records
from upcard.engine.simulation.kernels.rounds import play_round
from upcard.engine.simulation.kernels.shoes import (
    CARDS_PER_SEAT,
    LOOK_AHEAD,
    cards_to_shuffle,
    shuffle_more,
    shuffle_next,
    within_shoe,
)
from upcard.engine.simulation.kernels.sums import (
    TOTALS,
    RoundSums,
    Scales,
    add_by_count,
    add_count_luck,
    add_events,
    add_offer,
    add_round,
    add_stakes,
    add_to_count_group,
    add_to_group,
    count_bin,
)

TAG_STEPS = 2  # every tag must be a whole number of halves
# Running counts, in those steps; a round beyond them is played in full.
_COLUMNS = 250
_DEPTHS = MAX_DECKS * CARD_CODES
_HEAD_START = 16
_CARDS_AT_A_TIME = 2 * CARDS_PER_SEAT
_MATCHING_PAIRS = TOTALS.index("matching_pairs")

_CELL = np.dtype(
    [
        ("rounds", "i4"),
        ("doubles", "i4"),
        ("ticks", "i8"),
        ("squares", "i8"),
        ("luck", "f8"),
        ("bet", "f8"),
        ("slope", "f4"),
        ("count_bin", "u4"),
    ],
    align=True,
)
SHEET = np.dtype(
    [
        ("rounds_left", "i8"),
        ("entry", ROUND),
        ("result", OUTCOME),
        ("no_result", OUTCOME),
        ("endings", "i8", (PLAYER_ENDINGS, DEALER_ENDINGS)),
        ("zones", "u2", _DEPTHS),  # by cards dealt
        ("zone_starts", "i8", _DEPTHS),
        ("cells", _CELL, (_DEPTHS, _COLUMNS)),  # by zone, then running count
    ],
    align=True,
)


@lean_kernel
def play_one_spot(
    games: Records,
    lookup_tables: Records,
    luck: LuckTables,
    bettings: Records,
    tables: Records,
    sheets: Records,
    sums: RoundSums,
    scales: Scales,
    rounds: int,
    first_group: int,
) -> None:
    """Add the rounds to `sums`. The sheet must be zeroed."""
    game, lookups, betting = games[0], lookup_tables[0], bettings[0]
    table, sheet, others = tables[0], sheets[0], game.seating.other_players
    shoe, entry, has_luck = table.shoe, sheet.entry, game.removes_luck
    entry.status, entry.spots, sheet.rounds_left = PLAYED, 1, rounds
    at_first = min(cards_to_shuffle(game), game.burn_cards + _HEAD_START + CARDS_PER_SEAT * others)
    shoe.dealt, zones = (
        game.cut_card,
        _mark_zones(game, betting, sheet, scales, len(sums.by_start) > 0),
    )
    while sheet.rounds_left:
        if shoe.dealt >= game.cut_card:
            shuffle_next(game, shoe, at_first)
        group = shoe.number + first_group
        terms = game, lookups, luck, betting, table, sheet, sums, scales, group
        # Each call is compiled for its own constants.
        if others:
            is_stuck = _look_up_rounds(*terms, others, has_luck)
        else:
            is_stuck = (
                _look_up_rounds(*terms, 0, True) if has_luck else _look_up_rounds(*terms, 0, False)
            )
        if is_stuck:
            sheet.result, sheet.rounds_left = sheet.no_result, sheet.rounds_left - 1
            count_before_deal(game, shoe, table.judgement, entry)
            place_bet(betting, entry)
            play_round(game, table, entry, sheet.result, None)
            if has_luck:
                note_luck(game, luck, table, entry)
            add_round(sums, scales, group, entry, sheet.result)
    _add_sheet(game, lookups, betting, table, sheet, sums, scales, zones)


@shared
def _mark_zones(
    game: KernelGame, betting: Betting, sheet: Record, scales: Scales, by_start: bool
) -> int:
    """Number the runs of depths that no count, bet or bin tells apart, and say how many there are.

    Few zones keep the cells in the processor's nearest cache.
    """
    zones, last = 0, (-1.0, 0, 0, 0)
    for dealt in range(game.cut_card):
        marks = (
            cards_judged(game.counting, game.pack_size - dealt + game.burn_cards),
            int(dealt * scales.depths_per_card),
            int(dealt * betting.slopes.rows_per_card),
            dealt // scales.start_band * by_start,
        )
        if marks != last:
            sheet.zone_starts[zones], zones, last = dealt, zones + 1, marks
        sheet.zones[dealt] = zones - 1
    return zones


@shared
def _look_up_rounds(
    game: KernelGame,
    lookups: Lookups,
    luck: LuckTables,
    betting: Betting,
    table: Record,
    sheet: Record,
    sums: RoundSums,
    scales: Scales,
    group: int,
    others: int,
    has_luck: bool,
) -> bool:
    """Play on through the shoe. True if the next round must be played in full."""
    shoe, entry = table.shoe, sheet.entry
    start, burnt_tags = shoe.dealt, shoe.tags[within_shoe(game.burn_cards)]
    wanted = min(cards_to_shuffle(game) + LOOK_AHEAD, game.pack_size - _CARDS_AT_A_TIME)
    wanted *= not game.endless
    rounds, pairs, bets, profit, squares, card_luck, count_luck = 0, 0, 0.0, 0.0, 0.0, 0.0, 0.0
    while rounds < sheet.rounds_left and start < game.cut_card:
        # The lookups wait on one another, and the shuffle fills the processor's idle time.
        for _ in range((others + 3) >> 1):
            if shoe.ready < wanted:
                shuffle_more(game, shoe, _CARDS_AT_A_TIME, False, has_luck)
        column = _column(shoe.tags[within_shoe(start)] - burnt_tags)
        if column >= _COLUMNS:
            break
        cell = sheet.cells[sheet.zones[within_shoe(start)], column]
        if not cell.rounds:
            _open_cell(game, betting, table, sheet, scales, start, column)
        dealt, dealer = look_up(game, lookups, luck, table, entry, start, others, 1, has_luck)
        if not dealt:
            break
        player = table.endings[0]
        ticks = _add_to_cell(cell, lookups.outcomes[player, dealer])
        won = cell.bet * ticks
        rounds, bets, profit, squares = (
            rounds + 1,
            bets + cell.bet,
            profit + won,
            squares + won * won,
        )
        if has_luck:
            cell.luck += entry.luck
            card_luck += cell.bet * entry.luck
            count_luck += np.float64(cell.slope) * entry.tag_move
            add_to_count_group(sums, cell.count_bin, group, 1, ticks - entry.luck)
        sheet.endings[player, dealer] += 1
        pairs += opens_with_one_face(shoe, start, others + 1, others)
        add_offer(sums, scales, group, entry)
        start = dealt
    shoe.dealt, sheet.rounds_left = start, sheet.rounds_left - rounds
    sums.totals[_MATCHING_PAIRS] += pairs
    add_to_group(sums, group, float(rounds), float(rounds), bets, profit, squares, card_luck)
    if has_luck:
        add_count_luck(sums, group, count_luck)
    return bool(sheet.rounds_left > 0 and start < game.cut_card)


@shared
def _column(tags: float) -> np.uint64:
    """A running count below the sheet's range wraps round to above it."""
    return np.uint64(int(tags * TAG_STEPS) + _COLUMNS // 2)


@subroutine
def _open_cell(
    game: KernelGame,
    betting: Betting,
    table: Record,
    sheet: Record,
    scales: Scales,
    dealt: int,
    column: np.uint64,
) -> None:
    """Give a cell, and the sheet's entry, the count and the bet that go with it."""
    entry, tags = sheet.entry, (float(column) - _COLUMNS // 2) / TAG_STEPS
    count_from_sums(game, dealt, tags, 0.0, table.judgement, entry)
    place_bet(betting, entry)
    cell = sheet.cells[sheet.zones[dealt], column]
    cell.bet, cell.slope, cell.count_bin = entry.bet, entry.slope, count_bin(scales, entry.count)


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
    zones: int,
) -> None:
    entry = sheet.entry
    for zone in range(zones):
        for column in range(_COLUMNS):
            cell, dealt = sheet.cells[zone, column], sheet.zone_starts[zone]
            if cell.rounds:
                _open_cell(game, betting, table, sheet, scales, dealt, np.uint64(column))
                entry.luck = cell.luck
                rounds = float(cell.rounds)
                add_by_count(sums, scales, entry, rounds, float(cell.ticks), float(cell.squares))
                add_stakes(sums, scales, cell.bet, rounds, rounds + cell.doubles)
    for player in range(PLAYER_ENDINGS):
        for dealer in range(DEALER_ENDINGS):
            add_events(sums, 1, lookups.outcomes[player, dealer], sheet.endings[player, dealer])
