"""Insurance by the count when it is offered: how often the hole card is a ten."""

from itertools import pairwise
from math import hypot
from typing import NamedTuple

import numpy as np

from upcard.engine.common.estimates import Estimate, Values, proportion, ratio
from upcard.engine.game.settlement import INSURANCE_PAYS
from upcard.engine.simulation.kernels.sums import GROUP_OFFERS, GROUP_TENS
from upcard.engine.simulation.results.by_count import FEWEST_COUNT_GROUPS, whole_counts
from upcard.engine.simulation.results.result import Result

BREAK_EVEN = 1 / (INSURANCE_PAYS + 1)
ENOUGH_OFFERS = 500
CAUTIOUS_MARGIN = 0.01
ALLOWED_FALL = 0.005


class Offers(NamedTuple):
    at_count: int
    offers: int
    tens: int
    chance: Estimate | None = None  # of a ten, over the shoes that were met: the share without luck

    @property
    def share(self) -> float:
        return (self.chance.value or 0.0) if self.chance else self.tens / self.offers

    @property
    def error(self) -> float:
        return (self.chance or proportion(self.tens, self.offers)).error or 0.0

    @property
    def ev(self) -> Estimate:
        """Per unit of insurance."""
        return Estimate(self.share / BREAK_EVEN - 1, self.error / BREAK_EVEN)


def insurance_by_count(result: Result) -> list[Offers]:
    rows = zip(whole_counts(result), result.sums.insurance, result.sums.count_groups, strict=True)
    return [
        Offers(count, int(offers), int(tens), _chance(groups))
        for count, (offers, tens), groups in rows
        if offers
    ]


def _chance(groups: Values) -> Estimate | None:
    is_known = np.count_nonzero(groups[:, GROUP_OFFERS]) >= FEWEST_COUNT_GROUPS
    return ratio(groups[:, GROUP_TENS], groups[:, GROUP_OFFERS]) if is_known else None


def well_sampled(rows: list[Offers]) -> list[Offers]:
    return [row for row in rows if row.offers >= ENOUGH_OFFERS]


def break_even_index(rows: list[Offers]) -> int | None:
    """The lowest count at which a third of the hole cards or more were tens."""
    return next((row.at_count for row in well_sampled(rows) if row.share >= BREAK_EVEN), None)


def cautious_index(rows: list[Offers]) -> int | None:
    """The lowest count that clears a third by a margin, and from which the share never drops."""
    rows = well_sampled(rows)
    for place, row in enumerate(rows):
        holds = not any(_drops(*neighbours) for neighbours in pairwise(rows[place:]))
        if row.share >= BREAK_EVEN + CAUTIOUS_MARGIN and holds:
            return row.at_count
    return None


def _drops(lower: Offers, higher: Offers) -> bool:
    return lower.share - higher.share > ALLOWED_FALL + 2 * hypot(lower.error, higher.error)
