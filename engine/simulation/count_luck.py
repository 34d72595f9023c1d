"""The luck of which counts came up: how much a move in the count is worth to the rest of a shoe.

The mean tag of the unseen cards is as likely to rise as to fall, so any multiple of its moves that
is fixed beforehand averages zero. These slopes are rough on purpose: a run fits their scale.
"""

from collections.abc import Callable

import numpy as np

from upcard.engine.common.estimates import Values
from upcard.engine.counting.true_count import rounded, unrounded
from upcard.engine.game.cards import ACE, RANKS
from upcard.engine.game.shoe import Shoe
from upcard.engine.game.shuffle import keeps_its_shoe
from upcard.engine.simulation.kernels.betting import SLOPE_REACH, SLOPES, CountSlopes
from upcard.engine.simulation.kernels.game import ticks_per_bet
from upcard.engine.simulation.kernels.luck.rows import ROW_TOP
from upcard.engine.simulation.kernels.shoes import CARDS_PER_SEAT
from upcard.engine.simulation.plan.plan import Plan
from upcard.engine.strategy.edges.house_edge import house_edge

_EDGE_PER_DEVIATION = 0.25  # of the mean tag, for a good count: half a point to a Hi-Lo true count
_LEVELS = np.linspace(-4, 4, 81)  # of the mean tag, in its deviations at the cut card
_FEWEST_CARDS = 10


def _tags(plan: Plan) -> Values:
    tags = plan.count.flags(plan.rules).rank_tags[ACE:]
    return np.asarray(tags - plan.count.ace_weight * (np.array(RANKS) == ACE))


def whole_tags(plan: Plan) -> list[int]:
    """By rank, the tags that bets follow, scaled to run from zero to ROW_TOP."""
    tags = _tags(plan)
    return [round(tag) for tag in (tags - tags.min()) * ROW_TOP / (np.ptp(tags) or 1)]


def count_slopes(plan: Plan, centre: float, bet_at: Callable[[float], float]) -> CountSlopes:
    """`centre` is the middle running count, and `bet_at` gives the cents on a spot at a count."""
    slopes, tags, shoe = np.zeros(SLOPES, np.float32), _tags(plan), Shoe.full(plan.rules)
    if not (plan.remove_luck and keeps_its_shoe(plan.rules) and np.ptp(tags)):
        return CountSlopes(centre, 0.0, slopes)
    cards = -(-plan.cut_card // SLOPES[0])  # to a row
    mean = float(np.average(tags, weights=shoe.counts))
    spread = np.sqrt(np.average((tags - mean) ** 2, weights=shoe.counts))
    dealt = (np.arange(-(-plan.cut_card // cards)) + 0.5) * cards
    left = np.maximum(shoe.size - dealt, _FEWEST_CARDS)
    means = mean + _LEVELS * spread * np.sqrt(1 / left[-1] - 1 / shoe.size)
    start = plan.count.flags(plan.rules).start
    running = start + mean * shoe.size - np.outer(left, means)
    edges = _EDGE_PER_DEVIATION * (mean - means) / spread - house_edge(plan.rules)
    cards_a_round = CARDS_PER_SEAT * (plan.other_players + plan.bets.spots + 1)
    won = _staked(plan, running, left, bet_at) * edges * cards / cards_a_round
    gains = np.gradient(won, means, axis=1) * ticks_per_bet(plan.rules) * np.ptp(tags) / ROW_TOP
    runnings, ahead = centre + np.arange(SLOPES[1]) - SLOPE_REACH, np.zeros(len(means))
    for band in reversed(range(len(left) - 1)):
        variance = spread**2 * max(1 / left[band + 1] - 1 / left[band], 1 / shoe.size**2)
        moves = np.exp(-(np.subtract.outer(means, means) ** 2) / (2 * variance))
        ahead = moves @ (ahead + gains[band + 1]) / moves.sum(axis=1)
        slopes[band] = np.interp(runnings, running[band, ::-1], ahead[::-1])
    return CountSlopes(centre, 1 / cards, slopes)


def _staked(plan: Plan, running: Values, left: Values, bet_at: Callable[[float], float]) -> Values:
    """The cents on all spots, at these running counts with these cards left."""
    flags, bets = plan.count.flags(plan.rules), plan.bets
    halves = np.floor(2 * unrounded(flags, running, left[:, None])) / 2 + 0.25  # type: ignore[arg-type]
    levels, places = np.unique(halves, return_inverse=True)
    counts = np.array([rounded(flags, level) for level in levels.tolist()])
    staked = np.array([bet_at(count) * bets.spots_at(count) for count in counts.tolist()])
    enter_at, leave_at = bets.entry_and_exit
    level = running if bets.by_running_count else counts[places]
    return np.asarray(staked[places] * ((level >= enter_at) & (level > leave_at)))
