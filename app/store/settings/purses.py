"""Keeping the table's purses with their profiles, as those are renamed and deleted."""

from sqlite3 import Connection

from pydantic import TypeAdapter

from upcard.engine.training.table.purses import Purses

_PURSES = TypeAdapter(Purses)


def rename(db: Connection, old: str, new: str) -> None:
    purses = _load(db)
    purses.rename(old, new)
    _save(db, purses)


def drop(db: Connection, name: str) -> None:
    purses = _load(db)
    purses.drop(name)
    _save(db, purses)


def _load(db: Connection) -> Purses:
    query = "SELECT json_extract(state, '$.purses') FROM games WHERE name = 'main'"
    row = db.execute(query).fetchone()
    return _PURSES.validate_json(row[0]) if row and row[0] else Purses()


def _save(db: Connection, purses: Purses) -> None:
    query = "UPDATE games SET state = json_set(state, '$.purses', json(?)) WHERE name = 'main'"
    db.execute(query, [_PURSES.dump_json(purses).decode()])
