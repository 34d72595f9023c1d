"""The basic chart: the best play by total for a fresh shoe, computed for any rules.

Near a Charlie or a bonus it also goes by the cards: see `Cell.hits_from` and `Cell.hits_for`.
"""

from collections.abc import Collection
from dataclasses import dataclass, field
from functools import cached_property, lru_cache
from math import isnan

import numpy as np

from upcard.engine.errors import InputError
from upcard.engine.game.actions import DOUBLE, HIT, STAND, SURRENDER, Action
from upcard.engine.game.cards import ACE, RANKS, UPCARDS
from upcard.engine.game.hand import Hand
from upcard.engine.game.legality import surrenders_before_peek
from upcard.engine.game.rules import Rules
from upcard.engine.game.shoe import Shoe
from upcard.engine.game.totals import BEST_TOTAL, NO_TRIO
from upcard.engine.odds.round import strategy_edge
from upcard.engine.odds.solver import Plays
from upcard.engine.strategy.charlie import ByCards, Drawing, drawing_rule
from upcard.engine.strategy.playbook import CountStep, Playbook, Steps, build_playbook
from upcard.engine.strategy.position import ROWS, TOTAL_ROWS, Position, Row
from upcard.engine.strategy.pricer_plays import fixed_plays
from upcard.engine.strategy.row_values import Means, RowValues, row_values

_MOST_PASSES = 5


@dataclass(frozen=True, slots=True)
class Cell:
    """`actions` go best first, and the first legal one is the play.

    `values` are means over the two-card hands of the row, given the peek as for one hand. The
    order of stand and hit also weighs longer hands, so in a close cell it can differ from theirs.
    """

    actions: tuple[Action, ...]
    values: dict[Action, float]
    frequency: float  # the chance that a round meets this cell
    # Near a Charlie or a bonus, at every count:
    hits_from: int | None = None  # this many cards or more hit
    hits_for: int | None = None  # and so do two cards that can make this kind of trio, or better
    doubles_any_cards: bool = False

    @property
    def exception(self) -> int | None:
        """`hits_from`, if fewer cards would stand or double; otherwise None."""
        plays = (STAND, HIT, DOUBLE) if self.doubles_any_cards else (STAND, HIT)
        drawing = next(action for action in self.actions if action in plays)
        return None if drawing == HIT else self.hits_from

    @property
    def trio_exception(self) -> int | None:
        """`hits_for`, if other cards would not hit; otherwise None."""
        return None if self.actions[0] == HIT else self.hits_for

    def hits_with(self, cards: int, trio: int = NO_TRIO) -> bool:
        if self.hits_for is not None and trio >= self.hits_for:
            return True
        return self.hits_from is not None and cards >= self.hits_from

    def ranking(self, cards: int, trio: int = NO_TRIO) -> tuple[Action, ...]:
        if not self.hits_with(cards, trio):
            return self.actions
        if trio or self.doubles_any_cards:
            return (Action.HIT, *(action for action in self.actions if action != HIT))
        return (Action.HIT, Action.STAND)


Rows = dict[int, dict[int, Cell]]
_NOTHING_TO_DECIDE = Cell((Action.STAND,), {}, 0.0)


@dataclass(frozen=True, eq=False)
class Chart:
    """Each table is by total (or the pair's rank), then upcard: `chart.hard[16][10]`."""

    rules: Rules
    hard: Rows
    soft: Rows
    pairs: Rows
    free: "Chart | None" = None  # for a free hand, where the rules have them
    doubled: Rows = field(default_factory=dict)  # where a doubled hand may be rescued

    def cell(self, position: Position) -> Cell:
        row = position.row
        if position.doubled:
            return self.doubled[row.total][position.upcard] if self.doubled else _NOTHING_TO_DECIDE
        chart = self.free if position.free and self.free else self
        rows = chart.pairs if row.pair else chart.soft if row.soft else chart.hard
        return rows[row.pair or row.total][position.upcard]

    def ranking(self, position: Position, legal: Collection[Action]) -> list[Action]:
        """The legal actions, best first. The hand is played as a pair only if it may be split."""
        order = self._deciding(position, legal).ranking(position.cards, position.trio)
        return [action for action in order if action in legal]

    def action(self, position: Position, legal: Collection[Action]) -> Action:
        for action in self._deciding(position, legal).ranking(position.cards, position.trio):
            if action in legal:
                return action
        raise ValueError("Standing is always legal.")

    def overrules(self, position: Position, legal: Collection[Action]) -> bool:
        """Whether this hand hits for its number of cards or for a trio, whatever the count."""
        cell = self._deciding(position, legal)
        return Action.HIT in legal and cell.hits_with(position.cards, position.trio)

    def _deciding(self, position: Position, legal: Collection[Action]) -> Cell:
        row, upcard, _, free, doubled, _ = position
        if doubled:
            return self.cell(position)
        chart = self.free if free and self.free else self
        if Action.SPLIT in legal and (pair := row.as_pair):
            return chart.pairs[pair.pair][upcard]
        return (chart.soft if row.soft else chart.hard)[row.total][upcard]

    def play(self, hand: Hand, upcard: int, legal: Collection[Action]) -> Action:
        return self.action(Position.of(hand, upcard, Action.SPLIT in legal), legal)

    def hits_from(self, position: Position) -> int | None:
        return self.cell(position.as_total).hits_from

    def hits_for(self, position: Position) -> int | None:
        return self.cell(position).hits_for

    @cached_property
    def playbook(self) -> Playbook:
        always = {action: (CountStep(action),) for action in Action}

        def steps(position: Position, legal: Collection[Action]) -> Steps:
            return always[self.action(position, legal)]

        return build_playbook(self.rules, steps, self.hits_from, self.hits_for)

    @cached_property
    def plays(self) -> Plays:
        return fixed_plays(self.playbook, self.rules)


