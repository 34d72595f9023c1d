"""Opening a device link or a recovery link. Looking at one spends nothing and makes no player."""

from tempfile import TemporaryFile

from flask import Blueprint, abort, g, redirect, render_template, request, url_for
from flask.typing import ResponseReturnValue

from upcard.app.store.database import Database
from upcard.app.store.players.registry import LINK_MINUTES, Link
from upcard.app.store.transfer.backups import copy_backups
from upcard.app.store.transfer.exporting import write_json
from upcard.app.store.transfer.importing import import_json
from upcard.app.store.transfer.tables import has_row
from upcard.app.web.context import database
from upcard.app.web.public.allowances import accept_import
from upcard.app.web.public.devices import sign_in
from upcard.app.web.public.hosting import has_answered, the_hosting

bp = Blueprint("joining", __name__)

_COMBINE, _LEAVE = "combine", "leave"


@bp.get("/join/<token>")
def page(token: str) -> ResponseReturnValue:
    link = _live(the_hosting().registry.find_link(token))
    return render_template(
        "devices/join.html",
        is_for_recovery=link.expires is None,
        is_joined=_is_joined(link),
        has_record=_has_record(),
        is_kept_elsewhere=g.device and _is_kept_elsewhere(),
    )


@bp.post("/join/<token>")
def join(token: str) -> ResponseReturnValue:
    """A record that is on this device already is combined or left, as its player chooses."""
    hosting, earlier, choice = the_hosting(), g.device, request.form.get("record")
    link = _live(hosting.registry.find_link(token))
    if _is_joined(link):
        return redirect("/", 303)
    if _has_record() and choice not in (_COMBINE, _LEAVE):
        return redirect(url_for(".page", token=token), 303)
    if combines := earlier and choice == _COMBINE:
        accept_import()
    linked = hosting.records.open(link.player)
    _live(hosting.registry.use_link(token))
    if combines:
        _add_this_record_to(linked)
    if earlier and _is_kept_elsewhere():
        hosting.registry.remove_device(earlier)
    elif earlier:
        hosting.delete_player(earlier.player)
    sign_in(hosting, link.player)
    return redirect(url_for("devices.page", done="joined"), 303)


@bp.get("/deleted")
def deleted() -> ResponseReturnValue:
    return redirect("/") if g.device else render_template("devices/deleted.html")


def _live(link: Link | None) -> Link:
    return link or abort(
        410,
        f"This link no longer works. One that adds a device works once, for {LINK_MINUTES} "
        "minutes, and a recovery link until it is replaced. Make a new one under Settings, "
        "Devices, on a device that has your record.",
    )


def _is_joined(link: Link) -> bool:
    return bool(g.device) and g.device.player == link.player


def _has_record() -> bool:
    with database().read() as db:
        has_work = any(has_row(db, table, "TRUE") for table in ("profiles", "runs"))
    return bool(g.device) and (has_work or has_answered(database()))


def _is_kept_elsewhere() -> bool:
    """Whether another device, or a recovery link, still leads to this device's record."""
    registry, player = the_hosting().registry, g.device.player
    return len(registry.devices(player)) > 1 or registry.recovery_link(player) is not None


def _add_this_record_to(linked: Database) -> None:
    with TemporaryFile() as file:
        with database().read() as db:
            write_json(db, file)
        file.seek(0)
        import_json(linked, file)
    copy_backups(database(), linked)
