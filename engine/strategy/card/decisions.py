"""A quick model of what leaving the chart costs, to steer the search for a card.

A strategy costs the sum, over its decisions, of how often it meets each times what its play there
gives up beside the chart's. The losses are the engine's; the draws are from an endless shoe.
"""

from functools import lru_cache
from itertools import product
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from upcard.engine.game.actions import HIT, SPLIT, STAND, Action
from upcard.engine.game.cards import ACE, RANKS, TEN, UPCARDS
from upcard.engine.game.legality import hand_limit, is_finished, legal_actions
from upcard.engine.game.rules import Rules
from upcard.engine.game.shoe import Shoe
from upcard.engine.game.totals import HandState, two_cards, with_card
from upcard.engine.strategy.chart import basic_chart
from upcard.engine.strategy.position import ROWS, Position, Row, row_number_of
from upcard.engine.strategy.row_values import RowValues, row_values

Floats = NDArray[np.float64]
Choices = NDArray[np.int64]  # an action, by decision and column

_LEAST_LOSS = 1e-5  # of any play but the chart's, so that the search ends on the chart itself
_MOST_STEPS = 6  # decisions in a row that are followed
_RESPLIT_SHARE = 0.9  # of split hands that pair again, those still under the limit on hands


class Decision(NamedTuple):
    """Hands that both the chart and any card play alike."""

    total: Row
    pair: Row | None
    cards: int  # 3 stands for any more, unless there is a Charlie
    legal: tuple[Action, ...]  # against a 10
    legal_against_ace: tuple[Action, ...]

    @property
    def row(self) -> Row:
        """The chart's: a pair that may not be split is played as its total."""
        return self.pair if self.pair and Action.SPLIT in self.legal else self.total

    def legal_against(self, upcard: int) -> tuple[Action, ...]:
        return self.legal_against_ace if upcard == ACE else self.legal


