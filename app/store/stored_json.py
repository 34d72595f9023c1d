"""Rewriting the JSON that a column holds, for the steps of a migration."""

import json
from collections.abc import Callable
from sqlite3 import Connection
from typing import Any

Edit = Callable[[dict[str, Any]], None]


def edit_objects(db: Connection, table: str, column: str, edit: Edit, like: str = "%") -> None:
    """Let `edit` change each object in place, at any depth, in the values that are `like` this."""

    def edited(found: dict[str, Any]) -> dict[str, Any]:
        edit(found)
        return found

    def rewritten(text: str) -> str:
        value = json.loads(text, object_hook=edited)
        if value == json.loads(text):
            return text
        return json.dumps(value, ensure_ascii=False, separators=(",", ":"))

    db.create_function("rewritten", 1, rewritten)
    db.execute(f"UPDATE {table} SET {column} = rewritten({column}) WHERE {column} LIKE ?", [like])
