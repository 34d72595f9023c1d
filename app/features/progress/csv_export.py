"""The store's tables as CSV files that are safe to open in a spreadsheet."""

import csv
import io
from sqlite3 import Connection
from typing import IO
from zipfile import ZIP_DEFLATED, ZipFile

from upcard.app.store.transfer.tables import StoredTable, exported_tables
from upcard.app.web.downloads import QUOTING, inert

_OPEN_TESTS = "(SELECT game FROM exams WHERE outcome = 'open')"
_SHOWN_ROUNDS = f"shoe NOT IN (SELECT id FROM shoes WHERE game IN {_OPEN_TESTS})"
# The marks of an open test stay out of sight, and a round that two shoes share is listed once.
_SHOWN = {
    "answers": "NOT is_held",
    "visits": "NOT is_deleted",
    "games": f"name NOT IN {_OPEN_TESTS}",
    "rounds": f"""rowid IN (
        SELECT min(rowid) FROM rounds WHERE {_SHOWN_ROUNDS} GROUP BY ifnull(uid, rowid))""",
}


def write_answers_csv(db: Connection, file: IO[bytes]) -> None:
    _write_csv(db, next(table for table in exported_tables(db) if table.name == "answers"), file)


def write_csv_zip(db: Connection, file: IO[bytes]) -> None:
    with ZipFile(file, "w", ZIP_DEFLATED, compresslevel=1) as archive:
        for table in exported_tables(db):
            with archive.open(f"{table.name}.csv", "w", force_zip64=True) as member:
                _write_csv(db, table, member)


def _write_csv(db: Connection, table: StoredTable, file: IO[bytes]) -> None:
    text = io.TextIOWrapper(file, encoding="utf-8-sig", newline="")
    writer = csv.writer(text, quoting=QUOTING)
    writer.writerow(table.columns)
    rows = db.execute(table.select(_SHOWN.get(table.name, "TRUE")))
    writer.writerows(map(_cell, row) for row in rows)
    text.detach()


def _cell(value: object) -> object:
    """A count of -2 is stored as text, but a spreadsheet should have it as a number."""
    if isinstance(value, str) and value[:1] == "-" and value[1:].replace(".", "", 1).isdecimal():
        return value
    return inert(value)
