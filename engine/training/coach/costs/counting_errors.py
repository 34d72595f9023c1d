"""Estimates of how many cards a player drops, and of how they misjudge the tray."""

from typing import NamedTuple

import numpy as np

from upcard.engine.counting.count import TAG_PLACES, Count, DeckEstimate
from upcard.engine.strategy.by_count import Floats, tag_grain
from upcard.engine.training.coach.costs.miscount_costs import missed_sums
from upcard.engine.training.coach.costs.miss_rates import DRAWS
from upcard.engine.training.coach.record.evidence import MOST_COUNT_ERROR
from upcard.engine.training.coach.record.tallies import ReplyWeights

_MISS_RATES = np.geomspace(1e-4, 0.5, 120)
_USUAL_MISS_RATE = 0.1  # as `usual` in `miss_rates`
_SUMS = 256
_FINEST_STEPS = 4  # to the largest tag
_UNLIKELY = 1e-6
_PRIOR_ANSWERS, _PRIOR_SPREAD = 2, 0.3  # in decks
_WILD_ERROR = 1.0  # decks


class TrayErrors(NamedTuple):
    """Draws from the posterior, in decks. The bias is the decks judged left less the true ones."""

    biases: Floats
    spreads: Floats


def dropped_cards(tally: ReplyWeights, tags: Floats, random: np.random.Generator) -> Floats:
    """Draws of the share of cards left out that would explain the counts stated.

    A dropped card with no tag goes unnoticed and two others may cancel, so this is well above
    the share of wrong answers over the cards counted.
    """
    checks = {**tally.right, **tally.wrong}
    cards, errors = np.array(list(checks), int).T
    lengths, length_of = np.unique(cards, return_inverse=True)
    step = max(tag_grain(tags), abs(tags).max() / _FINEST_STEPS)
    chances = missed_sums(tags / step, _MISS_RATES, lengths, _SUMS)
    sizes = abs(np.fft.fftfreq(_SUMS, 1 / _SUMS)) * step / abs(tags).max()
    sizes = np.minimum(np.ceil(sizes.round(TAG_PLACES)), MOST_COUNT_ERROR)
    by_error = chances @ (sizes[:, None] == np.arange(MOST_COUNT_ERROR + 1))
    scores = np.log(by_error[:, length_of, errors] + _UNLIKELY) @ np.array(list(checks.values()))
    scores += np.log(_MISS_RATES) / 2 - _MISS_RATES / _USUAL_MISS_RATE  # Jeffreys's prior, tapered
    belief = np.exp(scores - scores.max())
    return random.choice(_MISS_RATES, DRAWS, p=belief / belief.sum())


def drops_per_wrong_tag(tags: Floats) -> float:
    """How many dropped cards blur the count as much as one card taken for another."""
    gaps = np.subtract.outer(tags, tags)
    squares = (gaps**2).sum(axis=1) / np.maximum((gaps != 0).sum(axis=1), 1)
    return float(squares.mean() / (tags**2).mean())


def tray_errors(tally: ReplyWeights, count: Count, random: np.random.Generator) -> TrayErrors:
    """The errors are taken as normal. The spread leaves out what comes of rounding to a step."""
    replies = [*tally.right.items(), *tally.wrong.items()]
    errors, weights = _without_one_wild_answer(*np.array(replies, float).T)
    answers, bias = weights.sum(), np.average(errors, weights=weights)
    squares = weights @ (errors - bias) ** 2 + _PRIOR_ANSWERS * _PRIOR_SPREAD**2
    variances = squares / random.chisquare(answers + _PRIOR_ANSWERS, DRAWS)
    step = max(count.deck_estimate.cards, DeckEstimate.QUARTER.cards) / DeckEstimate.FULL.cards
    biases = random.normal(bias, np.sqrt(variances / answers))
    return TrayErrors(biases, np.sqrt(np.maximum(variances - step**2 / 12, 0)))


def _without_one_wild_answer(errors: Floats, weights: Floats) -> tuple[Floats, Floats]:
    """The worst answer counts as no worse than the next, since it may be a slip of the finger."""
    worst_first = np.argsort(-abs(errors))
    repeated = abs(errors[worst_first])[weights[worst_first].cumsum() > 1]
    most = repeated.max(initial=_WILD_ERROR)
    return errors.clip(-most, most), weights
