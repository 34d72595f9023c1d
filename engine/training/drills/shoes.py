"""Shoes dealt as the table deals them, so that questions have the counts of real play."""

from collections.abc import Iterator
from itertools import islice
from random import Random
from typing import NamedTuple

from upcard.engine.counting.count import TAG_PLACES
from upcard.engine.game.cards import ACE, rank_of
from upcard.engine.game.shoe import Shoe
from upcard.engine.game.shuffle import MAX_SEED
from upcard.engine.play.moves import Deal
from upcard.engine.play.profile import Profile
from upcard.engine.play.table import Table

_SAMPLED_SHOES = 12
_SAMPLE_PLAYERS = 3


class ShoePoint(NamedTuple):
    """A point in a shoe that was really dealt."""

    running: float
    unseen: int
    shown: list[int]
    between_rounds: bool

    @property
    def aces_seen(self) -> int:
        return sum(rank_of(card) == ACE for card in self.shown)


def dealt_shoes(profile: Profile, random: Random, players: int) -> Iterator[Table]:
    """Shoe after shoe, each played to its cut card by players who follow the chart."""
    table = Table(profile, random.randrange(MAX_SEED))
    while True:
        while not table.needs_shuffle:
            table.play(Deal(bets=(), others=players))
        yield table
        table = table.next_shoe()


def sampled_points(
    profile: Profile, random: Random, shoes: int = _SAMPLED_SHOES
) -> list[ShoePoint]:
    """One after each card that was shown, in a few shoes."""
    size, count, points = Shoe.full(profile.rules).size, profile.count, []
    tags = count.flags(profile.rules).card_tags.tolist()
    for table in islice(dealt_shoes(profile, random, _SAMPLE_PLAYERS), shoes):
        shown: list[int] = []
        running = count.starting_count(profile.rules)
        for played in table.rounds:
            for place, card in enumerate(played.shown, 1):
                shown, running = [*shown, card], running + tags[card]
                if len(shown) < size and not (table.shoe.ran_out and played is table.rounds[-1]):
                    tidy = round(running, TAG_PLACES + 1) + 0.0
                    is_last = place == len(played.shown)
                    points.append(ShoePoint(tidy, size - len(shown), shown, is_last))
    return points
