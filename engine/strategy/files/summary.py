"""For a preview: the plays that a game does not allow, and those made at every count."""

from typing import NamedTuple

from upcard.engine.game.actions import Action
from upcard.engine.game.rules import Rules
from upcard.engine.strategy.grid import SHOWN_CELLS, opening_actions
from upcard.engine.strategy.indices import NO_INDICES, IndexPlay, Indices
from upcard.engine.strategy.position import Position
from upcard.engine.strategy.system import system_for


class Departure(NamedTuple):
    """A hand that is played otherwise than by the chart, whatever the count."""

    position: Position
    action: Action
    by_chart: Action


def unplayable(indices: Indices, rules: Rules) -> set[IndexPlay]:
    """The plays that these rules do not allow."""
    return {
        play
        for play in indices.plays
        if not {play.action, play.below} <= opening_actions(rules, play.position)
    }


def departures(indices: Indices, rules: Rules) -> list[Departure]:
    system, chart = system_for(rules, indices), system_for(rules, NO_INDICES)
    found = []
    for position in SHOWN_CELLS:
        legal = opening_actions(rules, position)
        first, *later = system.steps(position, legal)
        if not later and first.action != (usual := chart.action(position, legal, 0)):
            found.append(Departure(position, first.action, usual))
    return found
