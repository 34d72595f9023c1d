"""Give each round the settings that it was played with.

Version 2 kept only a shoe's last profile. Each answer kept its own, so the rest can be found.
A round with no answers is taken to have the settings of the answer before it.
"""

import json
from contextlib import suppress
from sqlite3 import Connection
from typing import Any

DEALING = ("rules", "penetration", "burn_cards")
UNREADABLE = (LookupError, TypeError, ValueError)


def migrate(db: Connection) -> None:
    db.execute("CREATE TEMP TABLE graded (ref TEXT PRIMARY KEY, digest TEXT) WITHOUT ROWID")
    db.execute("REPLACE INTO graded SELECT ref, profile_digest FROM answers WHERE origin = 'table'")
    changed = db.execute(
        """SELECT id, profile FROM shoes WHERE EXISTS (
            SELECT 1 FROM graded JOIN answer_profiles AS kept USING (digest)
            WHERE ref > id || '/' AND ref < id || '0' AND kept.profile != shoes.profile)"""
    )
    for shoe, last in changed.fetchall():
        with suppress(*UNREADABLE):
            restore(db, shoe, json.loads(last))
    db.execute("DROP TABLE graded")


def restore(db: Connection, shoe: str, last: dict[str, Any]) -> None:
    graded = profiles_of_answers(db, shoe, last)
    first = latest = graded[min(graded)]
    rows = db.execute("SELECT number FROM rounds WHERE shoe = ? ORDER BY number", [shoe])
    for (number,) in rows.fetchall():
        latest = graded.get((number, 0), latest)
        dealt, changes = None if latest == first else latest, {}
        for place in sorted(place for place in graded if place[0] == number):
            if graded[place] != latest:
                changes[place[1]] = latest = graded[place]
        keep(db, shoe, number, json.dumps(dealt), json.dumps(changes))
    db.execute("UPDATE shoes SET profile = ? WHERE id = ?", [json.dumps(first), shoe])


def profiles_of_answers(
    db: Connection, shoe: str, last: dict[str, Any]
) -> dict[tuple[int, ...], dict[str, Any]]:
    """By round and position. An answer imported from another copy's game may not fit this shoe."""
    rows = db.execute(
        """SELECT ref, profile FROM graded JOIN answer_profiles USING (digest)
        WHERE ref > :shoe || '/' AND ref < :shoe || '0'""",
        {"shoe": shoe},
    )
    found = {tuple(map(int, ref.split("/")[-2:])): json.loads(text) for ref, text in rows}
    return {
        place: profile
        for place, profile in found.items()
        if all(profile[name] == last[name] for name in DEALING)
    }


def keep(db: Connection, shoe: str, number: int, profile: str, changes: str) -> None:
    """The game holds its latest round too."""
    values = {"shoe": shoe, "number": number, "profile": profile, "changes": changes}
    db.execute(
        """UPDATE rounds
        SET record = json_set(record, '$.profile', json(:profile), '$.changes', json(:changes))
        WHERE shoe = :shoe AND number = :number""",
        values,
    )
    db.execute(
        """UPDATE games SET state = json_set(
            state, '$.record.profile', json(:profile), '$.record.changes', json(:changes))
        WHERE shoe = :shoe AND json_extract(state, '$.record.number') = :number""",
        values,
    )
