"""Several named profiles, one of which is current."""

from flask import Blueprint, request
from werkzeug.wrappers import Response

from upcard.app.features.settings.saving import edited_profile, save, saved_page, show
from upcard.app.store.settings import profiles
from upcard.app.web.context import database

bp = Blueprint("profiles", __name__, url_prefix="/profiles")


@bp.get("")
def page() -> str:
    with database().read() as db:
        kept = profiles.list_profiles(db)
    return show("profiles.html", profiles=kept)


@bp.post("/add")
def add() -> Response:
    with database().write() as db:
        profiles.add_profile(db, edited_profile().changed(name=request.form.get("name", "")))
    return saved_page()


@bp.post("/rename")
def rename() -> Response:
    return save(lambda profile: profile.changed(name=request.form.get("name", "")))


@bp.post("/switch")
def switch() -> Response:
    with database().write() as db:
        profiles.switch_profile(db, request.form.get("name", ""))
    return saved_page()


@bp.post("/delete")
def delete() -> Response:
    with database().write() as db:
        profiles.delete_profile(db, request.form.get("name", ""))
    return saved_page()
