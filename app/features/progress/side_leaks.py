"""What coach/_side_leaks.html shows."""

from upcard.app.store.history.games import latest_side_bets
from upcard.app.web.context import database
from upcard.engine.play.profile import Profile
from upcard.engine.training.coach.costs.side_bets import LATEST_ROUNDS, SideLeak, side_leaks


def side_bet_leaks(profile: Profile) -> list[SideLeak]:
    with database().read() as db:
        return side_leaks(latest_side_bets(db, LATEST_ROUNDS), profile.rounds_per_hour)
