"""The deck-estimation drill: judge the decks left from the discard tray."""

from collections.abc import Iterator

from upcard.engine.game.shoe import Shoe
from upcard.engine.play.profile import Profile
from upcard.engine.training.drills.kinds import LEVELS, DrillRequest, Kind, NumberQuestion
from upcard.engine.training.drills.trays import Depth, depth_at
from upcard.engine.training.grading.answers import Skill
from upcard.engine.training.grading.bands import Band
from upcard.engine.training.grading.counts import decks_bands, grade_decks
from upcard.engine.training.grading.replies import Stated
from upcard.engine.training.grading.verdict import Verdict

_FEWEST_DISCARDS = 6


class DecksQuestion(NumberQuestion):
    asks_for = "a number of decks"

    depth: Depth

    def bands(self, profile: Profile) -> list[Band]:
        return decks_bands(profile, self.depth.unseen, self.depth.tolerance)

    def grade(self, given: Stated | None, profile: Profile) -> list[Verdict]:
        return [grade_decks(given, profile, self.depth.unseen, self.depth.tolerance)]


def _trays(request: DrillRequest) -> Iterator[DecksQuestion]:
    size = Shoe.full(request.rules).size
    depths = sorted({point.unseen for point in request.shoe_points()})
    depths = [unseen for unseen in depths if size - unseen >= _FEWEST_DISCARDS] or depths
    while True:
        depth = depth_at(request, request.random.choice(depths))
        yield DecksQuestion(kind=request.kind, level=request.level, depth=depth)


DECKS = Kind(
    code="decks",
    asks=DecksQuestion,
    deal=_trays,
    questions=15,
    par=(12, 8, 5, 3),
    usual_for=(Skill.DECKS,),
    tray_levels=LEVELS,
)
KINDS = (DECKS,)
