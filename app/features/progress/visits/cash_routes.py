"""/progress/visits/cash: several games by hours, and the cash to bring for them."""

from flask import Blueprint, Response, make_response, render_template, request, url_for

from upcard.app.features.progress.coach.trip_routes import usual_hours
from upcard.app.features.progress.visits.games import SavedGames
from upcard.app.ui.formats import typed
from upcard.app.web.public.lanes import Lane, move_to
from upcard.engine.common.validation import checked
from upcard.engine.errors import InputError
from upcard.engine.training.path.money import RISK
from upcard.engine.training.visits.games import worked_out
from upcard.engine.training.visits.hours import MAX_TRIP_GAMES, MixedTrip, TripRisk
from upcard.engine.training.visits.sheets.cells import parse_hours

bp = Blueprint("cash", __name__, url_prefix="/cash")


@bp.get("")
def page() -> str:
    games = SavedGames()
    rows = _rows() or [(games.current, typed(usual_hours()))]
    rows += [(games.current, "")] * (MAX_TRIP_GAMES - len(rows))
    risk = request.args.get("risk", RISK)
    return render_template("visits/cash.html", games=games, rows=rows, risk=risk)


@bp.get("/answer")
def answer() -> Response:
    """The page's address follows the form, so that a reload or a bookmark keeps the trip."""
    move_to(Lane.SLOW)
    sources, hours = ([row[part] for row in _rows()] for part in (0, 1))
    address = url_for(".page", game=sources, hours=hours, risk=request.args.get("risk"))
    return make_response(_answer(), {"HX-Replace-Url": address})


def _answer() -> str:
    try:
        risk = checked(TripRisk, {"risk": request.args.get("risk", RISK)}).risk
        games = SavedGames()
        stints = [(games.copy_of(source), parse_hours(hours)) for source, hours in _rows()]
        trip = MixedTrip([(worked_out(game), hours) for game, hours in stints if game and hours])
    except InputError as error:  # shown in the answer's place, so that no stale figure stays
        return render_template("visits/_cash.html", error=error)
    return render_template("visits/_cash.html", error=None, trip=trip, risk=risk)


def _rows() -> list[tuple[str, str]]:
    pairs = zip(request.args.getlist("game"), request.args.getlist("hours"), strict=False)
    return [(source, hours) for source, hours in pairs if hours.strip()][:MAX_TRIP_GAMES]
