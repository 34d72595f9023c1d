"""The count: its tags, and how it is judged and rounded."""

from dataclasses import replace

from flask import Blueprint, request
from werkzeug.wrappers import Response

from upcard.app.features.settings.saving import edited_fields, save, show
from upcard.app.web.context import current_profile
from upcard.app.web.count_form import HABITS, count_fields, count_from_form
from upcard.engine.counting.presets import COUNTS
from upcard.engine.play.profile import Profile

bp = Blueprint("count", __name__, url_prefix="/count")


@bp.get("")
def page() -> str:
    """`preset` fills the form with that count, which is not saved until the form is."""
    count = current_profile().count
    if preset := COUNTS.get(request.args.get("preset", "")):
        count = replace(preset, **{habit: getattr(count, habit) for habit in HABITS})
    return show("count.html", offered=count)


@bp.post("")
def change() -> Response:
    return save(_with_edits)


def _with_edits(profile: Profile) -> Profile:
    """An edit to a tag or a setting saves them all. Each of `HABITS` is saved only if edited."""
    fields, edited = count_fields(profile.count), edited_fields()
    habits = {name: edited.get(name, fields[name]) for name in HABITS}
    is_another = any(name in edited for name in fields.keys() - HABITS)
    count = count_from_form((request.form.to_dict() if is_another else fields) | habits)
    return profile.changed(count=count, goal=edited.get("goal", profile.goal))
