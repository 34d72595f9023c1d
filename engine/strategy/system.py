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
from upcard.engine.strategy.indices import Indices, Legal, Line, Square
from upcard.engine.strategy.playbook import CountStep, Playbook, build_playbook

HIT_OR_STAND = frozenset({Action.HIT, Action.STAND})


@dataclass(frozen=True, eq=False)
class System:
    chart: Chart
    indices: Indices
    _lines: dict[tuple[Square, Legal], Line] = field(default_factory=dict, init=False, repr=False)

    @cached_property
    def playbook(self) -> Playbook:
        scratch = System(self.chart, self.indices)  # so that this one does not keep every line
        return build_playbook(
            lambda total, soft, up, legal: scratch.steps((total, soft, up), legal),
            self.chart.hits_from,
        )

    def play(self, hand: Hand, upcard: int, legal: Collection[Action], count: float) -> Action:
        """The play at a count that is already rounded. It is always one of `legal`."""
        square = (hand.total, hand.is_soft, upcard)
        return self.action(square, frozenset(legal), count, len(hand.ranks))

    def nearest_index(
        self, hand: Hand, upcard: int, legal: Collection[Action], count: float
    ) -> tuple[Action, float, Action] | None:
        """The play below, the index and the play from it, for the change nearest to this count."""
        steps = self.steps((hand.total, hand.is_soft, upcard), frozenset(legal), len(hand.ranks))
        changes = [(s.action, s.below, steps[i + 1].action) for i, s in enumerate(steps[:-1])]
        # A count lies between the bounds on either side of its own play: one of those is nearest.
        return min(changes, key=lambda change: abs(change[1] - count), default=None)

    def exception(self, square: Square) -> int | None:
        """The number of cards from which a Charlie makes a hit of what might have stood."""
        hits_from = self.chart.hits_from(*square)
        if hits_from is None or square[0] == BEST_TOTAL:
            return hits_from
        plays = {step.action for step in self.steps(square, HIT_OR_STAND)}
        return hits_from if Action.STAND in plays else None

    def steps(self, square: Square, legal: Legal, cards: int = 2) -> list[CountStep]:
        """The plays by rising count."""
        return self.line(square, legal, cards).steps

    def action(self, square: Square, legal: Legal, count: float, cards: int = 2) -> Action:
        return self.line(square, legal, cards).at(count)

    def line(self, square: Square, legal: Legal, cards: int = 2) -> Line:
        """The play at every count. Whatever the indices came from, this is what is followed."""
        # Indices take no account of a Charlie, so they give way where the chart hits for one.
        if Action.HIT in legal and self.chart.cell_at(*square).hits_with(cards):
            return Line.tabulated(square, legal, lambda _: Action.HIT)
        if (square, legal) not in self._lines:
            self._lines[square, legal] = self._line_for(square, legal)
        return self._lines[square, legal]

    def _line_for(self, square: Square, legal: Legal) -> Line:
        ranked = self.chart.ranking(*square, Action.SPLIT in legal)
        ranking = [action for action in (*ranked, Action.STAND) if action in legal]
        if Action.HIT not in legal:
            # Indices assume that a hand may hit. Where split aces may not, the chart knows better.
            free = self._line_for(square, legal | {Action.HIT})
            plays = [action if action in legal else ranking[0] for action in free.plays]
            return replace(free, plays=tuple(plays)).simplified()
        if stated := self.indices.stated_line(square, legal, ranking[0]):
            return stated.simplified()
        return line_from_plays(square, legal, self.indices.plays_in_force(square), ranking)


@lru_cache(maxsize=32)
def system_for(rules: Rules, indices: Indices) -> System:
    return System(basic_chart(rules), indices)


def system_playbook(indices: Indices, rules: Rules) -> Playbook:
    return system_for(rules, indices).playbook
