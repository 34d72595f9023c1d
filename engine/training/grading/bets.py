"""Grade a bet, or the choice to be out of a round."""

from collections.abc import Collection
from dataclasses import replace
from functools import lru_cache

from upcard.engine.errors import ShoeTooShortError
from upcard.engine.game.rules import Rules
from upcard.engine.game.shoe import Shoe
from upcard.engine.odds.round import perfect_edge
from upcard.engine.play.profile import Profile
from upcard.engine.training.grading.answers import HALF_A_CENT, Skill
from upcard.engine.training.grading.readings import CountReading
from upcard.engine.training.grading.replies import Wager
from upcard.engine.training.grading.verdict import BetFacts, Mark, Verdict


@lru_cache(maxsize=256)
def round_edge(unseen: Shoe, rules: Rules) -> float | None:
    """The EV of a round from these cards with the best play, or None if they may run out."""
    try:
        return perfect_edge(unseen, rules)
    except ShoeTooShortError:
        return None


def grade_bet(
    given: Wager | None, profile: Profile, reading: CountReading, unseen: Shoe, was_playing: bool
) -> Verdict:
    """Against the ramp. `was_playing` says whether a back-counter was in the last round."""
    working = reading.working(profile)
    planned, *near = (
        profile.bets.planned(each.true_count, was_playing)
        for each in (working, *reading.misjudged(profile))
    )
    facts = BetFacts(working, None, reading.tray(profile))
    return grade_against_plan(given, planned, profile, facts, set(near) - {planned}, unseen)


def grade_against_plan(
    given: Wager | None,
    planned: float,
    profile: Profile,
    facts: BetFacts,
    near: Collection[float] = (),
    unseen: Shoe | None = None,
) -> Verdict:
    """`near` are the bets that misjudged decks would give. With no `unseen`, it has no price."""
    mark, error, cost, edge = Mark.WRONG, None, 0.0, None
    if given:
        error = given.amount - planned
        is_close = any(abs(given.amount - bet) < HALF_A_CENT for bet in near)
        mark = Mark.of(abs(error) < HALF_A_CENT, is_close)
        edge = round_edge(unseen, profile.rules) if unseen and mark == Mark.WRONG else None
        cost = max(0.0, -error * profile.bets.spots * (edge or 0.0))
    return Verdict(
        skill=Skill.BET,
        mark=mark,
        given=given,
        expected=Wager(planned),
        is_borderline=bool(near) and mark != Mark.WRONG,
        cost=cost,
        is_priced=mark != Mark.WRONG or edge is not None,
        stake=planned or (given.amount if given else 0.0) or profile.bets.unit,
        error=error,
        count=facts.working.true_count,
        facts=replace(facts, edge=edge),
    )
