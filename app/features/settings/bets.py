"""Stakes, the ramp and back-counting."""

from flask import Blueprint, render_template
from werkzeug.wrappers import Response

from upcard.app.features.settings.saving import (
    edited_fields,
    optional_number,
    save,
    show,
    shown_fields,
    typed_numbers,
)
from upcard.app.web.context import current_profile
from upcard.engine.common.validation import checked
from upcard.engine.counting.notation import count_text
from upcard.engine.errors import InputError
from upcard.engine.play.fitted_bets import HI_LO_RAMP, usual_ramp
from upcard.engine.play.profile import Bets, Profile

bp = Blueprint("bets", __name__, url_prefix="/bets")

_LABELS = {"enter_at": "The count to sit down at", "leave_at": "The count to leave at"}


@bp.get("")
def page() -> str:
    profile = current_profile()
    usual = usual_ramp(profile.rules, profile.count)
    is_unfitted = profile.bets.ramp == HI_LO_RAMP != usual and not profile.has_fitted_ramp
    return show("bets.html", profile, bets=profile.bets, usual=usual, is_unfitted=is_unfitted)


@bp.post("")
def change() -> Response:
    numbers = typed_numbers(bankroll="a bankroll", rounds_per_hour="a number of rounds")
    return save(lambda profile: profile.changed(bets=_typed_bets(profile), **numbers))


@bp.post("/ramp")
def ramp() -> str:
    """The ramp in money, as it is typed. Nothing is saved."""
    try:
        return render_template("settings/_ramp.html", bets=_typed_bets(current_profile()))
    except InputError as error:
        return render_template("settings/_ramp.html", error=error)


def _typed_bets(profile: Profile) -> Bets:
    numbers = typed_numbers(
        unit="a unit",
        table_minimum="a table minimum",
        table_maximum="a table maximum",
        spots="a number of spots",
    )
    edited = edited_fields()
    by_count: dict[str, object] = {
        name: optional_number(name, label.lower())
        for name, label in _LABELS.items()
        if name in edited
    }
    if "ramp" in edited:
        by_count["ramp"] = edited["ramp"]
    scale = count_text(profile.count.scale)
    if by_count and shown_fields().get("count", scale) != scale:
        raise InputError(
            f"Your count is now {profile.count}, so nothing was saved. Reload the page to edit "
            "its bets."
        )
    return checked(Bets, {**dict(profile.bets), **numbers, **by_count}, _LABELS)
