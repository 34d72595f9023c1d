"""How a question tells the player how far the shoe has been dealt: in decks, or by the tray."""

from collections.abc import Sequence

from upcard.engine.common.validation import Frozen
from upcard.engine.counting.count import DeckEstimate
from upcard.engine.game.rules import Rules
from upcard.engine.game.shoe import Shoe
from upcard.engine.play.profile import Profile
from upcard.engine.training.drills.kinds import DrillRequest
from upcard.engine.training.drills.shoes import ShoePoint
from upcard.engine.training.grading.readings import CountReading, Tolerance

_MARKED_LEVEL, _ANY_SEAT_LEVEL = 1, 3
# How many places there are to look from: side to side, and low to high.
_USUAL_SEAT_VIEWS, _ANY_SEAT_VIEWS = (13, 7), (91, 33)


class Tray(Frozen):
    marked: bool = False  # at each deck
    tolerant: bool = False  # the decks may be judged a step off
    any_seat: bool = False  # or else it is seen from the usual one
    viewpoint: tuple[float, float] = (0.5, 0.5)  # side to side and low to high, each from 0 to 1


class Depth(Frozen):
    unseen: int
    tray: Tray | None = None  # without one, the decks left are stated

    @property
    def tolerance(self) -> Tolerance:
        if not self.tray:
            return Tolerance.NONE
        return Tolerance.STEP if self.tray.tolerant else Tolerance.STRICT

    def reading(self, running: float, aces_seen: int | None = None) -> CountReading:
        return CountReading(running, self.unseen, self.tolerance, aces_seen)

    def discards(self, rules: Rules) -> int:
        """The number of cards in the tray."""
        return Shoe.full(rules).size - self.unseen

    def decks_left(self, profile: Profile) -> float:
        """As this player judges them."""
        return profile.count.working(profile.rules, 0, self.unseen).decks


def shows_a_tray(request: DrillRequest) -> bool:
    return request.level in request.kind.tray_levels


def depth_at(request: DrillRequest, unseen: int) -> Depth:
    """With a tray, seen from a random place, if the request's level has one."""
    if not shows_a_tray(request):
        return Depth(unseen=unseen)
    any_seat = request.level >= _ANY_SEAT_LEVEL
    across, up = (
        request.random.randrange(views) / (views - 1)
        for views in (_ANY_SEAT_VIEWS if any_seat else _USUAL_SEAT_VIEWS)
    )
    marked = request.level == _MARKED_LEVEL
    tray = Tray(marked=marked, tolerant=request.tolerant, any_seat=any_seat, viewpoint=(across, up))
    return Depth(unseen=unseen, tray=tray)


def askable_points(request: DrillRequest) -> Sequence[ShoePoint]:
    """Points of real shoes. If the decks left will be stated, those exact to two decimal places."""
    points, quarter = request.shoe_points(), request.rules.deck.size // 4
    if shows_a_tray(request) or request.profile.count.deck_estimate != DeckEstimate.EXACT:
        return points
    return [point for point in points if point.unseen % quarter == 0] or points
