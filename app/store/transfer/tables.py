"""The store's tables, as the schema describes them, so that export and import miss none."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from graphlib import TopologicalSorter
from sqlite3 import Connection, Row
from typing import Any

# Tables named so follow from the others. They are never exported: an import works them out.
TOTALS_SUFFIX = "_totals"


@dataclass(frozen=True)
class StoredTable:
    name: str
    columns: tuple[str, ...]
    key: tuple[str, ...]
    parents: frozenset[str]  # the tables that it refers to

    def select(self, where: str = "TRUE") -> str:
        return f"SELECT * FROM {self.name} WHERE {where} ORDER BY {_listed(self.key) or 'rowid'}"


def all_tables(db: Connection) -> list[StoredTable]:
    """Each comes after the tables that it refers to."""
    query = "SELECT name FROM sqlite_master WHERE type = 'table' AND name NOT LIKE 'sqlite%'"
    tables = {name: _described(db, name) for name in sorted(row[0] for row in db.execute(query))}
    parents = {name: sorted(table.parents - {name}) for name, table in tables.items()}
    return [tables[name] for name in TopologicalSorter(parents).static_order()]


def exported_tables(db: Connection) -> list[StoredTable]:
    return [table for table in all_tables(db) if not table.name.endswith(TOTALS_SUFFIX)]


def insertion(table: str, columns: Iterable[str]) -> str:
    names = list(columns)
    return f"INSERT INTO {table} ({_listed(names)}) VALUES ({', '.join('?' * len(names))})"


def put_row(db: Connection, table: str, row: Row | Mapping[str, Any], **changes: Any) -> None:
    """Add it with these changes, or update the row that has its key."""
    values = {**dict(row), **changes}
    updates = ", ".join(f'"{column}" = excluded."{column}"' for column in values)
    db.execute(
        f"{insertion(table, values)} ON CONFLICT DO UPDATE SET {updates}", [*values.values()]
    )


def has_row(db: Connection, table: str, where: str, *values: Any) -> bool:
    return bool(db.execute(f"SELECT 1 FROM {table} WHERE {where} LIMIT 1", values).fetchone())


def _listed(columns: Iterable[str]) -> str:
    return ", ".join(f'"{column}"' for column in columns)


def _described(db: Connection, name: str) -> StoredTable:
    columns = db.execute("SELECT * FROM pragma_table_info(?)", [name]).fetchall()
    key = sorted((column for column in columns if column["pk"]), key=lambda column: column["pk"])
    parents = db.execute('SELECT "table" FROM pragma_foreign_key_list(?)', [name])
    return StoredTable(
        name=name,
        columns=tuple(column["name"] for column in columns),
        key=tuple(column["name"] for column in key),
        parents=frozenset(row[0] for row in parents),
    )
