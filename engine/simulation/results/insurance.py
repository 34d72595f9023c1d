"""Insurance by the count when it is offered: how often the hole card is a ten."""

from itertools import pairwise
from math import hypot
from typing import NamedTuple

from upcard.engine.common.estimates import Estimate, proportion
from upcard.engine.game.settlement import INSURANCE_PAYS
from upcard.engine.simulation.results.by_count import whole_counts
from upcard.engine.simulation.results.result import Result

BREAK_EVEN = 1 / (INSURANCE_PAYS + 1)
ENOUGH_OFFERS = 500
CAUTIOUS_MARGIN = 0.01
ALLOWED_FALL = 0.005


class Offers(NamedTuple):
    at_count: int
    offers: int
    tens: int

    @property
    def share(self) -> float:
        return self.tens / self.offers

    @property
    def error(self) -> float:
        return proportion(self.tens, self.offers).error or 0.0

    @property
    def ev(self) -> Estimate:
        """Per unit of insurance."""
        return Estimate(self.share / BREAK_EVEN - 1, self.error / BREAK_EVEN)


def insurance_by_count(result: Result) -> list[Offers]:
    rows = zip(whole_counts(result), result.sums.insurance.tolist(), strict=True)
    return [Offers(count, int(offers), int(tens)) for count, (offers, tens) in rows if offers]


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
