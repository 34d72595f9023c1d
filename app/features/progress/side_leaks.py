"""What coach/_side_leaks.html shows."""

from upcard.app.store.history.games import latest_side_bets
from upcard.app.web.context import database
from upcard.engine.play.profile import Profile
from upcard.engine.training.coach.costs.side_bets import LATEST_ROUNDS, SideLeak, side_leaks


def side_bet_leaks(profile: Profile) -> list[SideLeak]:
    with database().read() as db:
        records = latest_side_bets(db, profile.rules.variant, LATEST_ROUNDS)
    return side_leaks(records, profile.rounds_per_hour)
