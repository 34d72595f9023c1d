"""The usual slip that would give a wrong count, number of decks or bet."""

from collections.abc import Collection
from enum import Enum, IntEnum, auto
from math import ceil, floor
from typing import NamedTuple

from upcard.engine.counting.count import Count, Working
from upcard.engine.game.rules import Rules
from upcard.engine.play.setup import Stakes
from upcard.engine.strategy.edges.count_edges import count_edges
from upcard.engine.strategy.edges.house_edge import house_edge

_NEARLY = 0.25  # of a deck


class CountSlip(IntEnum):
    """Each is what it adds to the count, in multiples of the card's tag. The likeliest is first."""

    MISSED = -1
    REVERSED = -2
    COUNTED_TWICE = 1


class Suspect(NamedTuple):
    slip: CountSlip
    tag: float


class DepthSlip(Enum):
    SIGN = auto()
    ROUNDING = auto()
    NOT_DIVIDED = auto()
    DECKS_PLAYED = auto()  # taken for the decks left


def suspect_among(tags: Collection[float], error: float) -> Suspect | None:
    """The likeliest slip on a single card that would explain the error, if there is one."""
    suspects = (Suspect(slip, error / slip) for slip in CountSlip if error)
    return next((suspect for suspect in suspects if suspect.tag in tags), None)


def conversion_slip(said: float, working: Working, count: Count, rules: Rules) -> DepthSlip | None:
    played = (rules.decks or 0) - working.decks
    by_played = working.quotient * working.decks / played if played > 0 else None
    would_give = {
        DepthSlip.ROUNDING: (floor(working.quotient), ceil(working.quotient)),
        DepthSlip.SIGN: (-working.true_count,),
        DepthSlip.NOT_DIVIDED: (working.running,) if working.divisor else (),
        DepthSlip.DECKS_PLAYED: (count.rounded(by_played),)
        if working.divisor and by_played
        else (),
    }
    return next((slip for slip, replies in would_give.items() if said in replies), None)


def decks_slip(said: float, tray: int, rules: Rules) -> DepthSlip | None:
    return DepthSlip.DECKS_PLAYED if abs(said - tray / rules.deck.size) <= _NEARLY else None


def usual_edge(rules: Rules, count: Count, at: float) -> float | None:
    """The chart's edge over the shoes that have this count, if it is ever met."""
    edges = count_edges(rules, count)
    gains = edges.gains[edges.counts == floor(at)].tolist()
    return gains[0] - house_edge(rules) if gains else None


def count_for_bet(bets: Stakes, amount: float) -> float | None:
    """The count from which the ramp raises to this bet, if it ever does."""
    starts = (start for start, _ in bets.ramp.steps if bets.amount(start) == amount)
    return next(starts, None) if amount != bets.flat_bet else None
