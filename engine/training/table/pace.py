"""A dealer who deals the next round without being asked."""

from upcard.engine.game.shuffle import keeps_its_shoe
from upcard.engine.training.table.options import Feedback, Speed
from upcard.engine.training.table.status import GameStatus

SECONDS_TO_BET = {Speed.RELAXED: 10, Speed.CASINO: 7, Speed.FAST: 5, Speed.INSTANT: 7}
SECONDS_TO_READ = 6  # more, for a mistake's explanation
SECONDS_TO_CHECK_PAYOUT = 3
MOST_UNATTENDED = 12  # rounds in a row. After them the player is taken to be away


def seconds_to_bet(game: GameStatus) -> int | None:
    """From when the last card lands until the next deal. None while the dealer waits.

    A dealer waits for any answer, for a player who is short of money, and after a shuffle.
    """
    state, record = game.state, game.state.record
    if not (game.options.conditions.deals_itself and record) or game.table.decision:
        return None
    shuffles = game.shoe_is_over and (keeps_its_shoe(game.table.rules) or game.awaits_new_rules)
    is_held = state.asking or state.interruption or game.is_short_of_money
    if shuffles or is_held or game.is_over or state.unattended >= MOST_UNATTENDED:
        return None
    has_missed = bool(record.verdicts) and record.verdicts[-1].is_wrong
    reads = has_missed and game.options.feedback != Feedback.SHUFFLE
    checks = bool(state.terms and state.terms.mispays)
    usual = SECONDS_TO_BET[game.options.speed]
    return usual + SECONDS_TO_READ * reads + SECONDS_TO_CHECK_PAYOUT * checks
