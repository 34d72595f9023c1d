"""The dealer's hand, drawn one card at a time in exact fractions.

It is written apart from the engine and imports none of it, so that they cannot share a fault.
"""

from collections import defaultdict
from fractions import Fraction


def dealer_by_cards(
    upcard: int, unseen: tuple[int, ...], hits_soft_17: bool, removes_cards: bool
) -> dict[str, float]:
    """The chances of "17" to "21" and "bust", given no natural. `unseen` goes ace to ten."""
    endings: defaultdict[str, Fraction] = defaultdict(Fraction)
    drawing: dict[tuple[int, ...], Fraction] = {(upcard,): Fraction(1)}
    while drawing:
        longer: defaultdict[tuple[int, ...], Fraction] = defaultdict(Fraction)
        for (_, *drawn), chance in drawing.items():
            left = [n - removes_cards * drawn.count(card) for card, n in enumerate(unseen, 1)]
            for card, number in enumerate(left, 1):
                hand = (upcard, *sorted([*drawn, card]))
                if not number or sorted(hand) == [1, 10]:
                    continue
                if ending := _ending(hand, hits_soft_17):
                    endings[ending] += chance * number / sum(left)
                else:
                    longer[hand] += chance * number / sum(left)
        drawing = longer
    no_natural = sum(endings.values())
    return {end: float(endings[end] / no_natural) for end in ("17", "18", "19", "20", "21", "bust")}


def _ending(hand: tuple[int, ...], hits_soft_17: bool) -> str | None:
    soft = 1 in hand and sum(hand) <= 11
    total = sum(hand) + 10 * soft
    if total < 17 or (total == 17 and soft and hits_soft_17):
        return None
    return "bust" if total > 21 else str(total)
