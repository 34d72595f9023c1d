"""The betting drill: from a count and the tray to the bet that the ramp makes.

Its questions have no last bet, so cover has no part in them.
"""

from collections import Counter
from collections.abc import Iterator
from typing import Annotated

from upcard.engine.common.validation import as_text
from upcard.engine.game.cards import rank_of
from upcard.engine.game.shoe import Shoe
from upcard.engine.play.fitted_bets import HI_LO_RAMP, usual_ramp
from upcard.engine.play.profile import Profile
from upcard.engine.training.drills.kinds import DrillRequest, Kind, Question, chosen
from upcard.engine.training.drills.stand_ins import ORDINARY_SHOE, StandIn
from upcard.engine.training.drills.trays import Depth, askable_points, depth_at
from upcard.engine.training.grading.answers import Skill
from upcard.engine.training.grading.bets import grade_bet
from upcard.engine.training.grading.planned_bets import wagers_of
from upcard.engine.training.grading.replies import SIT_OUT, Wager
from upcard.engine.training.grading.verdict import Verdict

_EVENNESS = 0.8  # 1 would ask for every bet equally often, and 0 as often as it is made


class BetQuestion(Question[Wager]):
    running: float
    aces_seen: int
    was_playing: bool
    depth: Depth
    shoe: Annotated[Shoe, as_text(Shoe)]  # the unseen cards, which price a wrong bet

    def offers(self, profile: Profile) -> list[Wager]:
        plan = profile.bets
        sits_out = plan.enter_at is not None or plan.leave_at is not None
        return [SIT_OUT] * sits_out + wagers_of(profile, plan.ramp_amounts)

    def read(self, typed: str, profile: Profile) -> Wager:
        return chosen(self.offers(profile), typed)

    def grade(self, given: Wager | None, profile: Profile) -> list[Verdict]:
        reading = self.depth.reading(self.running, self.aces_seen)
        return [grade_bet(given, profile, reading, self.shoe, self.was_playing)]


def _bets(request: DrillRequest) -> Iterator[BetQuestion]:
    """Every bet of the ramp comes up about as often, though at the table most are the smallest."""
    plan, count, askable = request.profile.bets, request.profile.count, askable_points(request)
    points = [point for point in askable if point.between_rounds] or askable
    counts = [
        count.working(request.rules, point.running, point.unseen, point.aces_seen).true_count
        for point in points
    ]
    outcomes = [
        (plan.amount(tc), plan.spots_at(tc), plan.plays(tc, True), plan.plays(tc, False))
        for tc in counts
    ]
    times = Counter(outcomes)
    weights = [times[outcome] ** -_EVENNESS for outcome in outcomes]
    while True:
        point = request.random.choices(points, weights)[0]
        yield BetQuestion(
            kind=request.kind,
            level=request.level,
            running=point.running,
            aces_seen=point.aces_seen,
            was_playing=plan.enter_at is None or request.random.choice((True, False)),
            depth=depth_at(request, point.unseen),
            shoe=Shoe.after(request.rules, map(rank_of, point.shown)),
        )


def bets_flat(profile: Profile) -> bool:
    return not profile.bets.ramp.steps and len(profile.bets.spot_choices) == 1


def _with_a_ramp(profile: Profile) -> Profile:
    """Tags that do not follow the edge have no ramp of their own, but can still be practised."""
    usual = usual_ramp(profile.rules, profile.count)
    ramp = usual if usual.steps else HI_LO_RAMP
    return profile.changed(bets=profile.bets.model_copy(update={"ramp": ramp}))


BETS = Kind(
    code="bets",
    asks=BetQuestion,
    deal=_bets,
    questions=15,
    par=(15, 12, 8, 5),
    usual_for=(Skill.BET,),
    stand_ins=(ORDINARY_SHOE, StandIn("ramp", bets_flat, _with_a_ramp)),
    tray_levels=(2, 3, 4),
)
KINDS = (BETS,)
