"""Recording answers."""

import json
from dataclasses import replace
from datetime import datetime
from functools import lru_cache
from hashlib import sha256
from sqlite3 import Connection

from upcard.app.store.marks import new_mark, new_uid
from upcard.app.store.totals.memories import remember, remember_stored
from upcard.app.store.totals.progress import add_to_totals
from upcard.app.store.totals.stale import Derived, mark_stale, stale_mark
from upcard.engine.play.profile import Profile
from upcard.engine.training.grading.answers import Answer, Origin

# An answer that took longer was interrupted, so its time says nothing of speed.
MAX_TIMED_SECONDS = 120
_DIGEST_LENGTH = 12


def record_answer(
    db: Connection,
    answer: Answer,
    profile: Profile,
    origin: Origin,
    place: str,
    at: datetime | None = None,
    exam: str | None = None,
) -> None:
    """An answer in an open `exam` is held out of every total, and of the coach, until it ends."""
    digest, text = _snapshot(profile)
    db.execute("INSERT INTO answer_profiles VALUES (?, ?) ON CONFLICT DO NOTHING", [digest, text])
    timed = answer.seconds is not None and 0 <= answer.seconds <= MAX_TIMED_SECONDS
    answer = answer if timed else replace(answer, seconds=None)
    at = (at or datetime.now().astimezone()).replace(microsecond=0)
    values = {
        **vars(answer),
        "ref": f"{place}/{new_mark()}",
        "at": at.isoformat(),
        "profile": profile.name,
        "digest": digest,
        "origin": origin,
        "scored": answer.scored and origin != Origin.RETRY,
        "details": json.dumps(answer.details, separators=(",", ":")),
        "uid": new_uid(at),
        "held": exam is not None,
    }
    added = db.execute(
        """INSERT INTO answers VALUES (
            NULL, :ref, :at, :profile, :digest, :origin, :skill, :item, :question, :given,
            :expected, :right, :close, :scored, :seconds, :cost, :stake, :count, :error, :cards,
            :details, :uid, :held
        )""",
        values,
    )
    if exam:
        db.execute("INSERT INTO exam_answers VALUES (?, ?)", [exam, values["uid"]])
    else:
        add_to_totals(db, "id = ?", added.lastrowid)
        remember(db, answer, profile, origin, at)


def release(db: Connection, uids: list[str]) -> None:
    """Let those of these answers that are held count."""
    if not uids:
        return
    chosen, listed = "is_held AND uid IN (SELECT value FROM json_each(?))", json.dumps(uids)
    add_to_totals(db, chosen, listed)
    remember_stored(db, chosen, listed)
    db.execute(f"UPDATE answers SET is_held = 0 WHERE {chosen}", [listed])
    if stale_mark(db, Derived.COACH) is not None:  # a rebuild that is under way has missed them
        mark_stale(db, Derived.COACH)


def latest_id(db: Connection) -> int:
    return int(db.execute("SELECT ifnull(max(id), 0) FROM answers").fetchone()[0])


@lru_cache(maxsize=16)
def _snapshot(profile: Profile) -> tuple[str, str]:
    text = profile.to_json()
    return sha256(text.encode()).hexdigest()[:_DIGEST_LENGTH], text
