"""How this device shows the game, in a cookie that `static/js/table/display.js` sets."""

from flask import request

DISPLAY_COOKIE = "upcard_display"
SWITCHES = ("large-index", "no-odds", "muted-table")


def display_switches() -> list[str]:
    """Those that are on. Each is a class of the page's body."""
    chosen = request.cookies.get(DISPLAY_COOKIE, "").split(".")
    return [switch for switch in SWITCHES if switch in chosen]
