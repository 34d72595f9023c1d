"""/progress/trip: a date to practise for, the plan until then, and what the trip should cost."""

from datetime import date
from itertools import islice, pairwise

from flask import Blueprint, Response, redirect, render_template, url_for
from flask.typing import ResponseReturnValue
from htmx_flask import request

from upcard.app.features.progress.coach.today import Today
from upcard.app.features.progress.coach.view import assessed
from upcard.app.store.settings.preferences import get_preference
from upcard.app.store.settings.profiles import change_profile
from upcard.app.store.settings.trips import planned_trip, save_trip
from upcard.app.store.totals.memories import answered_days, records_before
from upcard.app.ui import clock
from upcard.app.web.context import current_profile, database
from upcard.app.web.public.lanes import Lane, move_to
from upcard.engine.common.validation import checked
from upcard.engine.errors import InputError
from upcard.engine.training.coach.costs.leaks import Assessment, assess
from upcard.engine.training.coach.outlook import outlook
from upcard.engine.training.coach.outlook.trip import USUAL_HOURS, Trip, TripCost, day_ahead
from upcard.engine.training.coach.practice.schedule import days_of_practice

bp = Blueprint("trip", __name__, url_prefix="/progress/trip")

_LABELS = {"rules": "The game", "bet": "Your bet", "hours": "Hours of play"}
_DAYS_PLANNED, _DAYS_RECALLED = 15, 7


@bp.get("")
def page() -> str:
    with database().read() as db:
        trip = planned_trip(db)
    context = {"trip": trip, "day": clock.today(), "hours": usual_hours()}
    return render_template("coach/trip.html", profile=current_profile(), **context)


@bp.post("")
def save() -> ResponseReturnValue:
    day = day_ahead(request.form.get("day", ""), clock.today())
    fields = {name: request.form.get(name, "") for name in _LABELS}
    trip = checked(Trip, {"day": day, **fields}, _LABELS)
    if request.form.get("adopt"):
        change_profile(database(), trip.played_by)
    else:
        trip.played_by(current_profile())  # refuses a game that this player's settings cannot fit
    return _saved(trip)


@bp.post("/game")
def adopt() -> ResponseReturnValue:
    if not (trip := _coming_trip()):
        raise InputError("No trip is planned any more. Reload the page.")
    change_profile(database(), trip.played_by)
    return _back()


@bp.post("/remove")
def remove() -> ResponseReturnValue:
    return _saved(None)


@bp.get("/cost")
def cost() -> str:
    """With no trip planned, that of some hours of the player's own game."""
    move_to(Lane.SLOW)
    profile, trip, hours = current_profile(), _coming_trip(), usual_hours()
    assessment = assessed(trip.played_by(profile) if trip else profile)
    found = outlook.outlook_of(assessment, outlook.ROUNDS)
    history = {
        day: TripCost.of(each, found.faultless.value or 0, hours)
        for day, each in _by_day(assessment).items()
    }
    now = TripCost.of(assessment, found.faultless.value or 0, hours)
    return render_template(
        "coach/_trip_cost.html", outlook=found, hours=hours, cost=now, history=history
    )


@bp.get("/plan")
def plan() -> str:
    move_to(Lane.SLOW)
    today = Today.of(current_profile())
    left = today.trip.days_left(today.day) if today.trip else 0
    days = days_of_practice(today.assessment, today.progress, today.trip_day)
    shown = list(islice(days, min(left + 1, _DAYS_PLANNED)))
    return render_template("coach/_trip_plan.html", today=today, days=shown)


def usual_hours() -> float:
    """The coming trip's, or else those that were last given before trips had dates."""
    trip = _coming_trip()
    with database().read() as db:
        return trip.hours if trip else get_preference(db, "trip hours", USUAL_HOURS)


def _coming_trip() -> Trip | None:
    with database().read() as db:
        trip = planned_trip(db)
    return trip if trip and trip.day >= clock.today() else None


def _by_day(now: Assessment) -> dict[date, Assessment]:
    """The record as each of the last days of answers left it, and as the earliest one did."""
    with database().read() as db:
        days = answered_days(db, now.profile.rules.variant)
        following = dict(pairwise(days))
        kept = sorted({*list(following)[:1], *list(following)[1 - _DAYS_RECALLED :]})
        records = records_before(db, [following[day] for day in kept])
    found = {day: assess(records[following[day]], now.profile) for day in kept}
    return {
        day: each for day, each in (found | dict.fromkeys(days[-1:], now)).items() if each.total
    }


def _saved(trip: Trip | None) -> ResponseReturnValue:
    with database().write() as db:
        save_trip(db, trip)
    return _back()


def _back() -> ResponseReturnValue:
    address = url_for(".page")
    return Response(headers={"HX-Redirect": address}) if request.htmx else redirect(address, 303)
