"""The chart and a set of indices together: what a counter plays."""

from collections.abc import Collection
from dataclasses import dataclass
from functools import cached_property, lru_cache
from math import inf

from upcard.engine.game.actions import Action
from upcard.engine.game.hand import Hand
from upcard.engine.game.rules import Rules
from upcard.engine.game.totals import BEST_TOTAL
from upcard.engine.strategy.chart import Chart, basic_chart
from upcard.engine.strategy.indices import DECISION_ORDER, IndexPlay, Indices, Square
from upcard.engine.strategy.playbook import Playbook, Step, build_playbook

Legal = frozenset[Action]
HIT_OR_STAND = frozenset({Action.HIT, Action.STAND})


@dataclass(frozen=True, eq=False)
class System:
    chart: Chart
    indices: Indices

    @cached_property
    def playbook(self) -> Playbook:
        return build_playbook(
            lambda total, soft, up, legal: self.steps((total, soft, up), legal),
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

    def steps(self, square: Square, legal: Legal, cards: int = 2) -> list[Step]:
        """The plays by rising count."""
        if lines := self.indices.lines_by_square.get(square):
            used = (lines.get(legal | {Action.HIT}), lines.get(_zero_line(legal)))
            bounds = {bound for line in used if line for bound in line.bounds}
        else:
            bounds = {play.index for play in self.indices.by_square.get(square, [])}
        steps = [Step(self.action(square, legal, -inf, cards))]
        for bound in sorted(bounds):
            if (action := self.action(square, legal, bound, cards)) != steps[-1].action:
                steps[-1:] = [Step(steps[-1].action, bound), Step(action)]
        return steps

    def action(self, square: Square, legal: Legal, count: float, cards: int = 2) -> Action:
        # Indices take no account of a Charlie, so they give way where the chart hits for one.
        if Action.HIT in legal and self.chart.cell_at(*square).hits_with(cards):
            return Action.HIT
        from_file = square in self.indices.lines_by_square
        decide = self._by_lines if from_file else self._by_plays
        action = decide(square, legal | {Action.HIT}, count)
        # Indices assume that a hand may hit. Where split aces may not, the chart knows better.
        return action if action in legal else self._by_chart(square, legal)

    def _ranking(self, square: Square, legal: Legal) -> list[Action]:
        ranking = self.chart.ranking(*square, Action.SPLIT in legal)
        return [action for action in (*ranking, Action.STAND) if action in legal]

    def _by_chart(self, square: Square, legal: Legal) -> Action:
        return self._ranking(square, legal)[0]

    def _by_lines(self, square: Square, legal: Legal, count: float) -> Action:
        lines = self.indices.lines_by_square[square]
        if legal in lines:
            return lines[legal].at(count)
        action, line = self._by_chart(square, legal), lines.get(_zero_line(legal))
        return line.at(count) if line and action != Action.SURRENDER else action

    def _by_plays(self, square: Square, legal: Legal, count: float) -> Action:
        """Settle surrender, split, double, then hit or stand, each by its index or by the chart."""
        entries = [
            play
            for play in self.indices.by_square.get(square, [])
            if {play.action, play.below} <= legal and (Action.SPLIT in legal or not play.row.pair)
        ]
        if Action.SPLIT in legal:
            own = [play for play in entries if play.row.pair]
            ranking = self._ranking(square, legal - {Action.SURRENDER})
            if _settle(own, ranking, count) == Action.SPLIT:
                entries = own
            else:  # the total's indices now apply, except where the pair has one of its own
                settled = {play.decides for play in own}
                entries = own + [p for p in entries if not p.row.pair and p.decides not in settled]
                return _settle(entries, self._unsplit_ranking(square, legal), count, of_pair=True)
        return _settle(entries, self._ranking(square, legal), count)

    def _unsplit_ranking(self, square: Square, legal: Legal) -> list[Action]:
        return [action for action in self._ranking(square, legal) if action != Action.SPLIT]


def _zero_line(legal: Legal) -> Legal:
    """The flags of the file line that applies once surrender has been turned down."""
    return legal - {Action.SURRENDER} | {Action.HIT}


def _settle(
    entries: list[IndexPlay], ranking: list[Action], count: float, of_pair: bool = False
) -> Action:
    """`entries` are by rising index, and `ranking` is the chart's order of the open actions."""
    for step in DECISION_ORDER:
        deciding = [play for play in entries if play.decides == step]
        if deciding:
            reached = [play for play in deciding if count >= play.index]
            named = reached[-1].action if reached else deciding[0].below
            if of_pair and not deciding[0].row.pair and named != step:
                # What the total does instead may not suit the pair: one deck stands on 7,7 v T.
                ranking = [action for action in ranking if action != step]
            else:  # the play that is named leads the ranking, unless a later step overrules it
                ranking = [named, *ranking]
        if ranking[0] == step:
            return step
        ranking = [action for action in ranking if action != step]
    return Action.HIT


@lru_cache(maxsize=32)
def system_for(rules: Rules, indices: Indices) -> System:
    return System(basic_chart(rules), indices)


def system_playbook(indices: Indices, rules: Rules) -> Playbook:
    return system_for(rules, indices).playbook
