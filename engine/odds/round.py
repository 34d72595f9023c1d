"""The value of a whole round before the deal, by perfect play and by fixed strategies."""

from collections.abc import Sequence
from functools import lru_cache
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from upcard.engine.errors import InputError
from upcard.engine.game.actions import SPLIT, Action
from upcard.engine.game.cards import ACE, RANKS, TEN
from upcard.engine.game.legality import hand_limit
from upcard.engine.game.rules import MAX_HANDS, RuleFlags, Rules
from upcard.engine.game.shoe import Shoe
from upcard.engine.odds.graph import SIZE, TWO_CARDS
from upcard.engine.odds.running_out import MOST_RISK, RunOut, surely_lasts, too_short
from upcard.engine.odds.solver import Plays, price_openings
from upcard.engine.odds.splits import EV, MAX_STRATEGIES
from upcard.engine.odds.upcard_solver import UpcardSolver, pool_of

_FEWEST_CARDS = 4
# Four doubled hands that swing from lost to won move a value by 16; this leaves a margin.
_MOST_SWING = 32
_PAIRS = np.arange(TEN + 1)
_HANDS = np.arange(MAX_HANDS + 1)
_PLAYS_SHAPES = [array.shape for array in Plays.new(TEN + 1)]


class Openings(NamedTuple):
    """Two-card hands against one upcard. EVs include the dealer's natural; -inf if not legal."""

    chances: NDArray[np.float64]  # by first and second rank
    evs: NDArray[np.float64]  # by strategy, first rank, second rank and action


class PricedRound(NamedTuple):
    """Mean profits per opening bet, insurance left out."""

    perfect: float
    strategies: list[float]
    best: Plays  # perfect play, by upcard


def perfect_edge(shoe: Shoe, rules: Rules) -> float:
    return price_round(shoe, rules).perfect


def price_round(shoe: Shoe, rules: Rules, strategies: Sequence[Plays] = ()) -> PricedRound:
    """Perfect play, and each strategy (`Plays` by upcard). They share the dealer's work."""
    evs, plays = _round_evs(shoe, rules, [Plays.new(TEN + 1), *strategies], perfect=True)
    best = Plays._make(np.ascontiguousarray(array[:, 0]) for array in plays)
    return PricedRound(evs[0], evs[1:], best)


def strategy_edge(shoe: Shoe, rules: Rules, strategy: Plays) -> float:
    return _round_evs(shoe, rules, [strategy], perfect=False)[0][0]


def _round_evs(
    shoe: Shoe, rules: Rules, strategies: Sequence[Plays], perfect: bool
) -> tuple[list[float], Plays]:
    if shoe.size < (1 if rules.is_infinite else _FEWEST_CARDS):
        raise too_short(shoe.size, "the round")
    if len(strategies) > MAX_STRATEGIES:
        raise InputError(f"A round is priced for at most {MAX_STRATEGIES} strategies at once.")
    if any([array.shape for array in plays] != _PLAYS_SHAPES for plays in strategies):
        raise InputError(
            "A strategy is `Plays` for every upcard, as `Plays.new(11)` lays them out."
        )
    by_upcard = Plays(*(np.stack(arrays, axis=1) for arrays in zip(*strategies, strict=True)))
    may_run_out = not (rules.is_infinite or surely_lasts(shoe.counts, MAX_HANDS))
    totals, risks = np.zeros((2, len(strategies)))
    for upcard in RANKS:
        if not shoe[upcard]:
            continue
        plays = by_upcard.at(upcard)
        solver = UpcardSolver(rules, upcard, pool_without(shoe.counts, upcard, rules))
        openings = price_opening_hands(solver, plays, perfect)
        chosen = np.take_along_axis(openings.evs, plays.opening[..., None], axis=-1)[..., 0]
        dealt = openings.chances != 0
        totals += shoe[upcard] / shoe.size * (chosen[:, dealt] @ openings.chances[dealt])
        if may_run_out:
            risks += shoe[upcard] / shoe.size * _risks(solver, openings, plays, perfect, shoe)
            if risks.max() > MOST_RISK:
                raise too_short(shoe.size, "the round")
    return totals.tolist(), by_upcard


def pool_without(
    counts: Sequence[float] | NDArray[np.float64], upcard: int, rules: Rules
) -> NDArray[np.float64]:
    pool = pool_of(counts)
    if not rules.is_infinite:
        pool[SIZE] -= 1
        pool[upcard] -= 1
    return pool


def price_opening_hands(
    solver: UpcardSolver, plays: Plays, perfect: bool, every_split: bool = False
) -> Openings:
    """Price two-card hands under each strategy. With `perfect`, the first is set to the best.

    A pair that no strategy splits is priced for a split only with `every_split`. A fixed
    strategy resplits to its `max_hands`; perfect play stops at the best number of hands.
    """
    conditions, solution = solver.conditions, solver.solution
    evs = np.full((len(plays.hits), TEN + 1, TEN + 1, len(Action)), -np.inf)
    for strategy, (hits, after_split) in enumerate(zip(plays.hits, plays.after_split, strict=True)):
        decide = perfect and strategy == 0
        (solver.draw_best if decide else solver.draw_by)(hits)
        price_openings(conditions, solution, evs[strategy], after_split, decide)
    chances = solution.chance[TWO_CARDS]
    chances[:ACE], chances[:, :ACE] = 0, 0
    wanted = perfect or every_split or (plays.opening[:, _PAIRS, _PAIRS] == SPLIT).any(axis=0)
    limits = _hand_limits(conditions.rules) * (wanted & (chances.diagonal() != 0))
    allowed = (_HANDS >= 2) & (limits[:, None] >= _HANDS)
    by_limit = np.where(allowed, solver.splits(limits, plays)[:, :, EV], -np.inf)
    if perfect:
        plays.max_hands[0] = by_limit[0].argmax(axis=-1)
    hands = np.minimum(plays.max_hands, limits)[..., None]
    evs[:, _PAIRS, _PAIRS, SPLIT] = np.take_along_axis(by_limit, hands, axis=-1)[..., 0]
    if perfect:
        plays.opening[0] = evs[0].argmax(axis=-1)
    return Openings(chances, evs)


@lru_cache(maxsize=64)
def _hand_limits(rules: RuleFlags) -> NDArray[np.int64]:
    return np.array([0, *(hand_limit(rules, pair) for pair in RANKS)])


def _risks(
    solver: UpcardSolver, openings: Openings, plays: Plays, perfect: bool, shoe: Shoe
) -> NDArray[np.float64]:
    """By strategy, the chance that the shoe runs out in a way that could change the value."""
    risks = np.zeros(len(plays.hits))
    lasts_unsplit = surely_lasts(shoe.counts, 1)
    for strategy, first, second in np.argwhere(np.isfinite(openings.evs[..., 0])).tolist():
        if first > second or (first != second and lasts_unsplit):
            continue
        evs, chosen = openings.evs[strategy, first, second], plays.opening[strategy, first, second]
        run_out = RunOut(solver.conditions, TWO_CARDS[first, second], plays.at(strategy))
        rivals = np.flatnonzero(np.isfinite(evs)) if perfect and strategy == 0 else [chosen]
        worst = 0.0
        for action in rivals:
            if action == SPLIT or not lasts_unsplit:
                risk = run_out.chance(int(action), hand_limit(solver.conditions.rules, first))
                if evs[action] + _MOST_SWING * risk >= evs[chosen]:
                    worst = max(worst, risk)
        risks[strategy] += worst * openings.chances[first, second] * (1 if first == second else 2)
    return risks
