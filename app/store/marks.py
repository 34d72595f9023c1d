"""Random identities, which no other copy of the record can make, even one copied by hand.

An answer, a finished round and a Lab run each have a `uid`. A shoe or a drill grows, and two copies
may both go on with it, so it has a trail instead, with a mark for each step. One copy is further
along than another if its trail begins with the other's; if neither does, they have parted.
"""

import secrets
from datetime import datetime
from hashlib import sha256

_MARK_BYTES = 6


def new_mark() -> str:
    return secrets.token_hex(_MARK_BYTES)


def new_uid(at: datetime | None = None) -> str:
    """It begins with the time, so that an index of them grows at its end."""
    return f"{int((at or datetime.now()).timestamp()):08x}{new_mark()}{new_mark()}"


def uid_from(name: str, at: datetime) -> str:
    """For an answer that was named where it was given. Every copy makes the same one of it."""
    return f"{int(at.timestamp()) % 16**8:08x}{sha256(name.encode()).hexdigest()[:24]}"
