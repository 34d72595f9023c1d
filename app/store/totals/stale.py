"""Which totals lag behind the record. It is stored, so that a kill cannot leave them wrong."""

from enum import StrEnum
from sqlite3 import Connection

from upcard.app.store.marks import new_mark


class Derived(StrEnum):
    PROGRESS = "progress"  # day_totals, item_totals and practice_totals
    COACH = "coach"  # topic_totals and morning_totals
    LUCK = "luck"  # luck_totals


def mark_stale(db: Connection, totals: Derived) -> None:
    db.execute("REPLACE INTO stale_totals VALUES (?, ?)", [totals, new_mark()])


def stale_mark(db: Connection, totals: Derived) -> str | None:
    """None while they are up to date."""
    row = db.execute("SELECT mark FROM stale_totals WHERE name = ?", [totals]).fetchone()
    return row["mark"] if row else None
