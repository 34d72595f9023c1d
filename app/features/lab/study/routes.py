"""/lab/study: set up a study, follow it, and read or export its result."""

from collections.abc import Callable
from typing import Any

from flask import Blueprint, Response, render_template, request

from upcard.app.features.lab.stored_runs import (
    STUDY,
    exported,
    keep_run,
    keeps_seed,
    opened,
    report_page,
    run_address,
    start_job,
)
from upcard.app.features.lab.study import plots, words
from upcard.app.features.lab.study.form import LABELS, opening_fields, read_form
from upcard.app.features.lab.study.report import flat_rows, study_report
from upcard.app.features.lab.words import Data
from upcard.app.store.database import Database
from upcard.app.store.history.runs import LabRun
from upcard.app.web.context import current_profile
from upcard.app.web.downloads import csv_text, json_text
from upcard.engine.common.blocks import Runner
from upcard.engine.game.shuffle import new_seed
from upcard.engine.study.distributions import study_distributions
from upcard.engine.study.plan import StudyPlan
from upcard.engine.study.study import run_study

bp = Blueprint(STUDY, __name__, url_prefix=f"/lab/{STUDY}")


@bp.get("")
def form() -> str:
    profile = current_profile()
    fields = opening_fields(profile, request.args)
    return render_template("study/form.html", profile=profile, fields=fields, labels=LABELS)


@bp.post("")
def start() -> str:
    return _start(read_form(request.form, current_profile()))


@bp.post("/<int:run_id>/rerun")
def rerun(run_id: int) -> str:
    with opened(run_id, STUDY) as (run, _):
        plan = StudyPlan.of(**run.plan | ({} if keeps_seed() else {"seed": new_seed()}))
    return _start(lambda runner: plan, run.name)


@bp.get("/<int:run_id>")
def result(run_id: int) -> str:
    with opened(run_id, STUDY) as (run, found):
        return render_template("study/result.html", **_view(run, found))


@bp.get("/<int:run_id>/export.<extension>")
def export(run_id: int, extension: str) -> Response:
    with opened(run_id, STUDY) as (run, found):
        report, about = found["report"], {"name": run.name, "version": run.version}
        return exported(
            run,
            extension,
            json=lambda: json_text({**about, **report, "plan": run.plan}),
            csv=lambda: csv_text(flat_rows(report)),
            html=lambda: report_page(
                "study/_findings.html", words.game(report), **_view(run, found)
            ),
        )


def _view(run: LabRun, found: Data) -> dict[str, Any]:
    parts = {"report": found["report"], "distributions": found["shapes"]}
    return {"run": run, "words": words, "figures": plots, **parts}


def _start(make_plan: Callable[[Runner], StudyPlan], name: str = "") -> str:
    def work(runner: Runner, store: Database) -> str:
        study = run_study(make_plan(runner), runner)
        report = study_report(study)
        names = ["Perfect play", *(system["name"] for system in report["systems"])]
        ev = "system_ev" if "system_ev" in report else "basic_ev"
        listed = {"rules": report["rules"], "rounds": report["rounds"]}
        run = keep_run(
            store,
            STUDY,
            name or words.run_name(report),
            seed=study.plan.seed,
            partial=study.partial,
            plan=study.plan.to_data(),
            summary={**listed, "ev": report[ev], "ev_error": report[f"{ev}_error"]},
            result={"report": report, "shapes": study_distributions(study, names)},
        )
        return run_address(run)

    asked = f"{request.path} {request.form}"  # so that a double click starts one study
    return start_job("Pricing shoes", work, asked)
