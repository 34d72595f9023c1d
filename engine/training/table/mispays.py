"""A dealer who sometimes pays short, and the player's challenge."""

from dataclasses import replace
from random import Random

from upcard.engine.errors import InputError
from upcard.engine.game import settlement
from upcard.engine.play.seats import PlayedHand, Seat
from upcard.engine.play.table import Table
from upcard.engine.training.table.records import Mispay, PayoutSlip
from upcard.engine.training.table.state import GameState, Terms

MISPAY_CHANCE = 1 / 4  # of a round in which there is something to get wrong
_SMALLEST_MISPAY = 0.01


def mispay(table: Table, terms: Terms | None) -> Mispay | None:
    """The short payout, if any, that the seed gives the round just settled. Never a game's last."""
    if not terms or not terms.mispays or (table.number >= terms.last_shoe and table.needs_shuffle):
        return None
    slips = [
        Mispay(place, spot.bet * bets, slip)
        for place, spot in enumerate(table.rounds[-1].spots)
        for hand in spot.hands
        for bets, slip in _slips(spot, hand)
        if spot.bet * bets >= _SMALLEST_MISPAY
    ]
    random = Random(f"mispay {table.seed} {table.number} {len(table.rounds)}")
    return random.choice(slips) if slips and random.random() < MISPAY_CHANCE else None


def paid(table: Table, state: GameState, spot: int) -> float:
    """What the dealer paid one of the player's spots in the latest round, rightly or not."""
    record, due = state.record, table.rounds[-1].spots[spot].profit
    return due - record.unpaid if record and record.mispay and record.mispay.spot == spot else due


def why_not_challenge(state: GameState) -> str | None:
    record = state.record
    if not state.terms or not state.terms.mispays:
        return "This dealer always pays correctly."
    if not record or not record.bets or record.won is None:
        return "You have no payout to challenge."
    return "The dealer has checked this round already." if record.challenged else None


def challenge(state: GameState) -> None:
    if refusal := why_not_challenge(state):
        raise InputError(refusal)
    assert state.record
    state.bankroll += state.record.unpaid
    state.record.challenged = True
    state.last_bet = state.last_bet and replace(state.last_bet, unpaid=0.0)


def _slips(spot: Seat, played: PlayedHand) -> list[tuple[float, PayoutSlip]]:
    """The ways to get this hand wrong, each with its cost in opening bets, which may be 0."""
    flags, hand = spot.rules.flags, spot.value_of(played).state
    stake, won = settlement.at_risk(flags, hand), settlement.to_win(flags, hand)
    match played.result:
        case settlement.WON_NATURAL:
            return [(flags.natural_pays - 1, PayoutSlip.NATURAL_AS_WIN)]
        case settlement.WON if stake < 1 + played.doubled:
            return [(1, PayoutSlip.FREE_BET_UNPAID), (won, PayoutSlip.WIN_AS_PUSH)]
        case settlement.WON:
            short = PayoutSlip.DOUBLE_AS_SINGLE if played.doubled else PayoutSlip.BONUS_AS_WIN
            return [(won - 1, short), (won, PayoutSlip.WIN_AS_PUSH)]
        case settlement.PUSHED:
            return [(stake, PayoutSlip.PUSH_AS_LOSS)]
        case settlement.SURRENDERED:
            return [(stake * (1 - settlement.SURRENDER_LOSS), PayoutSlip.SURRENDER_AS_LOSS)]
    return []
