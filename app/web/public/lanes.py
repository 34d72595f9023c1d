"""On a public server, long work leaves the processes that answer clicks.

A request that comes to long work is abandoned, and run again from its start in a process of lower
priority. That is safe until it has saved something; after that it stays where it is.
"""

from enum import IntEnum

from flask import current_app

from upcard.engine.common.long_work import on_long_work


class Lane(IntEnum):
    """Each is one process. Its value is that process's niceness."""

    SLOW = 10  # requests of up to some seconds, one at a time for each player
    BACKGROUND = 19  # jobs, imports and exports


class Detour(Exception):
    def __init__(self, lane: Lane, if_busy: str | None) -> None:
        self.lane, self.if_busy = lane, if_busy


def move_to(lane: Lane, if_busy: str | None = None) -> None:
    """Call it before the view saves anything. On a private server it does nothing.

    For what a page can do without, `if_busy` is the reply while others are waiting for the lanes.
    """
    if on_long_work.get() and lane in current_app.config["LANE_PORTS"]:
        raise Detour(lane, if_busy)
