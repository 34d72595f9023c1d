"""Runs keep the divisor that they had, and ramps come within the limit of a count.

A profile or a study holds its count in full. A plan holds it as text, which names only the
settings that differ from the preset's, and in version 2 every preset divided by whole decks.
"""

import re
from sqlite3 import Connection
from typing import Any

from upcard.app.store.stored_json import edit_objects
from upcard.engine.play.bets import Ramp

REDIVIDED = re.compile(r"\s*(mentor|revere|rpc)", re.IGNORECASE)
RUNS = [("runs", "plan"), ("runs", "result")]
PROFILES = [
    ("profiles", "profile"),
    ("answer_profiles", "profile"),
    ("shoes", "profile"),
    ("drill_runs", "sheet"),
    ("exams", "setup"),
]


def migrate(db: Connection) -> None:
    for table, column in RUNS:
        edit_objects(db, table, column, _name_the_divisor)
    for table, column in RUNS + PROFILES:
        for like in ("%1000:%", "%999.%:%"):
            edit_objects(db, table, column, _limit_ramps, like)


def _name_the_divisor(found: dict[str, Any]) -> None:
    if isinstance(found.get("count"), str):
        found["count"] = _by_whole_decks(found["count"])
    if found.get("varied") == "count":  # a sweep's counts, as they were typed
        found["values"] = ";".join(map(_by_whole_decks, re.split(r"[;\n]", found["values"])))


def _by_whole_decks(count: str) -> str:
    is_redivided = REDIVIDED.match(count) and not re.search(r"per[-_]decks=", count, re.IGNORECASE)
    return f"{count.strip()} per-decks=1" if is_redivided else count


def _limit_ramps(found: dict[str, Any]) -> None:
    for key in ("ramp", "spots_by_count"):
        if isinstance(found.get(key), str):
            found[key] = str(Ramp.from_saved(found[key]))
