"""Build the web app."""

import mimetypes
from importlib import import_module
from pathlib import Path

from flask import Flask
from htmx_flask import Htmx

from upcard.app.server.security import protect
from upcard.app.server.templating import set_up_templates
from upcard.app.store.database import Database
from upcard.app.store.history.rebuilding import refresh_totals
from upcard.app.store.transfer.backups import clear_partial_backups
from upcard.app.web.currency import follow_currency
from upcard.app.web.errors import explain_failures
from upcard.app.web.zone import follow_zone, reported_zone

ROOT = Path(__file__).resolve().parents[2]
ROUTES = (
    "features.table.routes",
    "features.calculator.routes",
    "features.calculator.api",
    "features.chart.routes",
    "features.card.routes",
    "features.learn.drills.routes",
    "features.learn.path.routes",
    "features.learn.path.test_out",
    "features.progress.routes",
    "features.progress.coach.routes",
    "features.review.routes",
    "features.lab.routes",
    "features.lab.study.routes",
    "features.lab.study.counts_routes",
    "features.method.routes",
    "features.settings.routes",
    "web.form_routes",
    "web.job_routes",
    "web.plotly_route",
    "server.ready",
)
# Python takes these from the Windows registry, which can be wrong, and browsers then refuse them.
STATIC_TYPES = {".css": "text/css", ".js": "text/javascript", ".svg": "image/svg+xml"}


def create_app(data_dir: Path, refreshes_totals: bool = True) -> Flask:
    """Refreshing may compile kernels, so a server leaves it to its warm-up."""
    for extension, media_type in STATIC_TYPES.items():
        mimetypes.add_type(media_type, extension)
    app = Flask(__name__, root_path=str(ROOT))
    set_up_templates(app)
    app.json.sort_keys = False  # type: ignore[attr-defined]
    app.extensions["database"] = Database(data_dir)
    clear_partial_backups(app.extensions["database"])
    if refreshes_totals:
        refresh_totals(app.extensions["database"])
    Htmx(app)
    protect(app)
    follow_zone(app, reported_zone)
    follow_currency(app)
    explain_failures(app)
    for module in ROUTES:
        app.register_blueprint(import_module(f"upcard.app.{module}").bp)
    return app
