"""The chart as it is laid out for reading: three tables, with any indices, at any count."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from itertools import pairwise
from math import inf, nextafter
from typing import NamedTuple

from upcard.engine.common.numbers import signed
from upcard.engine.game.actions import Action
from upcard.engine.game.cards import UPCARDS
from upcard.engine.game.legality import legal_actions
from upcard.engine.game.names import ranks_name
from upcard.engine.game.rules import Rules
from upcard.engine.strategy.chart import Cell, Chart
from upcard.engine.strategy.indices import NO_INDICES, IndexPlay, Indices, Row
from upcard.engine.strategy.system import HIT_OR_STAND, System, system_for

TABLES = {
    "Hard totals": tuple(Row(total) for total in range(5, 21)),
    "Soft totals": tuple(Row(total, soft=True) for total in range(13, 21)),
    "Pairs": tuple(map(Row.of_pair, UPCARDS)),
}
SHOWN_ROWS = tuple(row for rows in TABLES.values() for row in rows)
CODES = {
    "H": "hit",
    "S": "stand",
    "Dh": "double, else hit",
    "Ds": "double, else stand",
    "P": "split",
    "Rh": "surrender, else hit",
    "Rs": "surrender, else stand",
    "Rd": "surrender, else double",
    "Rp": "surrender, else split",
}


class IndexInUse(NamedTuple):
    """An index as it works in one game, beside the chart and the other indices."""

    play: IndexPlay  # with the plays that the system really makes on each side
    unless: Action | None  # the index is only for a hand that may not do this
    hits_from: int | None  # and for one of fewer cards than this

    @property
    def needs_a_split(self) -> bool:
        """Whether it is for two cards that may not double or surrender, and for no longer hand."""
        is_two_cards = (
            self.hits_from == 3 or self.play.row.pair or self.play.decides != Action.STAND
        )
        return self.unless is not None and bool(is_two_cards)

    @property
    def condition(self) -> str:
        """Such as `if you may not surrender`; empty if it is for every hand of its row."""
        if self.needs_a_split:
            return f"if a split leaves you unable to {self.unless}"
        limits = [f"if you may not {self.unless}"] if self.unless else []
        if self.hits_from:
            limits.append(
                f"with {'two' if self.hits_from == 3 else f'under {self.hits_from}'} cards"
            )
        return ", ".join(limits)


@dataclass(frozen=True)
class GridCell:
    row: Row
    upcard: int
    action: Action
    otherwise: Action | None  # where a double or a surrender is not allowed
    deviates: bool  # from the chart, at this count
    indices: tuple[IndexInUse, ...]
    hits_from: int | None  # under a Charlie: this many cards hit, where fewer might stand

    @property
    def code(self) -> str:
        """Such as `H`, or `Ds` for double, else stand."""
        return self.action.letter + (
            "" if self.otherwise is None else self.otherwise.letter.lower()
        )

    @property
    def index_labels(self) -> list[str]:
        """Such as `S+3` for stand from +3, or `R<+2` for surrender below +2."""
        return [
            f"{play.decides.letter}{'<' * (play.action != play.decides)}{signed(play.index)}"
            for play, *_ in self.indices
        ]


def row_label(row: Row) -> str:
    """As a chart's margin has it: `16`, `A,7` or `8,8`."""
    return ranks_name(row.example.ranks) if row.pair or row.soft else str(row.total)


def row_cell(chart: Chart, row: Row, upcard: int) -> Cell:
    rows = chart.pairs if row.pair else chart.soft if row.soft else chart.hard
    return rows[row.pair or row.total][upcard]


def opening_actions(rules: Rules, row: Row, upcard: int) -> frozenset[Action]:
    """What the row's hand may do as it is dealt."""
    legal = frozenset(legal_actions(rules.flags, row.example.state, upcard))
    return legal if row.pair else legal - {Action.SPLIT}


def chart_grid(
    rules: Rules, indices: Indices = NO_INDICES, count: float | None = None
) -> dict[tuple[Row, int], GridCell]:
    """The plays at a count that is already rounded; with none, the chart's own plays."""
    chart, counter = system_for(rules, NO_INDICES), system_for(rules, indices)
    system = chart if count is None else counter
    grid = {}
    for row in SHOWN_ROWS:
        for upcard in UPCARDS:
            legal = opening_actions(rules, row, upcard)
            plays = _plays(system, row, upcard, legal, count or 0)
            deviates = plays != _plays(chart, row, upcard, legal, 0)
            shown = tuple(indices_in_use(counter, indices.plays_for(row, upcard)))
            hits_from = None if row.pair else counter.exception((row.total, row.soft, upcard))
            grid[row, upcard] = GridCell(row, upcard, *plays, deviates, shown, hits_from)
    return grid


def indices_in_use(system: System, plays: Iterable[IndexPlay]) -> list[IndexInUse]:
    """Those that change a play. Under surrender, standing on 15 v 10 is only for longer hands."""
    return [used for play in plays if (used := _in_use(system, play))]


def _in_use(system: System, play: IndexPlay) -> IndexInUse | None:
    legal, unless = opening_actions(system.chart.rules, play.row, play.upcard), None
    while True:
        for lower, higher in pairwise(system.steps(play.square, legal)):
            if lower.below == play.index and play.decides in (lower.action, higher.action):
                is_drawing = play.decides == Action.STAND and not play.row.pair
                hits_from = system.exception(play.square) if is_drawing else None
                working = replace(play, action=higher.action, below=lower.action)
                return IndexInUse(working, unless, hits_from)
        first = system.action(play.square, legal, play.index)
        if first in HIT_OR_STAND:
            first = system.action(play.square, legal, nextafter(play.index, -inf))
        if first in HIT_OR_STAND or first == Action.SPLIT:
            return None
        legal, unless = legal - {first}, first


def _plays(
    system: System, row: Row, upcard: int, legal: frozenset[Action], count: float
) -> tuple[Action, Action | None]:
    square = (row.total, row.soft, upcard)
    action = system.action(square, legal, count)
    if action not in (Action.DOUBLE, Action.SURRENDER):
        return action, None
    return action, system.action(square, legal - {action, Action.SURRENDER}, count)
