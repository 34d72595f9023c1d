"""Tabulating the lookups from the game's own functions."""

from collections.abc import Callable, Hashable
from itertools import product
from types import SimpleNamespace
from typing import Any

import numpy as np

from upcard.engine.game.actions import DOUBLE, HIT, SPLIT, STAND, SURRENDER
from upcard.engine.game.cards import RANKS, TEN
from upcard.engine.game.legality import legal_mask, surrenders_before_peek
from upcard.engine.game.rules import NO_CHARLIE
from upcard.engine.game.settlement import is_live, spot_profit
from upcard.engine.game.totals import (
    BEST_TOTAL,
    HandState,
    best_total,
    dealer_draws,
    is_charlie,
    is_natural,
    is_soft,
    makes_natural,
    two_cards,
    with_card,
)
from upcard.engine.simulation.kernels.game import KernelGame
from upcard.engine.simulation.kernels.lookups import (
    CONSULT,
    DEALER_ENDINGS,
    DEALER_STATES,
    PLAYER_ENDINGS,
    PLAYER_STATES,
    Lookups,
    Machine,
)
from upcard.engine.simulation.kernels.records import OUTCOME
from upcard.engine.simulation.kernels.rounds import score_hand
from upcard.engine.simulation.kernels.shoes import COUPLES
from upcard.engine.strategy.playbook import choose
from upcard.engine.strategy.position import row_number_of

_BUST = BEST_TOTAL + 1


class _States:
    """Numbers states as they are met, and tabulates their moves."""

    def __init__(self, endings: int, states: int) -> None:
        self._numbers: dict[Hashable, int] = {}
        self._first_open = self._next_open = endings
        self._moves = np.repeat(np.arange(states), TEN).reshape(states, TEN)
        self.endings: list[Any] = []

    def ending(self, key: Hashable, example: Any) -> int:
        if key not in self._numbers:
            self._numbers[key] = len(self.endings)
            self.endings.append(example)
        return self._numbers[key]

    def drawing(self, key: Hashable, after: Callable[[int], int]) -> int:
        if key not in self._numbers:
            number = self._numbers[key] = self._next_open
            self._next_open += 1
            self._moves[number] = [after(rank) for rank in RANKS]
        return self._numbers[key]

    def machine(self) -> Machine:
        draws = (np.arange(len(self._moves)) >= self._first_open).astype(np.uint8)
        taken = np.repeat(draws[:, None] + draws[self._moves], TEN, axis=1)
        return Machine(self._moves[self._moves].reshape(-1, COUPLES).astype(np.uint16), taken)


class _PlayerStates(_States):
    def __init__(self, game: KernelGame) -> None:
        super().__init__(PLAYER_ENDINGS, PLAYER_STATES)
        self.game = game
        self._known: dict[tuple[HandState, int], int] = {}
        self.ending("consult", None)

    def opening(self, first: int, upcard: int, second: int, dealer_natural: bool) -> int:
        hand = two_cards(first, second, 1)
        if surrenders_before_peek(self.game.rules, upcard):
            action = self._sure_play(hand, upcard, peeked=False)
            if action is None:
                return CONSULT
            if action == SURRENDER:
                return self._ended(hand, action)
        return self._ended(hand, STAND) if dealer_natural else self._holding(hand, upcard)

    def _holding(self, hand: HandState, upcard: int) -> int:
        if (hand, upcard) not in self._known:
            self._known[hand, upcard] = self._acting(hand, upcard)
        return self._known[hand, upcard]

    def _acting(self, hand: HandState, upcard: int) -> int:
        action = self._sure_play(hand, upcard, peeked=True)
        if action is None or action == SPLIT:
            return CONSULT
        cards = 0 if self.game.rules.charlie == NO_CHARLIE else hand.cards
        key = (action, hand.hard_sum, hand.has_ace, cards)
        if action == HIT:
            return self.drawing((key, upcard), lambda r: self._holding(with_card(hand, r), upcard))
        if action == DOUBLE:
            return self.drawing(key, lambda rank: self._ended(with_card(hand, rank), DOUBLE))
        return self._ended(hand, action)

    def _sure_play(self, hand: HandState, upcard: int, peeked: bool) -> int | None:
        """The play, if it is the same at every count and never mistaken."""
        game = self.game
        legal = legal_mask(game.rules, hand, upcard, peeked)
        if legal == 1 << STAND:
            return STAND
        cell = row_number_of(hand, bool(legal >> SPLIT & 1)), upcard
        soft = int(is_soft(hand.hard_sum, hand.has_ace))
        total = best_total(hand.hard_sum, hand.has_ace)
        has_index = game.playbook.bounds[soft, total, upcard, legal >> 1, 0] < np.inf
        has_index &= hand.cards < game.playbook.hits_from[soft, total, upcard]
        action = int(choose(game.playbook, hand, upcard, legal, 0))
        deviates = action != choose(game.chart, hand, upcard, legal, 0)
        return None if has_index or deviates or game.slips.cell_rates[cell] else action

    def _ended(self, hand: HandState, action: int) -> int:
        total = min(best_total(hand.hard_sum, hand.has_ace), _BUST)
        key = ("ended", action, total, is_natural(hand), is_charlie(self.game.rules, hand))
        return self.ending(key, (hand, action == DOUBLE, action == SURRENDER))


