"""Sizing bets, and following a bankroll through trips. Amounts are in whole cents."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from upcard.engine.jit import lean_kernel, shared
from upcard.engine.play.cover import CoverFlags, covered_bet
from upcard.engine.simulation.kernels.records import (
    AT_MINIMUM,
    PLAYED,
    UNUSED,
    WATCHED,
    Record,
    Records,
)

RAMP, KELLY, MARTINGALE, SEQUENCE, LABOUCHERE, PERCENTAGE, RECOVERY = range(7)
LONGEST_LINE = 4096  # a Labouchère line that would grow past this starts again
SLOPE_REACH = 128  # running counts on either side of the centre
SLOPES = (26, 2 * SLOPE_REACH + 1)
_NEARLY_WHOLE = 1e-9  # 35% of 180 must round down to 63, whatever binary fractions make of it


class Steps(NamedTuple):
    """A value by count: `values[0]`, then `values[i + 1]` from `starts[i]` up."""

    size: int
    starts: NDArray[np.float64]
    values: NDArray[np.float64]


class KellySizing(NamedTuple):
    fraction: float
    bankroll: float
    resizes: bool
    by_slope: bool
    edges: Steps
    slope: float
    edge_cap: float
    variance: float
    variance_slope: float
    lowest_variance: float
    highest_variance: float


class CountSlopes(NamedTuple):
    """What the rest of a shoe gains, in ticks of a cent, as the unseen cards' mean tag rises."""

    centre: float  # of the running counts
    rows_per_card: float  # zero if there are no slopes
    values: NDArray[np.float32]  # by cards dealt, then running count


class Betting(NamedTuple):
    method: int
    unit: float
    floor: float  # the table's limits
    ceiling: float
    smallest: float  # the table minimum, or one unit if there is none
    ramp: Steps
    kelly: KellySizing
    sequence: NDArray[np.float64]
    sequence_size: int
    advances_on_win: bool
    after_win: float
    after_loss: float
    share: float
    has_cover: bool
    cover: CoverFlags
    slopes: CountSlopes


class TripTerms(NamedTuple):
    """A trip holds its money in ticks of a cent, so that every result is a whole number."""

    ticks: float
    bankroll: float
    goal: float
    rounds: int
    trips: int  # how many to play


# The last round that had a bet, for cover. A bet of zero means that there was none.
LAST_BET = np.dtype([("bet", "f8"), ("ticks", "f8"), ("shoe", "i8")], align=True)

TRIP = np.dtype(
    [
        ("number", "i8"),
        ("ruined", "i8"),
        ("reached_goal", "i8"),
        ("ahead", "i8"),
        ("profit", "f8"),
        ("squares", "f8"),
        ("is_on", "?"),
        ("last_shoe", "i8"),
        ("rounds", "i8"),
        ("money", "f8"),
        ("checkpoint", "i8"),
        ("next_bet", "f8"),
        ("last", LAST_BET),
        ("step", "i8"),  # in a sequence; or where the line starts
        ("line_end", "i8"),
        ("line", "f8", LONGEST_LINE),
    ],
    align=True,
)


@shared
def value_at(steps: Steps, count: float) -> float:
    reached = 0
    for step in range(steps.size):
        reached += count >= steps.starts[step]
    return steps.values[reached]  # type: ignore[no-any-return]


@shared
def kelly_units(kelly: KellySizing, count: float, bankroll_units: float) -> float:
    edge = kelly.slope * count if kelly.by_slope else value_at(kelly.edges, np.trunc(count))
    edge = min(max(edge, 0.0), kelly.edge_cap)
    variance = kelly.variance + kelly.variance_slope * max(0.0, count)
    variance = min(max(variance, kelly.lowest_variance), kelly.highest_variance)
    return float(np.floor(bankroll_units * kelly.fraction * edge / variance + 0.5))


@shared
def bet_by_count(betting: Betting, count: float, bankroll: float) -> float:
    """Before the table's limits."""
    if betting.method == RAMP:
        return value_at(betting.ramp, count)
    units = kelly_units(betting.kelly, count, bankroll / betting.unit)
    return units * betting.unit if units else betting.smallest


@shared
def _placed(betting: Betting, entry: Record, wanted: float) -> float:
    if entry.status == PLAYED:
        return min(max(wanted, betting.floor), betting.ceiling)
    return betting.smallest if entry.status == AT_MINIMUM else 0.0


@shared
def place_bet(betting: Betting, entry: Record) -> None:
    """For bets that follow the count alone."""
    wanted = bet_by_count(betting, entry.count + entry.bet_slip, betting.kelly.bankroll)
    entry.bet, entry.slope = _placed(betting, entry, wanted), _slope(betting.slopes, entry)


@shared
def _slope(slopes: CountSlopes, entry: Record) -> float:
    if not slopes.rows_per_card:
        return 0.0
    column = min(max(int(entry.running - slopes.centre + SLOPE_REACH), 0), 2 * SLOPE_REACH)
    return float(slopes.values[np.uint64(entry.dealt * slopes.rows_per_card), np.uint64(column)])


@shared
def _covered(betting: Betting, last: Record, shoe: int, entry: Record, wanted: float) -> float:
    """`wanted` is within the table's limits."""
    is_free = betting.cover.reset_at_shuffle and shoe != last.shoe
    if is_free or entry.status == WATCHED:
        return wanted
    return covered_bet(betting.cover, wanted, last.bet, last.ticks, betting.unit)


