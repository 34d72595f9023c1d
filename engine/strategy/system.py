"""The chart and a set of indices together: what a counter plays."""

from collections.abc import Collection
from dataclasses import dataclass, field, replace
from functools import cached_property, lru_cache

from upcard.engine.game.actions import Action
from upcard.engine.game.hand import Hand
from upcard.engine.game.rules import Rules
from upcard.engine.game.totals import BEST_TOTAL
from upcard.engine.strategy.chart import Chart, basic_chart
from upcard.engine.strategy.decision_order import line_from_plays
from upcard.engine.strategy.indices import Indices, Legal, Line
from upcard.engine.strategy.playbook import CountStep, Playbook, build_playbook
from upcard.engine.strategy.position import Position

HIT_OR_STAND = frozenset({Action.HIT, Action.STAND})


@dataclass(frozen=True, eq=False)
class System:
    chart: Chart
    indices: Indices
    _lines: dict[tuple[Position, Legal], Line] = field(default_factory=dict, init=False, repr=False)

    @cached_property
    def playbook(self) -> Playbook:
        return build_playbook(
            lambda position, legal: tuple(self._line_for(position, legal).steps),
            self.chart.hits_from,
        )

    def play(self, hand: Hand, upcard: int, legal: Collection[Action], count: float) -> Action:
        """The play at a count that is already rounded. It is always one of `legal`."""
        return self.action(Position.of(hand, upcard, Action.SPLIT in legal), legal, count)

    def nearest_index(
        self, hand: Hand, upcard: int, legal: Collection[Action], count: float
    ) -> tuple[Action, float, Action] | None:
        """The play below, the index and the play from it, for the change nearest to this count."""
        steps = self.steps(Position.of(hand, upcard, Action.SPLIT in legal), legal)
        changes = [(s.action, s.below, steps[i + 1].action) for i, s in enumerate(steps[:-1])]
        # A count lies between the bounds on either side of its own play: one of those is nearest.
        return min(changes, key=lambda change: abs(change[1] - count), default=None)

    def exception(self, position: Position) -> int | None:
        """The number of cards from which a Charlie makes a hit of what might have stood."""
        hits_from = self.chart.hits_from(position)
        if hits_from is None or position.row.total == BEST_TOTAL:
            return hits_from
        plays = self.line(position.cell, HIT_OR_STAND).plays
        return hits_from if Action.STAND in plays else None

    def steps(self, position: Position, legal: Collection[Action]) -> list[CountStep]:
        """The plays by rising count."""
        return self.line(position, legal).steps

    def action(self, position: Position, legal: Collection[Action], count: float) -> Action:
        return self.line(position, legal).at(count)

    def line(self, position: Position, legal: Collection[Action]) -> Line:
        """The play at every count. The hand is played as a pair only if it may be split."""
        total, legal = position.cell.as_total, frozenset(legal)
        # Indices take no account of a Charlie, so they give way where the chart hits for one.
        if Action.HIT in legal and self.chart.cell(total).hits_with(position.cards):
            return Line.tabulated(total, legal, lambda _: Action.HIT)
        if (total, legal) not in self._lines:
            self._lines[total, legal] = self._line_for(total, legal)
        return self._lines[total, legal]

    def _line_for(self, total: Position, legal: Legal) -> Line:
        ranking = [*self.chart.ranking(total, legal), Action.STAND]
        if Action.HIT not in legal:
            # Indices assume that a hand may hit. Where split aces may not, the chart knows better.
            free = self._line_for(total, legal | {Action.HIT})
            plays = [action if action in legal else ranking[0] for action in free.plays]
            return replace(free, plays=tuple(plays)).simplified()
        if stated := self.indices.stated_line(total, legal, ranking[0]):
            return stated.simplified()
        return line_from_plays(total, legal, self.indices.plays_in_force(total), ranking)


@lru_cache(maxsize=32)
def system_for(rules: Rules, indices: Indices) -> System:
    return System(basic_chart(rules), indices)


def system_playbook(indices: Indices, rules: Rules) -> Playbook:
    return system_for(rules, indices).playbook
