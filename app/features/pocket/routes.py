"""What the offline trainer asks of the server: a pack, whether it is stale, and taking answers."""

import io
from datetime import timedelta
from hashlib import sha256
from http import HTTPStatus
from random import Random
from typing import Any
from zipfile import ZIP_DEFLATED, ZipFile

from flask import Blueprint, Response, abort, g, request, send_file

from upcard.app.features.pocket import files
from upcard.app.features.pocket.pack import Player, compressed, deal_pack
from upcard.app.features.pocket.site import static_site
from upcard.app.features.progress.coach.today import Today
from upcard.app.store.history import drills
from upcard.app.store.history.answers import latest_id
from upcard.app.store.marks import new_uid
from upcard.app.store.settings.preferences import get_preference, set_preference
from upcard.app.store.settings.trips import planned_trip
from upcard.app.store.totals.progress import efforts_by_day
from upcard.app.store.transfer.offline_answers import take_answers
from upcard.app.ui import clock
from upcard.app.web.context import current_profile, database
from upcard.app.web.downloads import download
from upcard.app.web.public.allowances import keep_player
from upcard.app.web.public.hosting import is_public
from upcard.app.web.public.lanes import Lane, move_to
from upcard.engine.common.currency import currency_sign
from upcard.engine.training.drills.registry import DRILLS

bp = Blueprint("pocket", __name__, url_prefix="/pocket")

STALE_AFTER_ANSWERS = 200
_OWNER = "pocket owner"
_MAX_BATCH_BYTES = 4 << 20
_WEEK = timedelta(7)


@bp.get("/status")
def status() -> dict[str, Any]:
    """`stamp` and `answers` are those that the trainer's pack came with."""
    with database().read() as db:
        efforts, answered = efforts_by_day(db), latest_id(db)
    since = answered - request.args.get("answers", 0, type=int)
    return {
        "owner": _owner(),
        "isStale": request.args.get("stamp") != _stamp() or not 0 <= since < STALE_AFTER_ANSWERS,
        "efforts": {str(day): n for day, n in efforts.items() if day > clock.today() - _WEEK},
    }


@bp.post("/pack")
def pack() -> Response:
    move_to(Lane.SLOW)
    profile, stamp = current_profile(), _stamp()
    today, variant = Today.of(profile), profile.rules.variant
    with database().read() as db:
        plans = tuple(drills.latest_plan(db, drill.kinds, variant) for drill in DRILLS.values())
        history, passed = drills.history(db, profile), drills.levels_passed(db, variant)
        answered = latest_id(db)
    player = Player(today.assessment, today.progress, today.trip_day, history, passed, plans)
    content = compressed(deal_pack(player, Random()))
    keep_player()
    if not _owner():
        with database().write() as db:
            set_preference(db, _OWNER, get_preference(db, _OWNER) or new_uid())
    headers = {"X-Pack-Owner": _owner(), "X-Pack-Stamp": stamp, "X-Pack-Answers": str(answered)}
    return Response(content, headers=headers, mimetype="application/gzip")


@bp.post("/answers")
def answers() -> dict[str, Any]:
    move_to(Lane.SLOW)
    request.max_content_length = _MAX_BATCH_BYTES
    if not _owner() or request.form.get("owner") != _owner():
        abort(HTTPStatus.CONFLICT, "These answers are another player’s, so they were not stored.")
    receipt = take_answers(database(), request.files["file"].read())
    return {"stored": receipt.stored, "refused": receipt.refused}


@bp.get("/site.html")
def site_page() -> Response:
    move_to(Lane.BACKGROUND)
    return download(static_site(current_profile())["index.html"].decode(), "upcard-pocket", "html")


@bp.get("/site.zip")
def site_folder() -> Response:
    move_to(Lane.BACKGROUND)
    content = io.BytesIO()
    with ZipFile(content, "w", ZIP_DEFLATED) as archive:
        for name, data in static_site(current_profile()).items():
            archive.writestr(name, data)
    content.seek(0)
    return send_file(content, as_attachment=True, download_name="upcard-pocket.zip")


def _owner() -> str:
    """Names this record to the trainer. An import can copy a preference, but not a player's id."""
    if is_public():
        return sha256(f"{_OWNER} {g.device.player}".encode()).hexdigest()[:32] if g.device else ""
    with database().read() as db:
        return str(get_preference(db, _OWNER, ""))


def _stamp() -> str:
    """Of all that a pack is dealt from, apart from the answers."""
    with database().read() as db:
        trip = planned_trip(db)
    release, profile = files.release(files.served_files()), current_profile().to_json()
    parts = (release, profile, currency_sign.get(), clock.today(), trip and trip.day)
    return sha256(repr(parts).encode()).hexdigest()[:16]