class Decisions:
    """A game's decisions. Arrays are by action, decision and column: an upcard of `UPCARDS`."""

    def __init__(self, rules: Rules) -> None:
        self.rules, self.counts = rules, np.array([0, *Shoe.full(rules).counts], float)
        self._numbers: dict[Decision, int] = {}
        self.hands: list[HandState] = []  # an example of each
        self._known: dict[HandState, int | None] = {}
        self._trace_hands()
        self.each = list(self._numbers)
        shape = (len(Action), len(self.each), len(UPCARDS))
        self.legal, self.losses = np.zeros(shape, bool), np.zeros(shape)
        self.by_chart, self.unsplit_by_chart = np.zeros((2, *shape[1:]), np.int64)
        self._price_plays()
        self.unstated: Choices = np.where(self.legal[HIT], HIT, STAND)

    def met(self, choices: Choices) -> Floats:
        """How often a round meets each decision."""
        hits, splits, met = choices == HIT, choices == SPLIT, self._dealt
        for _ in range(_MOST_STEPS):
            met = self._dealt + self._by_hit.T @ (met * hits) + self._by_split.T @ (met * splits)
        return met

    def cost(self, choices: Choices) -> float:
        return float((self.met(choices) * chosen(self.losses, choices)).sum())

    def costs_near(self, choices: Choices) -> Floats:
        """What each play costs a round, if every other decision stays as it is."""
        ahead = self.losses.copy()
        for _ in range(_MOST_STEPS):
            later = chosen(ahead, choices)
            ahead[HIT] = self.losses[HIT] + self._by_hit @ later
            ahead[SPLIT] = self.losses[SPLIT] + self._by_split @ later
        return self.met(choices) * ahead

    def _number(self, hand: HandState) -> int | None:
        """None for a hand with nothing to decide."""
        if hand not in self._known:
            self._known[hand], flags = None, self.rules.flags
            if not is_finished(flags, hand):
                total, as_pair = (ROWS[row_number_of(hand, pair)] for pair in (False, True))
                cards = hand.cards if self.rules.charlie else min(hand.cards, 3)
                legal = (tuple(legal_actions(flags, hand, upcard)) for upcard in (TEN, ACE))
                decision = Decision(total, as_pair if hand.pair else None, cards, *legal)
                if decision not in self._numbers:
                    self._numbers[decision] = len(self.hands)
                    self.hands.append(hand)
                self._known[hand] = self._numbers[decision]
        return self._known[hand]

    def _trace_hands(self) -> None:
        """Find every decision, how often it is dealt, and where a hit or a split takes it."""
        pairs = list(product(RANKS, RANKS))
        dealt = [self._number(two_cards(first, second, 1)) for first, second in pairs]
        steps = []
        for number, hand in enumerate(self.hands):  # the list grows as it is read
            for action, later, times in self._steps_from(hand):
                steps.append((action, number, self._number(later), times))
        size = len(self.hands)
        following, self._dealt = np.zeros((SPLIT + 1, size, size)), np.zeros((size, len(UPCARDS)))
        for action, number, then, times in steps:
            if then is not None:
                following[action, number, then] += times
        self._by_hit, self._by_split = following[HIT], following[SPLIT]
        counts, upcards, taken = self.counts, np.array(UPCARDS), not self.rules.is_infinite
        deals = np.prod(counts.sum() - taken * np.arange(3))
        for (first, second), start in zip(pairs, dealt, strict=True):
            if start is not None:
                ways = counts[first] * (counts[second] - taken * (first == second))
                showing = counts[upcards] - taken * (1 * (upcards == first) + (upcards == second))
                self._dealt[start] += ways * showing / deals

    def _steps_from(self, hand: HandState) -> list[tuple[int, HandState, float]]:
        chances, steps = self.counts / self.counts.sum(), []
        limit = hand_limit(self.rules.flags, hand.pair) if hand.pair else 0
        for rank in RANKS:
            steps.append((HIT, with_card(hand, rank), chances[rank]))
            if hand.hands < limit:
                again = _RESPLIT_SHARE if rank == hand.pair else 0
                for hands, share in ((2, again), (limit, 1 - again)):
                    split = two_cards(hand.pair, rank, hands if share else limit)
                    steps.append((SPLIT, split, 2 * share * chances[rank]))
        return steps

    def _price_plays(self) -> None:
        chart, evs = basic_chart(self.rules), np.zeros_like(self.losses)
        for column, upcard in enumerate(UPCARDS):
            values = row_values(self.rules, self.counts[1:], upcard, chart.plays)
            for number, decision in enumerate(self.each):
                legal, at = decision.legal_against(upcard), (number, column)
                position = Position(decision.total, upcard, decision.cards)
                self.legal[legal, number, column] = True
                self.by_chart[at] = chart.action(position, legal)
                self.unsplit_by_chart[at] = chart.action(position, {*legal} - {Action.SPLIT})
                evs[:, number, column] = _evs(values, decision)
        losses = np.fmax(chosen(evs, self.by_chart) - evs, _LEAST_LOSS)
        self.losses[:] = losses * (np.arange(len(Action))[:, None, None] != self.by_chart)


@lru_cache(maxsize=16)
def decisions_in(rules: Rules) -> Decisions:
    return Decisions(rules)


def chosen(by_first_axis: Floats, choices: Choices) -> Floats:
    """For each decision and column, the entry of the first axis that `choices` names."""
    return by_first_axis.take(
        choices * choices.size + np.arange(choices.size).reshape(choices.shape)
    )


def _evs(values: RowValues, decision: Decision) -> Floats:
    """By action. Only their differences mean anything."""
    row = (decision.pair or decision.total).number
    if decision.cards > 2 and values.by_cards:
        chance, gain = (array[row, decision.cards] for array in values.by_cards)
        return np.eye(len(Action))[HIT] * (gain / chance if chance else 0.0)  # type: ignore[no-any-return]
    means = values.longer if decision.cards > 2 and values.longer.chance[row] else values.dealt
    return means.evs[row]  # type: ignore[no-any-return]
