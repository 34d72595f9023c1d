"""Explore's page, its figures, and taking its plan to a full run or to the profile."""

from flask import Blueprint, Response, make_response, render_template, request

from upcard.app.features.lab.explore.choices import LABELS, Choices
from upcard.app.features.lab.explore.sliders import curve, entry_slider, sliders
from upcard.app.features.lab.simulation import adopting
from upcard.app.features.lab.simulation.profile_routes import preview_of, save_as_previewed
from upcard.app.features.lab.simulation.running import start_simulation
from upcard.app.web.context import current_profile, database
from upcard.app.web.public.hosting import is_public
from upcard.app.web.public.lanes import Lane, move_to
from upcard.engine.common.blocks import Runner
from upcard.engine.errors import InputError
from upcard.engine.simulation.advice.deep_deals import DeepDeal, deep_deal
from upcard.engine.simulation.advice.what_if import entering_at, entry_counts, what_if
from upcard.engine.simulation.plan.pace import ROUNDS_AN_HOUR, to_precision
from upcard.engine.simulation.plan.plan import Plan

bp = Blueprint("explore", __name__)

ADDRESS = "/lab/explore"
FULL_MARGIN = 0.01  # about as sharp as the page's own figures


@bp.get("")
@bp.get("/explore")
def page() -> str:
    """It deals nothing, and so opens at once."""
    profile = current_profile()
    choices = Choices.read(request.args, profile)
    return render_template(
        "lab/explore/page.html",
        choices=choices,
        labels=LABELS,
        sliders=sliders(choices),
        entry=entry_slider(choices.entry),
        paces=ROUNDS_AN_HOUR,
        profile=profile,
        can_undo=adopting.can_undo(database(), adopting.EXPLORED),
    )


@bp.get("/explore/figures")
def figures() -> Response:
    """`scale` is what the page's entry slider is marked in. If that has changed, it is replaced."""
    choices, plan, deal = _dealt()
    scale = request.args.get("scale", "")
    if scale not in ("", choices.scale):
        plan = entering_at(plan, None)
    found = what_if(deal.exploration, plan, choices, choices.spots > 1)
    text = render_template(
        "lab/explore/_figures.html",
        found=found,
        deal=deal,
        choices=choices,
        labels=LABELS,
        curve=curve,
        entry=scale != choices.scale
        and entry_slider(plan.bets.enter_at, entry_counts(deal.exploration)),
    )
    return make_response(text, {} if deal.is_settled else {"HX-Trigger": "unsettled"})


@bp.get("/explore/deal")
def sharpen() -> Response:
    _dealt(sharpen=True)
    return make_response("", 204, {"HX-Trigger": "dealt"})


@bp.post("/explore/run")
def run() -> str:
    return start_simulation(to_precision(_plan_on_show(), FULL_MARGIN))


@bp.post("/explore/profile/preview")
def preview() -> str:
    return preview_of(ADDRESS, {adopting.BEST: _plan_on_show()}, adopting.BEST)


@bp.post("/explore/profile")
def save() -> str:
    return save_as_previewed(ADDRESS, adopting.EXPLORED, _plan_on_show())


@bp.post("/explore/profile/undo")
def undo() -> str:
    return render_template("lab/_undone.html", profile=adopting.undo(database(), adopting.EXPLORED))


def _dealt(sharpen: bool = False) -> tuple[Choices, Plan, DeepDeal]:
    move_to(Lane.SLOW)  # one process then holds every deal, whichever took the request
    profile = current_profile()
    choices = Choices.read(request.args, profile)
    plan = choices.plan(profile)
    return choices, plan, deep_deal(plan, Runner(workers=1 if is_public() else None), sharpen)


def _plan_on_show() -> Plan:
    """The page sends the bets that it shows, as a sharper deal might since have moved them."""
    profile, form = current_profile(), request.form
    choices = Choices.read(form, profile)
    if "best.ramp" not in form or form.get("scale", choices.scale) != choices.scale:
        raise InputError("There is no ramp for this game yet. Wait for the figures.")
    game = {"unit": form["best.unit"], "spots_by_count": form["best.spots"]}
    return choices.plan(profile).changed(game=game, bets={"ramp": form["best.ramp"]})
