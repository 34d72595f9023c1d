"""What a set of indices will and will not do in a game, beyond what its plays say."""

from typing import NamedTuple

from upcard.engine.game.actions import Action
from upcard.engine.game.cards import UPCARDS
from upcard.engine.game.rules import Rules
from upcard.engine.strategy.grid import SHOWN_ROWS, opening_actions
from upcard.engine.strategy.indices import NO_INDICES, IndexPlay, Indices, Row
from upcard.engine.strategy.system import system_for


class Departure(NamedTuple):
    """A hand that is played otherwise than by the chart, whatever the count."""

    row: Row
    upcard: int
    action: Action
    by_chart: Action


def unplayable(indices: Indices, rules: Rules) -> set[IndexPlay]:
    """The plays that these rules do not allow."""
    return {
        play
        for play in indices.plays
        if not {play.action, play.below} <= opening_actions(rules, play.row, play.upcard)
    }


def departures(indices: Indices, rules: Rules) -> list[Departure]:
    system, chart = system_for(rules, indices), system_for(rules, NO_INDICES)
    found = []
    for row in SHOWN_ROWS:
        for upcard in UPCARDS:
            square, legal = (row.total, row.soft, upcard), opening_actions(rules, row, upcard)
            first, *later = system.steps(square, legal)
            if not later and first.action != (usual := chart.action(square, legal, 0)):
                found.append(Departure(row, upcard, first.action, usual))
    return found