class _DealerStates(_States):
    def __init__(self, game: KernelGame) -> None:
        super().__init__(DEALER_ENDINGS, DEALER_STATES)
        self.hits_soft_17 = game.rules.hits_soft_17

    def holding(self, hand: HandState, live: bool = True) -> int:
        if live and dealer_draws(self.hits_soft_17, hand.hard_sum, hand.has_ace):
            key = ("draws", hand.hard_sum, hand.has_ace)
            return self.drawing(key, lambda rank: self.holding(with_card(hand, rank)))
        ending = min(best_total(hand.hard_sum, hand.has_ace), _BUST), is_natural(hand)
        return self.ending(ending, ending)


def tabulate(game: KernelGame) -> Lookups:
    """For a dealer who peeks."""
    player, dealer = _PlayerStates(game), _DealerStates(game)
    openings = [
        [player.opening(first, upcard, second, natural) for natural in (False, True)]
        for first, upcard, second in product(RANKS, repeat=3)
    ]
    naturals = [[makes_natural(upcard, hole) for hole in RANKS] for upcard in RANKS]
    by_natural = np.reshape(openings, (TEN, TEN, TEN, 2)).astype(np.uint16)
    chosen = np.where(np.array(naturals)[:, None], by_natural[..., 1:], by_natural[..., :1])
    dealer_openings = [
        dealer.holding(two_cards(upcard, hole, 1), live)
        for upcard, hole, live in product(RANKS, RANKS, (False, True))
    ]
    live = np.zeros(PLAYER_ENDINGS, np.uint8)
    outcomes = np.zeros((PLAYER_ENDINGS, DEALER_ENDINGS), OUTCOME)
    for ending, example in enumerate(player.endings):
        if ending != CONSULT:
            live[ending] = is_live(game.rules, example[0], example[2])
            for column, dealt in enumerate(dealer.endings):
                outcomes[ending, column] = _outcome(game, *example, *dealt)
    return Lookups(
        openings=chosen.reshape(COUPLES, COUPLES),
        dealer_openings=np.tile(
            np.reshape(dealer_openings, (TEN, TEN, 2)).astype(np.uint8), (TEN, TEN, 1)
        ),
        live=live,
        outcomes=outcomes,
        dealer=dealer.machine(),
        player=player.machine(),
    )


def _outcome(
    game: KernelGame, hand: HandState, doubled: bool, surrendered: bool, total: int, natural: bool
) -> tuple[int, ...]:
    result = SimpleNamespace(**dict.fromkeys(OUTCOME.names or (), 0))
    profit = score_hand(game.rules, hand, doubled, surrendered, total, natural, result)
    result.ticks = round(spot_profit(game.rules, profit, 1, natural) * game.ticks)
    return tuple(vars(result).values())
