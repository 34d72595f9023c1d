"""The time where the player is, which decides when their day ends."""

from contextvars import ContextVar
from datetime import UTC, date, datetime, tzinfo

# None is this computer's own zone.
player_zone = ContextVar[tzinfo | None]("player_zone", default=None)


def local(moment: datetime) -> datetime:
    return moment.astimezone(player_zone.get())


def now() -> datetime:
    return local(datetime.now(UTC))


def today() -> date:
    return now().date()
