"""The coach keys by codes what version 2 keyed by words: its record, and Simulate me's gains."""

import json
from sqlite3 import Connection

_CODES = {
    "Chart plays": "chart",
    "Deviations": "deviations",
    "Insurance": "insurance",
    "Bets": "bets",
    "Count keeping": "count keeping",
    "True-count conversion": "conversion",
}


def migrate(db: Connection) -> None:
    db.execute("DELETE FROM topic_totals")  # they are stale, and are rebuilt from the answers
    for unread in ("errors", "squared_errors", "cards", "last_at"):
        db.execute(f"ALTER TABLE item_totals DROP COLUMN {unread}")
    query = """SELECT id, result FROM runs
        WHERE kind = 'me' AND json_type(result, '$.gains') = 'object'"""
    for run, text in db.execute(query).fetchall():
        result = json.loads(text)
        result["gains"] = {_CODES.get(area, area): gain for area, gain in result["gains"].items()}
        db.execute("UPDATE runs SET result = ? WHERE id = ?", [json.dumps(result), run])
