"""/lab/study: set up a study, follow it, and read or export its result."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any

from flask import Blueprint, Response, render_template, request
from jinja2 import UndefinedError

from upcard.app.features.lab.running import stored
from upcard.app.features.lab.study import plots
from upcard.app.features.lab.study import words as wording
from upcard.app.features.lab.study.form import LABELS, opening_fields, read_form
from upcard.app.store.history import runs
from upcard.app.web.context import current_profile, database
from upcard.app.web.downloads import csv_text, download, json_text, report_text
from upcard.app.web.jobs import job_queue
from upcard.engine.common.blocks import Runner
from upcard.engine.errors import InputError
from upcard.engine.game.shuffle import new_seed
from upcard.engine.study.distributions import study_shapes
from upcard.engine.study.plan import StudyPlan
from upcard.engine.study.report import Report, flat_rows, study_report
from upcard.engine.study.study import run_study

KIND = "study"

bp = Blueprint(KIND, __name__, url_prefix=f"/lab/{KIND}")


@bp.get("")
def form() -> str:
    profile = current_profile()
    fields = opening_fields(profile, request.args)
    return render_template("study/form.html", profile=profile, fields=fields, labels=LABELS)


@bp.post("")
def start() -> str:
    return _submit(read_form(request.form, current_profile()))


@bp.post("/<int:run_id>/rerun")
def rerun(run_id: int) -> str:
    with _opened(run_id) as view:
        fresh = {} if request.form.get("way") == "same" else {"seed": new_seed()}
        plan = StudyPlan.of(**view["run"].plan | fresh)
    return _submit(lambda runner: plan, view["run"].name)


@bp.get("/<int:run_id>")
def result(run_id: int) -> str:
    with _opened(run_id) as view:
        return render_template("study/result.html", **view)


@bp.get("/<int:run_id>/export.<any(json, csv, html):extension>")
def export(run_id: int, extension: str) -> Response:
    with _opened(run_id) as view:
        run, report = view["run"], view["report"]
        if extension == "html":
            text = report_text("study/report.html", **view)
        elif extension == "csv":
            text = csv_text(flat_rows(report))
        else:
            text = json_text({"name": run.name, "version": run.version, **report, "plan": run.plan})
    return download(text, run.name, extension)


def _submit(make_plan: Callable[[Runner], StudyPlan], name: str = "") -> str:
    store = database()

    def work(runner: Runner) -> str:
        study = run_study(make_plan(runner), runner)
        report = study_report(study)
        with store.write() as db:
            run_id = runs.add_run(
                db,
                KIND,
                name or wording.run_name(report),
                seed=study.plan.seed,
                partial=study.partial,
                plan=study.plan.to_data(),
                summary=_summary(report),
                result={"report": report, "shapes": study_shapes(study)},
            )
        return runs.run_address(KIND, run_id)

    asked = f"{request.path} {request.form}"  # so that a double click starts one study
    job = job_queue().submit("Pricing shoes", work, key=asked)
    return render_template("jobs/_panel.html", job=job)


def _summary(report: Report) -> dict[str, Any]:
    ev = "system_ev" if "system_ev" in report else "basic_ev"
    listed = {"rules": report["rules"], "rounds": report["rounds"]}
    return {**listed, "ev": report[ev], "ev_error": report[f"{ev}_error"]}


@contextmanager
def _opened(run_id: int) -> Iterator[dict[str, Any]]:
    """What the templates need of a stored study. An import can have brought anything."""
    run, result = stored(run_id, KIND)
    try:
        parts = {"report": result["report"], "shapes": result["shapes"]}
        yield {"run": run, "words": wording, "figures": plots, **parts}
    except (AttributeError, LookupError, TypeError, ValueError, UndefinedError):
        raise InputError(
            "This study’s result cannot be read. Delete it, and make another."
        ) from None
