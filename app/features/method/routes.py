"""/method: how the odds are computed, the engine's own checks, and open data."""

import threading
from concurrent.futures import Future
from typing import Any

from flask import Blueprint, Response, current_app, render_template, request

from upcard.app.features.calculator.query import CalculatorQuery, TypedOptions
from upcard.app.features.method.open_data import ABOUT, data_text
from upcard.app.web.context import current_profile
from upcard.app.web.downloads import download, json_text
from upcard.app.web.public.lanes import Lane, move_to
from upcard.engine.counting.notation import count_text

bp = Blueprint("method", __name__, url_prefix="/method")


class Verification:
    """Runs the checks once, on a thread of its own, when their report is first asked for."""

    def __init__(self) -> None:
        self.step = "Getting ready"
        self.report: Future[dict[str, Any]] = Future()
        self._started = threading.Lock()

    def start(self) -> None:
        if self._started.acquire(blocking=False):
            threading.Thread(target=self._run, name="verify", daemon=True).start()

    def _run(self) -> None:
        try:
            from upcard.app.features.method.verification import verify

            self.report.set_result(verify(on_start=lambda name: setattr(self, "step", name)))
        except Exception as fault:
            self.report.set_exception(fault)


def _verification() -> Verification:
    move_to(Lane.BACKGROUND)
    found: Verification = current_app.extensions.setdefault("verification", Verification())
    found.start()
    return found


@bp.get("")
def page() -> str:
    profile = current_profile()
    return render_template(
        "method/page.html", profile=profile, own_count=count_text(profile.count), sets=ABOUT
    )


@bp.get("/report")
def report() -> str:
    checking = _verification()
    if not checking.report.done():
        return render_template("method/_checking.html", step=checking.step)
    return render_template("method/_report.html", report=checking.report.result())


@bp.get("/report.json")
def report_file() -> Response:
    return download(json_text(_verification().report.result()), "upcard-verify", "json")


@bp.get("/rules")
def rules() -> str:
    """In full, so that a slip in the form shows before a download is asked for."""
    return str(CalculatorQuery(TypedOptions.of(request.args)).rules)


@bp.get("/data/<name>.<any(csv, json):extension>")
def data(name: str, extension: str) -> Response:
    move_to(Lane.SLOW)
    question = CalculatorQuery(TypedOptions.of(request.args))
    text = data_text(name, question, as_json=extension == "json")
    return download(text, f"{name} {question.rules}".replace(":", "-"), extension)
