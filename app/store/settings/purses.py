"""Keeping the table's purses with their profiles, as those are renamed and deleted."""

from collections.abc import Iterator
from contextlib import contextmanager
from sqlite3 import Connection

from pydantic import TypeAdapter

from upcard.engine.training.table.purses import Purses

_PURSES = TypeAdapter(Purses)


@contextmanager
def stored_purses(db: Connection) -> Iterator[Purses]:
    """The main game's purses. Changes to them are saved when the block ends."""
    query = "SELECT json_extract(state, '$.purses') FROM games WHERE name = 'main'"
    row = db.execute(query).fetchone()
    purses = _PURSES.validate_json(row[0]) if row and row[0] else Purses()
    yield purses
    query = "UPDATE games SET state = json_set(state, '$.purses', json(?)) WHERE name = 'main'"
    db.execute(query, [_PURSES.dump_json(purses).decode()])
