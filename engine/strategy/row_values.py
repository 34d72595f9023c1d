"""Exact values averaged over the hands that share a row of the chart."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from upcard.engine.game.actions import HIT, SPLIT, STAND, SURRENDER, Action
from upcard.engine.game.cards import ACE, TEN
from upcard.engine.game.rules import NO_CHARLIE, Rules
from upcard.engine.game.totals import BEST_TOTAL
from upcard.engine.odds.conditions import natural_rank
from upcard.engine.odds.graph import COUNTS, IS_SOFT, NODES, SIZE, TOTAL, TWO_CARDS
from upcard.engine.odds.openings import price_opening_hands
from upcard.engine.odds.round import pool_without
from upcard.engine.odds.solver import Plays, Solution, follow_hits
from upcard.engine.odds.upcard_solver import UpcardSolver
from upcard.engine.strategy.charlie import ByCards
from upcard.engine.strategy.position import ROW_COUNT, Row, row_number

_ROW_OF_NODE = np.array([row_number(*total, 0) for total in zip(TOTAL, IS_SOFT, strict=True)]).clip(
    0
)
_FIRST, _SECOND = (grid.ravel() for grid in np.mgrid[ACE : TEN + 1, ACE : TEN + 1])
_DEALT = TWO_CARDS[_FIRST, _SECOND]
_IS_PAIR = _FIRST == _SECOND
_ROW_OF_PAIR = np.array([Row.of_pair(rank).number for rank in _FIRST])
_ONLY_AS_PAIR = _IS_PAIR & np.isin(_FIRST, (ACE, 2, TEN))  # no other two cards make these totals
_OFF_THE_PATH = 1e-6  # the weight of a hand that play never reaches: it still needs the right play


class Means(NamedTuple):
    """Means by `Row.number`. EVs include the dealer's natural; NaN for no such hand or play."""

    chance: NDArray[np.float64]  # that a round meets this row and upcard
    evs: NDArray[np.float64]  # by action
    natural: NDArray[np.float64]
    cards: NDArray[np.float64]  # by rank, and SIZE: the mean number in the hand


class RowValues(NamedTuple):
    """Every row's means against one upcard, over several kinds of hand."""

    dealt: Means  # over two-card hands, for every action
    drawn: Means  # over hands of any length as play reaches them, for stand and hit
    longer: Means  # likewise, over those of three or more cards
    near_charlie: Means  # over those that hit for their number of cards, which the others leave out
    met: NDArray[np.float64]  # by row: the chance that a round meets it, later split hands aside
    by_cards: ByCards | None  # under a Charlie rule


def row_values(
    rules: Rules,
    counts: Sequence[float] | NDArray[np.float64],
    upcard: int,
    plays: Plays | None = None,
    ignore_surrender: bool = False,
    hits_from: NDArray[np.int8] | None = None,
) -> RowValues:
    """Each row's values from this shoe, with later decisions made by `plays`, or else perfectly.

    `counts` need not be whole. With `ignore_surrender`, hands that would be surrendered still
    count toward the choice between stand and hit, as they do on printed charts. `hits_from` is
    a playbook's.
    """
    solver = UpcardSolver(rules, upcard, pool_without(counts, upcard, rules))
    followed = Plays.new(1) if plays is None else plays.at(slice(upcard, upcard + 1))
    openings = price_opening_hands(solver, followed, plays is None, every_split=True)
    evs = openings.evs[0, _FIRST, _SECOND]
    solution, conditions = solver.solution, solver.conditions
    chance = solution.chance * counts[upcard - 1] / sum(counts)

    left = conditions.pool - conditions.removal * COUNTS
    threat = natural_rank(upcard)
    natural = left[:, threat] / np.maximum(left[:, SIZE], 1) if threat else np.zeros(NODES)

    dealt = _dealt_means(rules, evs, chance, natural)

    options = evs[:, :SURRENDER] if ignore_surrender else evs
    first_play = options.argmax(axis=1)
    orders = np.zeros(NODES)
    np.add.at(orders, _DEALT[(first_play == HIT) & (chance[_DEALT] != 0)], 1.0)
    hits = followed.hits[0].copy()
    hits[_DEALT] = True
    follow_hits(solution, solver.reached, hits, orders)
    longer = COUNTS[:, SIZE] > 2
    met = np.zeros(ROW_COUNT)
    in_play = longer & (COUNTS[:, SIZE] < rules.flags.charlie)
    np.add.at(met, _ROW_OF_NODE[in_play], (orders * chance)[in_play])
    in_pair_row = _IS_PAIR & (rules.max_hands > 1)
    np.add.at(met, np.where(in_pair_row, _ROW_OF_PAIR, _ROW_OF_NODE[_DEALT]), chance[_DEALT])
    np.add.at(orders, _DEALT[(first_play == STAND) & (TOTAL[_DEALT] < BEST_TOTAL)], 1.0)

    nodes = np.flatnonzero(orders * chance * (COUNTS[:, SIZE] < rules.flags.charlie))
    fewest = NO_CHARLIE
    if hits_from is not None:
        fewest = hits_from[IS_SOFT[nodes].astype(int), TOTAL[nodes], upcard]
    is_near = COUNTS[nodes, SIZE] >= fewest
    drawn, of_longer, near_charlie = (
        _drawing_means(solution, some, orders * chance, natural)
        for some in (nodes[~is_near], nodes[~is_near & longer[nodes]], nodes[is_near])
    )
    weights = (orders + _OFF_THE_PATH) * chance
    by_cards = _by_cards(solution, weights, rules.charlie) if rules.charlie else None
    return RowValues(dealt, drawn, of_longer, near_charlie, met, by_cards)


