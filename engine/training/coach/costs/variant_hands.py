"""How often free hands, doubled hands and draws to 6-7-8 come up, and each play's EV there.

No index moves these, so they are priced from a fresh shoe, for a counter too.
"""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from upcard.engine.game.cards import SUITS
from upcard.engine.game.rules import Rules
from upcard.engine.game.shoe import Shoe
from upcard.engine.game.totals import MIXED_TRIO
from upcard.engine.strategy.by_count import Floats
from upcard.engine.strategy.position import Position
from upcard.engine.strategy.row_values import PricedUpcard
from upcard.engine.training.coach.record.syllabus import HandKind, Syllabus
from upcard.engine.training.drills.hands import trio_ranks

_RARE = 1e-7  # a hand that right play never reaches is given less than this


class VariantHands(NamedTuple):
    cell: Position
    kind: HandKind
    chance: float  # that a round meets them
    evs: Floats  # by action; NaN where that is not legal


def variant_hands(
    syllabus: Syllabus, cells: list[Position], priced: PricedUpcard
) -> list[VariantHands]:
    """For one upcard's cells. None in ordinary blackjack."""
    found = [*_free(syllabus, cells, priced), *_doubled(cells, priced)]
    found += _trios(syllabus, cells, priced)
    return [each for each in found if each.chance > _RARE]


def hands_per_split(rules: Rules, share: float, is_free: bool) -> tuple[float, float]:
    """The real hands and the free ones that get a second card, if `share` of those pair again."""
    again = share * (rules.max_hands > 2)
    every, first = 2 / (1 - 2 * again), 1 / (1 - again)
    return (first, every - first) if is_free else (every, 0.0)


def _free(
    syllabus: Syllabus, cells: list[Position], priced: PricedUpcard
) -> Iterator[VariantHands]:
    if free := [cell for cell in cells if cell.free]:
        rules, values = syllabus.profile.rules, priced.free()
        _, hands = hands_per_split(rules, rules.deck.counts[0] / rules.deck.size, is_free=True)
        for cell in free:
            for length in syllabus.lengths(cell):
                means, place = getattr(values, length), cell.row.number
                yield VariantHands(cell, length, hands * means.chance[place], means.evs[place])


def _doubled(cells: list[Position], priced: PricedUpcard) -> Iterator[VariantHands]:
    if doubled := [cell for cell in cells if cell.doubled]:
        chance, evs, *_ = priced.doubled()
        for cell in doubled:
            yield VariantHands(cell, "dealt", chance[cell.row.number], evs[cell.row.number])


def _trios(
    syllabus: Syllabus, cells: list[Position], priced: PricedUpcard
) -> Iterator[VariantHands]:
    rules, by_row = syllabus.profile.rules, priced.trios()
    for cell in cells:
        if least := syllabus.system.chart.cell(cell).trio_exception:
            evs = by_row[cell.row]
            chances = _trio_chances(rules, cell)
            chances = chances if len(evs) > 1 else chances.sum(keepdims=True)
            kinds = slice(least - MIXED_TRIO, None)
            if chance := chances[kinds].sum():
                legal = np.where(np.isinf(evs), np.nan, evs)
                yield VariantHands(cell, "trio", chance, chances[kinds] @ legal[kinds] / chance)


def _trio_chances(rules: Rules, cell: Position) -> Floats:
    """Of being dealt the row's two cards of a trio, with this upcard: mixed, suited, in spades."""
    full, (first, second) = Shoe.full(rules), trio_ranks(cell.row)
    gone, of_a_suit = first == second and not rules.is_infinite, full[second] / len(SUITS)
    orders = 1 if first == second else 2
    chance = orders * full[first] * (full[second] - gone) * full[cell.upcard] / full.size**3
    suited = (of_a_suit - gone) / (full[second] - gone)
    shares = (1 - suited, suited * (1 - 1 / len(SUITS)), suited / len(SUITS))
    return np.array([chance * share for share in shares])
