"""The ramp editor: every change is valued at once, from the run's results by count."""

from contextlib import suppress

from flask import Blueprint, render_template, request

from upcard.app.features.lab.fields import percent_text
from upcard.app.features.lab.simulation.findings import RunFindings
from upcard.app.features.lab.simulation.ramp_form import (
    LIMIT_LABELS,
    edited_plan,
    has_bets,
    typed_limits,
)
from upcard.app.features.lab.simulation.running import (
    plan_to_rerun,
    start_simulation,
    stored_simulation,
)
from upcard.engine.errors import InputError
from upcard.engine.simulation.advice.best_ramp import best_ramp
from upcard.engine.simulation.advice.ramp_search import RampLimits

bp = Blueprint("ramp", __name__, url_prefix="/simulation/<int:run_id>/ramp")


@bp.get("")
def editor(run_id: int) -> str:
    """With the best ramp if `best` is asked for; else with the bets given, or the run's own."""
    run, result = stored_simulation(run_id)
    findings, plan, best = RunFindings(result), result.plan, None
    reweighting, wants_best = findings.reweighting, "best" in request.args
    limits = RampLimits.usual(plan)
    if wants_best and "spread" in request.args:
        limits = typed_limits(request.args)
    elif has_bets(request.args):
        with suppress(InputError):  # they were left half typed
            plan, limits = edited_plan(plan, request.args), typed_limits(request.args)
    is_edited = plan is not result.plan
    if wants_best or not ((is_edited or plan.bets.ramp.steps) and reweighting.is_possible):
        if not reweighting.is_possible:
            raise InputError("This run has too few rounds at different counts to value a ramp by.")
        best = best_ramp(reweighting, limits)
        plan = best.plan
    return render_template(
        "lab/_ramp.html",
        run=run,
        plan=plan,
        limits=limits,
        risk=percent_text(limits.risk),
        labels=LIMIT_LABELS,
        bets=reweighting.steps(plan),
        best=best,
        findings=findings,
        earnings=reweighting.earnings(plan),
    )


@bp.get("/figures")
def figures(run_id: int) -> str:
    findings = RunFindings(stored_simulation(run_id)[1])
    earnings = findings.reweighting.earnings(edited_plan(findings.plan, request.args))
    return render_template("lab/_ramp_figures.html", findings=findings, earnings=earnings)


@bp.post("/confirm")
def confirm(run_id: int) -> str:
    return start_simulation(edited_plan(plan_to_rerun(run_id), request.form))
