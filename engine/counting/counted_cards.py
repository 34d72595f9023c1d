"""A running count shown card by card."""

from collections.abc import Iterable
from typing import NamedTuple

from upcard.engine.counting.count import TAG_PLACES, Count


class CountedCard(NamedTuple):
    card: int
    tag: float
    running: float  # with this card counted


def counted_cards(count: Count, cards: Iterable[int], start: float = 0) -> list[CountedCard]:
    """Each card with its tag and the running count after it, from the count `start`."""
    counted, running = [], start
    for card in cards:
        running = round(running + count.tag(card), TAG_PLACES)
        counted.append(CountedCard(card, count.tag(card), running))
    return counted
