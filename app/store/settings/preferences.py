"""Small named values, such as the current profile's name."""

import json
from sqlite3 import Connection
from typing import Any


def get_preference(db: Connection, name: str, default: Any = None) -> Any:
    row = db.execute("SELECT value FROM preferences WHERE name = ?", [name]).fetchone()
    return json.loads(row["value"]) if row else default


def set_preference(db: Connection, name: str, value: Any) -> None:
    db.execute("REPLACE INTO preferences VALUES (?, ?)", [name, json.dumps(value)])
