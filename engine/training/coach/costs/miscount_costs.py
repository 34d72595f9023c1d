"""What a counter wins when their count is off, summed over every count instead of simulated.

A round is worth the bet that the player's own count calls for, times the edge of the true shoe
with the plays that their own count calls for. No card is dealt, so no luck hides a small leak.
"""

from typing import NamedTuple

import numpy as np

from upcard.engine.game.actions import Action
from upcard.engine.game.cards import CARDS_PER_DECK, UPCARDS
from upcard.engine.play.moves import Choice
from upcard.engine.strategy.by_count import Floats, values_by_count
from upcard.engine.strategy.chart import basic_chart
from upcard.engine.strategy.edges.house_edge import house_edge
from upcard.engine.strategy.position import ROWS, Position
from upcard.engine.training.coach.costs.count_distribution import CountDistribution, Places
from upcard.engine.training.coach.costs.hand_frequencies import HandGroup, evs_at, is_dealt
from upcard.engine.training.coach.record import topics

_ROUNDING_NOISE = 1e-12
_STEEPEST_TILT = 2.0


class RoundAtCount(NamedTuple):
    at_count: float
    is_played: bool
    chance: float
    edge: float


class MiscountCosts:
    """Figures are money per round. Arrays are by round, running count and the player's count."""

    def __init__(self, moments: CountDistribution, hands: list[HandGroup]) -> None:
        self.moments, profile = moments, moments.profile
        mean_tags = values_by_count(profile.rules, profile.count).mean_tags
        gains = _index_gains(moments, hands, mean_tags).T
        by_count = [np.interp(moments.mean_tag, mean_tags, gain) for gain in gains]
        self.edges = _chart_edges(moments)[:, :, None] + np.stack(by_count, axis=2)
        self.wins = self.edges * (moments.presence * moments.ramp)[:, None, :]
        self.places = moments.places()
        self.faultless = self._win(self.places)

    def tray_cost(self, decks: float) -> float:
        """Of judging this many more decks to be left than there are."""
        return self.faultless - self._win(self.moments.places(decks * CARDS_PER_DECK))

    def conversion_cost(self, error: int, negative: bool) -> float:
        """Of being this far out at every count below zero, or at every other."""
        moments = self.moments
        slips = (moments.counts[self.places] < 0) == negative
        places = self.places + slips * round(error / moments.count_step)
        return self.faultless - self._win(np.clip(places, 0, len(moments.counts) - 1))

    def miss_cost(self, rate: float) -> float:
        """Of leaving this share of the cards out of the count."""
        believed = self._believed(rate) * self.moments.chance[:, :, None]
        wins = believed.transpose(0, 2, 1) @ self.wins
        return self.faultless - float(_at(wins, self.places).sum())

    def by_count(self) -> list[RoundAtCount]:
        """At each count, the rounds that are played, and those that a back-counter sits out."""
        moments, places = self.moments, self.places
        playing, edges = np.take_along_axis(moments.presence, places, axis=1), self.edges
        found = []
        for is_played, share in ((True, playing), (False, 1 - playing)):
            chances, wins = (
                np.bincount(places.ravel(), weights.ravel(), len(moments.counts)).tolist()
                for weights in (moments.chance * share, moments.chance * share * _at(edges, places))
            )
            found += [
                RoundAtCount(count, is_played, chance, win / chance)
                for count, chance, win in zip(moments.counts.tolist(), chances, wins, strict=True)
                if chance > _ROUNDING_NOISE
            ]
        return found

    def _win(self, places: Places) -> float:
        return float((self.moments.chance * _at(self.wins, places)).sum())

    def _believed(self, rate: float) -> Floats:
        """The chance of each running count in the player's head, given the round and the true one.

        The higher the true count, the likelier a missed card is to be one that raised it.
        """
        moments, size = self.moments, len(self.moments.sums)
        missed = missed_sums(moments.tags / moments.step, rate * (1 - rate), moments.seen, 2 * size)
        steps = np.subtract.outer(np.arange(size), np.arange(size))
        seen = np.maximum(moments.seen, 1)[:, None]
        tilts = (moments.sums / seen - moments.tags.mean()) / moments.tag_variance / (1 - rate)
        limit = _STEEPEST_TILT / abs(moments.tags).max()
        exponents = np.clip(tilts, -limit, limit)[:, :, None] * steps * moments.step
        weights: Floats = missed[:, steps] * np.exp(exponents)
        weights /= np.maximum(weights.sum(axis=2, keepdims=True), np.finfo(float).tiny)
        return weights


def missed_sums(tags: Floats, rates: Floats | float, cards: Floats, size: int) -> Floats:
    """The chance of each sum of the missed tags, as an index that wraps round at `size`.

    A tag that is not whole is shared between the whole numbers on either side of it.
    """
    below = np.floor(tags).astype(int)
    one = np.bincount(below % size, below + 1 - tags, size)
    one += np.bincount((below + 1) % size, tags - below, size)
    spectrum = 1 + np.multiply.outer(rates, np.fft.rfft(one / len(tags)) - 1)
    chances = np.fft.irfft(spectrum[..., None, :] ** cards.round()[:, None], size)
    return np.where(chances > _ROUNDING_NOISE, chances, 0.0)


def _at(by_count: Floats, places: Places) -> Floats:
    return np.take_along_axis(by_count, places[:, :, None], axis=2)[:, :, 0]


def _chart_edges(moments: CountDistribution) -> Floats:
    """By round and running count.

    The typical shoes give how it varies. Its mean at any depth is the game's exact edge, since
    the cards there are as random as those on top.
    """
    profile = moments.profile
    rules, values = profile.rules, values_by_count(profile.rules, profile.count)
    chart, edges = basic_chart(rules), np.zeros(len(values.mean_tags))
    for row in (row for row in ROWS if is_dealt(profile, row)):
        for upcard in UPCARDS:
            chance, evs, *_ = values.tilted(Position(row, upcard))
            ranking = chart.cell(Position(row, upcard)).ranking(2)
            legal = [action for action in ranking if not np.isnan(evs[len(evs) // 2, action])]
            edges += np.nan_to_num(chance * evs[:, legal[0]]) if legal else 0
    edges = np.interp(moments.mean_tag, values.mean_tags, edges)
    means = np.average(edges, axis=1, weights=moments.chance, keepdims=True)
    return np.asarray(edges - means - house_edge(rules))


def _index_gains(moments: CountDistribution, groups: list[HandGroup], mean_tags: Floats) -> Floats:
    """What the indices add to the edge, by typical shoe and the count that the player acts on."""
    profile, counts = moments.profile, moments.counts.tolist()
    gains = np.zeros((len(mean_tags), len(counts)))
    for cell, length, values in groups:
        if not cell:
            insures = (topics.declared_insurance(profile, at) == Choice.INSURE for at in counts)
            usual, plays = Action.STAND, [Action.HIT if yes else Action.STAND for yes in insures]
        elif topics.has_index(profile, cell):
            usual, *plays = (
                topics.declared_play(profile, cell, length, at) for at in (None, *counts)
            )
        else:
            continue
        evs = evs_at(values, mean_tags)
        gains += np.nan_to_num(values.chance[:, None] * (evs[:, plays] - evs[:, [usual]]))
    return gains
