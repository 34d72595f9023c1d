"""A sweep's page."""

from typing import Any

from flask import Blueprint, Response, abort, render_template, request

from upcard.app.features.lab.running import SWEEP, named_as_listed, start_sweep, stored, sweep_name
from upcard.app.features.lab.simulation import sweep_words
from upcard.app.web.downloads import csv_text, download, json_text, report_text
from upcard.engine.common.estimates import estimate_in
from upcard.engine.simulation.plan.plan import Plan

bp = Blueprint("sweep", __name__, url_prefix="/sweep/<int:run_id>")


def _context(run_id: int) -> dict[str, Any]:
    run, rows = stored(run_id, SWEEP)
    plan = Plan.of(**run.plan["plan"]).changed(try_every_action=False)
    return {
        "run": run,
        "rows": rows,
        "plan": named_as_listed(plan, run, sweep_name(plan, run.plan["varied"])),
        "likeness": run.plan.get("like_with_like"),
        "hourly": [estimate_in(row, "money_per_hour") for row in rows],
        "sweep_words": sweep_words,
    }


@bp.get("")
def page(run_id: int) -> str:
    return render_template("lab/sweep.html", **_context(run_id))


@bp.post("/rerun")
def rerun(run_id: int) -> str:
    context = _context(run_id)
    run, plan = context["run"], context["plan"]
    plan = plan if request.form.get("way") == "same" else plan.changed(seed=None)
    job = start_sweep(
        plan, run.plan["varied"], run.plan["values"], not context["likeness"], run.name
    )
    return render_template("jobs/_panel.html", job=job)


@bp.get("/export.<extension>")
def export(run_id: int, extension: str) -> Response:
    context = _context(run_id)
    run, rows = context["run"], context["rows"]
    if extension == "json":
        about = {"name": run.name, "partial": run.partial, "version": run.version}
        asked = run.plan | {
            "plan": context["plan"].to_data(),
            "like_with_like": context["likeness"],
        }
        text = json_text({**about, **asked, "sweep": rows})
    elif extension == "csv":
        text = csv_text(
            {key: row[key] for key in row if not key.endswith("_interval")} for row in rows
        )
    elif extension == "html":
        text = report_text("lab/sweep_report.html", **context)
    else:
        abort(404)
    return download(text, run.name, extension)
