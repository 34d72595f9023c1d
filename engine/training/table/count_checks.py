"""The table asks for the count, and the player may peek at it."""

from random import Random

from upcard.engine.counting.count import MAX_TAG
from upcard.engine.errors import InputError
from upcard.engine.game.deck import STANDARD_DECK
from upcard.engine.game.rules import MAX_DECKS
from upcard.engine.game.shuffle import keeps_its_shoe
from upcard.engine.play.table import Table
from upcard.engine.training.grading.replies import Stated
from upcard.engine.training.grading.verdict import Verdict
from upcard.engine.training.table import grades
from upcard.engine.training.table.options import Checks, Feedback, Readout, Visibility
from upcard.engine.training.table.state import GameState

MAX_STATED = MAX_TAG * MAX_DECKS * STANDARD_DECK.size**2
CHANCE_AFTER_INTERRUPTION = 0.6


def can_ask(table: Table, readout: Readout) -> bool:
    profile = table.profile
    return profile.is_counting and (readout != Readout.TRUE_COUNT or profile.divides_count)


def question(table: Table, checks: Checks, was_interrupted: bool = False) -> Readout | None:
    """What to ask after the latest move. The seed decides, so that a replay asks the same."""
    if not table.profile.is_counting or not keeps_its_shoe(table.rules) or checks == Checks.NEVER:
        return None
    luck = Random(f"check {table.seed} {table.number} {len(table.moves)}").random()
    chance = CHANCE_AFTER_INTERRUPTION if was_interrupted and checks.chance else checks.chance
    return Readout.RUNNING_COUNT if table.needs_shuffle or luck < chance else None


def answer(table: Table, state: GameState, given: Stated) -> Verdict:
    """Grade a stated count, and go on to the next question if there is one."""
    if not state.asking:
        raise InputError("The table has not asked for a count.")
    if abs(given.number) > MAX_STATED:
        raise InputError("No shoe reaches that count.")
    asked, state.asking, options = state.asking, None, state.options
    if asked == Readout.TRUE_COUNT:
        return grades.of_true_count(table, given, state.stated_running, options.tolerance)
    verdict = grades.of_running_count(table, given, state.known_after)
    state.stated_running = given.number
    if verdict.is_right or options.feedback != Feedback.SHUFFLE:
        state.known_after = len(table.shown)
    if options.asks_true_count and can_ask(table, Readout.TRUE_COUNT) and not table.needs_shuffle:
        state.asking = Readout.TRUE_COUNT
    return verdict


def peek(table: Table, state: GameState, readout: Readout) -> None:
    """Show this readout until the next move."""
    if state.options.visibility(readout) != Visibility.PEEK:
        raise InputError("The table's options do not allow a peek at that.")
    if state.record and readout not in state.peeking:
        state.record.peeks += 1
    if readout == Readout.RUNNING_COUNT:
        state.known_after = len(table.shown)
    state.peeking.add(readout)
