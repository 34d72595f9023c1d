"""The Lab's first page: the answer for the player's profile, and the form for any other plan."""

from flask import Blueprint, abort, render_template, request

from upcard.app.features.lab.planning.form import fields_for_count, form_values, plan_from_form
from upcard.app.features.lab.planning.labels import LABELS
from upcard.app.features.lab.running import (
    SIMULATION,
    start_simulation,
    start_sweep,
    stored_simulation,
)
from upcard.app.features.lab.simulation.findings import RunFindings
from upcard.app.store.history.runs import LabRun, list_runs
from upcard.app.web.context import current_profile, database
from upcard.engine.counting.notation import parse_count
from upcard.engine.errors import InputError
from upcard.engine.game.rules import Rules
from upcard.engine.simulation.edges import cut_card_edge
from upcard.engine.simulation.plan.files import EXAMPLES, MAX_FILE_BYTES, read_plan
from upcard.engine.simulation.plan.plan import Plan
from upcard.engine.simulation.plan.profiles import plan_from_profile

bp = Blueprint("planning", __name__)

FIRST_ANSWER_ROUNDS = 60_000_000  # for one seat: a few seconds
_FORM_BYTES = 2 * MAX_FILE_BYTES


def _profile_plan() -> Plan:
    """`?counting=1` asks what counting would pay a player who does not count yet."""
    profile = current_profile()
    plan = plan_from_profile(profile, True if request.args.get("counting") else None)
    rounds = FIRST_ANSWER_ROUNDS / (plan.other_players + plan.bets.spots)
    return plan.changed(rounds=int(round(rounds, -6)))


def _earlier_run(plan: Plan) -> LabRun | None:
    wanted = plan.to_data()
    with database().read() as db:
        whole = (run for run in list_runs(db) if run.kind == SIMULATION and not run.partial)
        return next((run for run in whole if {**run.plan, "seed": None} == wanted), None)


def _form_context(plan: Plan) -> dict[str, object]:
    examples = {key: read_plan(path.read_bytes()).name for key, path in EXAMPLES.items()}
    return {"plan": plan, "values": form_values(plan), "labels": LABELS, "examples": examples}


@bp.get("")
def page() -> str:
    plan = _profile_plan()
    run = _earlier_run(plan)
    findings = run and RunFindings(stored_simulation(run.id)[1])
    context = {"run": run, "findings": findings, "profile": current_profile()}
    return render_template("lab/page.html", **context, **_form_context(plan))


@bp.post("/answer")
def answer() -> str:
    job = start_simulation(_profile_plan(), "/answer")
    return render_template("jobs/_panel.html", job=job, then="show")


@bp.get("/edge")
def edge() -> str:
    """For the chart's page: the house edge of its rules at the player's penetration."""
    rules, penetration = Rules.parse(request.args.get("rules", "")), current_profile().penetration
    won = cut_card_edge(rules, penetration)
    house = won._replace(value=-(won.value or 0))
    return render_template("lab/_edge.html", edge=house, penetration=penetration)


@bp.get("/plan")
def edit() -> str:
    """The form alone, filled from an example or an earlier run."""
    if (run_id := request.args.get("run", type=int)) is not None:
        plan = stored_simulation(run_id)[1].plan.changed(seed=None, name="")
    elif example := request.args.get("example"):
        plan = read_plan((EXAMPLES.get(example) or abort(404)).read_bytes())
    else:
        plan = _profile_plan()
    return render_template("lab/plan.html", **_form_context(plan))


@bp.post("/plan")
def upload() -> str:
    if not (file := request.files.get("file")):
        raise InputError("Choose a plan file first.")
    plan = read_plan(file.read(MAX_FILE_BYTES + 1))
    return render_template("lab/_form.html", opened=file.filename, **_form_context(plan))


@bp.post("/plan/count")
def change_count() -> str:
    request.max_form_memory_size = _FORM_BYTES
    chosen = request.form.get("play.count", "")
    count, problem = parse_count(chosen), None
    try:
        fields = fields_for_count(request.form)
    except InputError as error:
        fields, problem = {"last_count": chosen}, error
    return render_template("lab/_fitted.html", count=count, fields=fields, problem=problem)


@bp.post("/runs")
def start() -> str:
    request.max_form_memory_size = _FORM_BYTES
    plan, form = plan_from_form(request.form), request.form
    if varied := form.get("sweep"):
        job = start_sweep(plan, varied, form.get(f"sweep_{varied}", ""), "as_given" in form)
    else:
        job = start_simulation(plan)
    return render_template("jobs/_panel.html", job=job)
