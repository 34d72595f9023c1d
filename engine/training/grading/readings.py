"""What a counter has to go on, and how far they may misjudge the decks."""

from enum import Enum, auto
from typing import NamedTuple

from upcard.engine.counting.count import DeckEstimate, Working
from upcard.engine.game.shoe import Shoe
from upcard.engine.play.profile import Profile

BORDERLINE_CARDS = 3  # nobody sees a tray to the card, so this many may be missed by eye


def eye_step(profile: Profile) -> int:
    """In cards: the player's own step, but no finer than a quarter deck."""
    deck = profile.rules.deck
    return max(profile.count.deck_estimate.cards_in(deck), DeckEstimate.QUARTER.cards_in(deck))


class Tolerance(Enum):
    NONE = auto()  # the decks are stated, or the player has turned the tolerance off
    STRICT = auto()  # a tray may be missed by a few cards, but by no step
    STEP = auto()  # by one step, or by a quarter deck for a player who judges exactly


class CountReading(NamedTuple):
    running: float
    unseen: int  # cards
    tolerance: Tolerance = Tolerance.NONE
    aces_seen: int | None = None  # for a bet, which follows any side count of aces

    def working(self, profile: Profile, steps_off: int = 0) -> Working:
        count, rules = profile.count, profile.rules
        return count.working(rules, self.running, self.unseen, self.aces_seen, steps_off)

    def tray(self, profile: Profile) -> int | None:
        """The cards gone from the shoe, unless the decks are taken as known."""
        is_known = self.tolerance == Tolerance.NONE
        return None if is_known else Shoe.full(profile.rules).size - self.unseen

    def misjudged(self, profile: Profile) -> list[Working]:
        """The workings of the other deck estimates that the tolerance allows."""
        step = profile.count.deck_estimate.cards_in(profile.rules.deck)
        reach = {
            Tolerance.NONE: 0,
            Tolerance.STRICT: BORDERLINE_CARDS // step,
            Tolerance.STEP: eye_step(profile) // step,
        }[self.tolerance]
        return [self.working(profile, off) for off in range(-reach, reach + 1) if off]
