"""While the engine warms up, pages show its progress and other requests wait for it."""

from http import HTTPStatus

from flask import Blueprint, Response, current_app, render_template
from htmx_flask import request

from upcard.app.server.warm_up import WarmUp

bp = Blueprint("ready", __name__)


def _unfinished() -> WarmUp | None:
    warm_up: WarmUp | None = current_app.extensions.get("warm_up")
    return warm_up if warm_up and not warm_up.finished.is_set() else None


@bp.before_app_request
def wait_for_the_engine() -> str | None:
    warm_up = _unfinished()
    if not warm_up or request.endpoint in ("static", "ready.ready", None):
        return None
    if request.blueprint == "pocket_files":  # or the worker would keep this page in their place
        return None
    is_page = request.method == "GET" and not request.htmx and not request.path.startswith("/api/")
    if is_page and not warm_up.finishes_soon():
        return render_template("ready/page.html", warm_up=warm_up)
    warm_up.finished.wait()
    return None


@bp.get("/ready")
def ready() -> str | Response:
    if warm_up := _unfinished():
        return render_template("ready/_progress.html", warm_up=warm_up)
    return Response(status=HTTPStatus.NO_CONTENT, headers={"HX-Refresh": "true"})
