"""A pocket card's lines as sentences, all of one pattern: a play, its hands, and the upcards."""

from upcard.app.ui.formats import listed
from upcard.app.ui.plays import choice_label, upcard_name
from upcard.engine.game.actions import Action
from upcard.engine.game.cards import ACE
from upcard.engine.strategy.card.lines import Line

HOW_TO_READ = "Use the first line that fits and is allowed."
OTHERWISE = "Otherwise hit."
ABOUT_PAIRS = "A pair is also its total: 8,8 is hard 16 and A,A is soft 12."


def line_sentence(line: Line) -> str:
    """Such as `Stand on hard 12 to 16 against 2 to 6.`"""
    return f"{choice_label(line.action)} {line_condition(line)}"


def line_condition(line: Line) -> str:
    """All that follows the play. A run of upcards goes from 2 up to 10, and then the ace."""
    (first, *higher), (lowest, *others) = line.rows, line.upcards
    if first.pair:
        hands = "pairs of " + listed(f"{_rank(row.pair)}s" for row in line.rows)
    else:
        hands = f"{first} to {higher[-1].total}" if higher else str(first)
    upcards = f"{lowest} to {_rank(others[-1])}" if others else upcard_name(lowest)
    return f"{'on ' * (line.action == Action.STAND)}{hands} against {upcards}."


def _rank(rank: int) -> str:
    return "ace" if rank == ACE else str(rank)