@shared
def _remember(last: Record, shoe: int, entry: Record, result: Record) -> None:
    if entry.status != WATCHED:
        last.bet, last.ticks, last.shoe = entry.bet, result.ticks, shoe


@lean_kernel
def place_bets(bettings: Records, lasts: Records, entries: Records, results: Records) -> None:
    """Bet these rounds by the count and any cover, going on from `lasts[0]`."""
    betting, last = bettings[0], lasts[0]
    for number in range(len(entries)):
        entry = entries[number]
        place_bet(betting, entry)
        if betting.has_cover:
            entry.bet = _covered(betting, last, entry.group, entry, entry.bet)
            _remember(last, entry.group, entry, results[number])


@lean_kernel
def play_trips(
    bettings: Records,
    terms: TripTerms,
    trips: Records,
    entries: Records,
    results: Records,
    paths: NDArray[np.float64],
) -> None:
    """Bet these rounds, going on from where `trips[0]` was left. Each trip starts a fresh shoe.

    `paths` gets the bankrolls of as many trips as it has rows, at evenly spaced rounds.
    """
    betting, trip = bettings[0], trips[0]
    for number in range(len(entries)):
        entry = entries[number]
        if not trip.is_on:
            if entry.group == trip.last_shoe or trip.number == terms.trips:
                entry.status = UNUSED
                continue
            _start_trip(betting, terms, trip)
        trip.last_shoe = entry.group
        if betting.method > KELLY or betting.kelly.resizes:
            entry.group = trip.number  # its shoes are related through the bets
        entry.bet, entry.slope = (
            _trip_bet(betting, terms, trip, entry),
            _slope(betting.slopes, entry),
        )
        if betting.has_cover:
            _remember(trip.last, trip.last_shoe, entry, results[number])
        ticks = results[number].ticks
        trip.money += entry.bet * ticks
        trip.rounds += 1
        if entry.status == PLAYED and ticks:
            _progress(betting, trip, entry.bet, ticks > 0)
        _close_round(betting, terms, trip, paths)


@shared
def _start_trip(betting: Betting, terms: TripTerms, trip: Record) -> None:
    trip.is_on, trip.rounds, trip.money, trip.checkpoint = True, 0, terms.bankroll, 1
    trip.next_bet, trip.step, trip.line_end, trip.last.bet = betting.unit, 0, 0, 0


@shared
def _trip_bet(betting: Betting, terms: TripTerms, trip: Record, entry: Record) -> float:
    wanted, held = trip.next_bet, trip.money / terms.ticks
    if betting.method <= KELLY:
        bankroll = held if betting.kelly.resizes else betting.kelly.bankroll
        wanted = bet_by_count(betting, entry.count + entry.bet_slip, bankroll)
    elif betting.method == SEQUENCE:
        wanted = betting.sequence[trip.step]
    elif betting.method == LABOUCHERE:
        wanted = _line_bet(betting, trip)
    elif betting.method == RECOVERY:
        lost = (terms.bankroll - trip.money) / terms.ticks / betting.unit
        wanted = max(np.floor(betting.share * lost + _NEARLY_WHOLE), 1.0) * betting.unit
    bet = _placed(betting, entry, wanted)
    if betting.has_cover:
        bet = _covered(betting, trip.last, trip.last_shoe, entry, bet)
    return min(bet, max(np.floor(held / max(entry.spots, 1)), betting.floor))


@shared
def _line_bet(betting: Betting, trip: Record) -> float:
    if trip.step >= trip.line_end or trip.line_end - trip.step == LONGEST_LINE:
        trip.step, trip.line_end = 0, betting.sequence_size
        for place in range(betting.sequence_size):
            trip.line[place] = betting.sequence[place]
    first: float = trip.line[trip.step % LONGEST_LINE]
    last: float = trip.line[(trip.line_end - 1) % LONGEST_LINE]
    return first if trip.line_end - trip.step == 1 else first + last


@shared
def _progress(betting: Betting, trip: Record, bet: float, won: bool) -> None:
    if betting.method == MARTINGALE:
        trip.next_bet = betting.unit if won else 2 * bet
    elif betting.method == PERCENTAGE:
        factor = betting.after_win if won else betting.after_loss
        trip.next_bet = max(np.rint(bet * factor), betting.unit)
    elif betting.method == SEQUENCE:
        advances = won == betting.advances_on_win
        trip.step = (trip.step + 1) % betting.sequence_size if advances else 0
    elif betting.method == LABOUCHERE and won:
        trip.step += 1
        trip.line_end -= 1
    elif betting.method == LABOUCHERE:
        trip.line[trip.line_end % LONGEST_LINE] = bet
        trip.line_end += 1


@shared
def _close_round(
    betting: Betting, terms: TripTerms, trip: Record, paths: NDArray[np.float64]
) -> None:
    ruined, reached = trip.money < betting.smallest * terms.ticks, trip.money >= terms.goal
    over = ruined or reached or trip.rounds == terms.rounds
    kept, checkpoints = paths.shape[0], paths.shape[1] - 1
    while trip.number < kept and trip.checkpoint <= checkpoints:
        if not over and trip.rounds * checkpoints < trip.checkpoint * terms.rounds:
            break
        paths[trip.number, trip.checkpoint] = trip.money
        trip.checkpoint += 1
    if over:
        profit = trip.money - terms.bankroll
        trip.is_on = False
        trip.number += 1
        trip.ruined += ruined
        trip.reached_goal += reached
        trip.ahead += profit > 0
        trip.profit += profit
        trip.squares += profit * profit
