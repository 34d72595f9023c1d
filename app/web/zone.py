"""The time zone that the browser reports, in a cookie that `upcard.js` sets."""

from collections.abc import Callable
from functools import cache, partial
from zoneinfo import ZoneInfo, available_timezones

from flask import Flask, g, request

from upcard.app.ui.clock import player_zone

ZONE_COOKIE = "upcard_zone"

_known_zones = cache(available_timezones)


def reported_zone() -> str | None:
    name = request.cookies.get(ZONE_COOKIE)
    return name if name and name in _known_zones() else None


def follow_zone(app: Flask, zone_name: Callable[[], str | None]) -> None:
    """Set the clock for each request. With no name, it keeps this computer's zone."""

    @app.before_request
    def set_zone() -> None:
        if name := zone_name():
            g.restore_zone = partial(player_zone.reset, player_zone.set(ZoneInfo(name)))

    @app.teardown_request
    def restore_zone(_: BaseException | None) -> None:
        if restore := g.pop("restore_zone", None):
            restore()
