"""What a counter has to go on, and how far they may misjudge the decks."""

from enum import Enum, auto
from typing import NamedTuple

from upcard.engine.counting.count import DeckEstimate, Working
from upcard.engine.game.shoe import Shoe
from upcard.engine.play.profile import Profile

# Nobody sees a tray to the card. These say how much may be missed by eye, in cards.
FINEST_STEP = DeckEstimate.QUARTER.cards
BORDERLINE_CARDS = 3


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
        step = profile.count.deck_estimate.cards
        reach = {
            Tolerance.NONE: 0,
            Tolerance.STRICT: BORDERLINE_CARDS // step,
            Tolerance.STEP: max(FINEST_STEP // step, 1),
        }[self.tolerance]
        return [self.working(profile, off) for off in range(-reach, reach + 1) if off]