@lru_cache(maxsize=128)
def basic_chart(rules: Rules) -> Chart:
    """The chart for these rules.

    The first is priced with perfect later play, and each next by the one before, until two agree.
    """
    if rules.variant:
        raise InputError(f"Upcard has no chart for {rules.variant} yet.")
    chart = _chart_given(rules, None)
    for _ in range(_MOST_PASSES):
        earlier, chart = chart, _chart_given(rules, chart.plays)
        if all(map(np.array_equal, chart.playbook, earlier.playbook)):
            break
    return chart


def basic_edge(shoe: Shoe, rules: Rules) -> float:
    """Mean profit per opening bet of the next round by the chart, insurance left out."""
    return strategy_edge(shoe, rules, basic_chart(rules).plays)


def shown_values(rules: Rules, upcard: int, means: Means, row: int) -> dict[Action, float]:
    """A row's EVs per unit bet. After a peek they are given no natural, like a single hand's."""
    evs = {a: ev for a, ev in zip(Action, means.evs[row].tolist(), strict=True) if not isnan(ev)}
    before_peek = SURRENDER in evs and surrenders_before_peek(rules.flags, upcard)
    ruled_out = means.natural.item(row) if rules.peeks_under(upcard) and not before_peek else 0.0
    return {action: (ev + ruled_out) / (1 - ruled_out) for action, ev in evs.items()}


def _chart_given(rules: Rules, plays: Plays | None) -> Chart:
    counts = Shoe.full(rules).counts
    values = {up: row_values(rules, counts, up, plays, ignore_surrender=True) for up in UPCARDS}
    hard: Rows = {}
    soft: Rows = {}
    for row, (total, is_soft, _) in enumerate(TOTAL_ROWS):
        make_cell = _twenty_one if total == BEST_TOTAL else _total_cell
        cells = {up: make_cell(rules, up, values[up], row) for up in UPCARDS}
        (soft if is_soft else hard)[total] = cells
    pairs: Rows = {}
    for rank in RANKS:
        if rules.max_hands == 1:
            pairs[rank] = soft[12] if rank == ACE else hard[2 * rank]
        else:
            pairs[rank] = {up: _pair_cell(rules, up, values[up], rank) for up in UPCARDS}
    return Chart(rules, hard, soft, pairs)


def _best_first(evs: dict[Action, float]) -> list[Action]:
    return sorted(evs, key=lambda action: -evs[action])


def _pair_cell(rules: Rules, upcard: int, values: RowValues, rank: int) -> Cell:
    evs = shown_values(rules, upcard, values.dealt, Row.of_pair(rank).number)
    return Cell(tuple(_best_first(evs)), evs, values.met.item(Row.of_pair(rank).number))


def _total_cell(rules: Rules, upcard: int, values: RowValues, row: int) -> Cell:
    evs = shown_values(rules, upcard, values.dealt, row)
    actions = _best_first(evs)
    stands, hits_from = _drawing(values, row)
    order = iter((Action.STAND, Action.HIT) if stands else (Action.HIT, Action.STAND))
    actions = [next(order) if action <= HIT else action for action in actions]
    return Cell(tuple(actions), evs, values.met.item(row), hits_from)


def _drawing(values: RowValues, row: int) -> Drawing:
    if values.by_cards:
        return drawing_rule(ByCards(*(array[row] for array in values.by_cards)))
    evs = (values.drawn if values.drawn.chance[row] else values.dealt).evs[row]
    return Drawing(stands=evs[STAND] >= evs[HIT], hits_from=None)


def _twenty_one(rules: Rules, upcard: int, values: RowValues, row: int) -> Cell:
    """The one 21 that may hit is soft and a card short of a Charlie, which is a sure win."""
    evs = shown_values(rules, upcard, values.drawn, row)
    if rules.charlie and ROWS[row].soft:
        return Cell((Action.HIT, Action.STAND), evs, values.met.item(row), rules.charlie - 1)
    return Cell((Action.STAND,), evs, values.met.item(row))