def _drawing_means(
    solution: Solution,
    nodes: NDArray[np.int64],
    chance: NDArray[np.float64],
    natural: NDArray[np.float64],
) -> Means:
    evs = np.full((len(nodes), len(Action)), np.nan)
    for action in (STAND, HIT):
        evs[:, action] = solution.ev[action, nodes]
    return _means(_ROW_OF_NODE[nodes], nodes, chance[nodes], evs, natural)


def _by_cards(solution: Solution, chance: NDArray[np.float64], charlie: int) -> ByCards:
    nodes = np.flatnonzero(chance * (COUNTS[:, SIZE] >= 2))
    nodes = nodes[~np.isnan(solution.ev[HIT, nodes])]
    lead = solution.ev[HIT, nodes] - solution.ev[STAND, nodes]
    hands, places = (
        ByCards(*np.zeros((2, ROW_COUNT, charlie))),
        (_ROW_OF_NODE[nodes], COUNTS[nodes, SIZE]),
    )
    np.add.at(hands.chance, places, chance[nodes])
    np.add.at(hands.gain, places, chance[nodes] * lead)
    return hands


def _dealt_means(
    rules: Rules,
    evs: NDArray[np.float64],
    chance: NDArray[np.float64],
    natural: NDArray[np.float64],
) -> Means:
    as_total = ~_IS_PAIR | _ONLY_AS_PAIR | (rules.max_hands == 1)
    unsplit = np.where(np.arange(len(Action)) == SPLIT, -np.inf, evs)
    nodes = np.concatenate([_DEALT[as_total], _DEALT[_IS_PAIR]])
    rows = np.concatenate([_ROW_OF_NODE[_DEALT[as_total]], _ROW_OF_PAIR[_IS_PAIR]])
    dealt_evs = np.concatenate([unsplit[as_total], evs[_IS_PAIR]])
    return _means(rows, nodes, chance[nodes], dealt_evs, natural)


def _means(
    rows: NDArray[np.int64],
    nodes: NDArray[np.int64],
    chances: NDArray[np.float64],
    evs: NDArray[np.float64],
    natural: NDArray[np.float64],
) -> Means:
    columns = np.column_stack([np.where(np.isinf(evs), np.nan, evs), natural[nodes], COUNTS[nodes]])
    sums = np.zeros((ROW_COUNT, columns.shape[1]))
    possible = chances != 0
    np.add.at(sums, rows[possible], (columns * chances[:, None])[possible])
    chance = np.bincount(rows, chances, ROW_COUNT)
    means = sums / np.where(chance == 0, np.nan, chance)[:, None]
    actions = len(Action)
    return Means(
        chance.astype(np.float64), means[:, :actions], means[:, actions], means[:, actions + 1 :]
    )
