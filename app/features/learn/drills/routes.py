"""/drills: choose a drill, answer its questions, and see how it went."""

from random import Random

from flask import Blueprint, Response, abort, make_response, redirect, render_template, url_for
from flask.typing import ResponseReturnValue
from htmx_flask import request

from upcard.app.features.learn.drills.view import View, deserves_a_look
from upcard.app.store.history import drills as store
from upcard.app.web.context import current_profile, database
from upcard.engine.common.numbers import parse_number
from upcard.engine.common.validation import checked
from upcard.engine.errors import InputError
from upcard.engine.training.drills.catalogue import DRILLS
from upcard.engine.training.drills.marking import mark
from upcard.engine.training.drills.runs import DrillPlan, DrillRun, Reply, Sheet, planned_sheet
from upcard.engine.training.drills.stand_ins import stand_ins

bp = Blueprint("drills", __name__, url_prefix="/drills")

_MAX_REPLY_LENGTH = 1000
_MAX_SECONDS = 86_400


@bp.get("")
def index() -> str:
    with database().read() as db:
        plans = {
            d.slug: store.latest_plan(db, d.kinds) or DrillPlan(kind=d.kinds[0]) for d in DRILLS
        }
        unfinished, passed = store.latest_unfinished(db), store.levels_passed(db)
    return render_template(
        "drills/index.html",
        profile=current_profile(),
        plans=plans,
        unfinished=unfinished,
        passed=passed,
    )


@bp.get("/<slug>")
def setup(slug: str) -> str:
    drill = next((drill for drill in DRILLS if drill.slug == slug), None) or abort(404)
    kinds = tuple(kind for kind in drill.kinds if kind == request.args.get("kind")) or drill.kinds
    with database().read() as db:
        plan = store.latest_plan(db, kinds) or DrillPlan(kind=kinds[0])
        passed = store.levels_passed(db)[plan.kind]
    profile = current_profile()
    return render_template(
        "drills/setup.html",
        drill=drill,
        plan=plan,
        passed=passed,
        profile=profile,
        stand_ins=stand_ins(profile, plan.kind),
    )


@bp.post("/runs")
def start() -> ResponseReturnValue:
    """The plan comes as fields, or as JSON in `plan`, with the run that it is `after`."""
    fields: dict[str, object] = {name: text for name, text in request.form.items() if text.strip()}
    if "pace" in fields:
        fields["pace"] = parse_number(request.form["pace"], "a pace")
    labels = {"length": "Questions", "pace": "Seconds a card"}
    plan, profile = (
        checked(DrillPlan, request.form.get("plan") or fields, labels),
        current_profile(),
    )
    with database().read() as db:
        history = store.history(db, profile.name, plan.kind)
        earlier = store.find_run(db, request.form.get("after", ""))
    sheet = planned_sheet(plan, profile, Random(), history)
    return begin(sheet.model_copy(update={"home": earlier.sheet.home}) if earlier else sheet)


def begin(sheet: Sheet) -> ResponseReturnValue:
    """Store a run of these questions, and send the browser to it. Any page may call this."""
    with database().write() as db:
        address = _address(store.start_run(db, sheet))
    return _go(address)


@bp.get("/runs/<run_id>")
def run(run_id: str) -> ResponseReturnValue:
    return _current(_found(run_id))


@bp.get("/runs/<run_id>/<int:number>")
def review(run_id: str, number: int) -> ResponseReturnValue:
    found = _found(run_id)
    return _stage(found, number) if number < len(found.replies) else _go(_address(found))


@bp.post("/runs/<run_id>/<int:number>")
def answer(run_id: str, number: int) -> ResponseReturnValue:
    """A reply to any question but the next one is a repeat, or from an old tab, and is ignored."""
    found = _found(run_id)
    if number == len(found.replies) and not found.is_over:
        reply, sheet = _reply(), found.sheet
        marking = mark(sheet.questions[number], reply.text, sheet.profile, reply.seconds)
        with database().write() as db:
            found = store.find_run(db, run_id) or abort(404)
            if number == len(found.replies) and not found.is_over:
                found = store.add_reply(db, found, reply, marking)
    if number == len(found.replies) - 1 and deserves_a_look(found, number):
        return _stage(found, number) if request.htmx else _go(_address(found, number))
    return _current(found) if request.htmx else _go(_address(found))


@bp.post("/runs/<run_id>/end")
def end(run_id: str) -> ResponseReturnValue:
    with database().write() as db:
        found = store.find_run(db, run_id) or abort(404)
        store.end_run(db, found)
    return _go(_address(found) if found.replies else found.sheet.home)


@bp.post("/runs/<run_id>/misses")
def retry(run_id: str) -> ResponseReturnValue:
    return begin(_found(run_id).misses())


def _found(run_id: str) -> DrillRun:
    with database().read() as db:
        return store.find_run(db, run_id) or abort(404, "That drill is no longer stored.")


def _reply() -> Reply:
    text, seconds = request.form.get("reply", ""), request.form.get("seconds", type=float)
    if len(text) > _MAX_REPLY_LENGTH:
        raise InputError("That is too long to be an answer.")
    ran_out = bool(request.form.get("expired")) and not text.strip(", ")
    is_timed = seconds is not None and 0 <= seconds <= _MAX_SECONDS
    return Reply(None if ran_out else text, seconds if is_timed else None)


def _address(found: DrillRun, number: int | None = None) -> str:
    if number is None:
        return url_for("drills.run", run_id=found.id)
    return url_for("drills.review", run_id=found.id, number=number)


def _go(address: str) -> ResponseReturnValue:
    return Response(headers={"HX-Redirect": address}) if request.htmx else redirect(address, 303)


def _current(found: DrillRun) -> ResponseReturnValue:
    if not found.is_over:
        return _stage(found, len(found.replies))
    if found.sheet.ending or request.htmx:
        return _go(found.sheet.ending or _address(found))
    return render_template("drills/summary.html", run=found, profile=found.sheet.profile)


def _stage(found: DrillRun, number: int) -> Response:
    view = View(found, number)
    template = "drills/_stage.html" if request.htmx else "drills/run.html"
    response = make_response(render_template(template, view=view, profile=found.sheet.profile))
    response.headers["HX-Replace-Url"] = _address(found, number if view.marking else None)
    response.headers["Cache-Control"] = "no-store"
    return response
