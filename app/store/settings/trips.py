"""The trip that the player is practising for."""

from contextlib import suppress
from datetime import UTC, datetime
from sqlite3 import Connection

from upcard.engine.common.validation import checked
from upcard.engine.errors import InputError
from upcard.engine.training.coach.outlook.trip import Trip


def planned_trip(db: Connection) -> Trip | None:
    """It may be in the past. One that an import brought and that cannot be read is no trip."""
    for (text,) in db.execute("SELECT trip FROM trip WHERE trip NOT NULL"):
        with suppress(InputError):
            return checked(Trip, text)
    return None


def save_trip(db: Connection, trip: Trip | None) -> None:
    now = datetime.now(UTC).isoformat(timespec="microseconds")
    db.execute("REPLACE INTO trip VALUES (1, ?, ?)", [now, trip and trip.model_dump_json()])
