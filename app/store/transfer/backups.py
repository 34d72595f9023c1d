"""Starting afresh, and the backups that it leaves."""

import re
import shutil
from contextlib import suppress
from itertools import count
from pathlib import Path
from sqlite3 import Connection
from typing import NamedTuple

from upcard.app.store.database import Database, SqliteFile, StoreError
from upcard.app.store.transfer.exporting import PARTIAL, save_json
from upcard.app.store.transfer.merge_games import WAS_PLAYED
from upcard.app.store.transfer.tables import all_tables, has_row
from upcard.app.ui import clock

# Settings, the Lab's work and real visits are not progress. Nor is a table that refers to one here.
_KEPT = frozenset({"preferences", "profiles", "runs", "trip", "visit_games", "visit_bankroll"})
_PROGRESS = ("answers", "drill_runs", "step_tries", "exams")
_STAMP = "%Y-%m-%d-%H%M%S"
_BACKUP_NAME = re.compile(r"before-reset-(\d{4}-\d\d-\d\d)-(\d\d)(\d\d)\d\d(-\d+)*\.json")


class Backup(NamedTuple):
    path: Path
    made: str  # its date and time


def reset(database: Database) -> Path | None:
    """Delete all progress, once an export of everything is safely on disk. Returns that file.

    With no progress there is no backup, so that an empty one never hides the one that matters.
    """
    with database.write() as db:
        has_progress = has_row(db, "shoes", WAS_PLAYED) or any(
            has_row(db, table, "TRUE") for table in _PROGRESS
        )
        backup = _back_up(db, backup_folder(database)) if has_progress else None
        for table in reversed(all_tables(db)):
            if _KEPT.isdisjoint({table.name, *table.parents}):
                db.execute(f"DELETE FROM {table.name}")
    return backup


def backup_folder(database: SqliteFile) -> Path:
    return database.path.parent / "backups"


def list_backups(database: SqliteFile) -> list[Backup]:
    """Newest first."""
    paths = sorted(backup_folder(database).glob("*.json"), key=lambda path: path.stem, reverse=True)
    named = ((path, _BACKUP_NAME.fullmatch(path.name)) for path in paths)
    return [Backup(path, name.expand(r"\1 \2:\3")) for path, name in named if name]


def find_backup(database: SqliteFile, name: str) -> Path | None:
    return next((each.path for each in list_backups(database) if each.path.name == name), None)


def copy_backups(source: Database, target: Database) -> None:
    for backup in list_backups(source):
        backup_folder(target).mkdir(exist_ok=True)
        shutil.copy(backup.path, _free_path(backup_folder(target), backup.path.stem))


def clear_partial_backups(database: Database) -> None:
    """Delete backups left half written by a killed process. A live reset holds the lock."""
    if partials := list(backup_folder(database).glob(f"before-reset-*{PARTIAL}")):
        with suppress(StoreError, OSError), database.write():
            for partial in partials:
                partial.unlink(missing_ok=True)


def _free_path(folder: Path, stem: str) -> Path:
    paths = (folder / f"{stem}{f'-{number}' * (number > 1)}.json" for number in count(1))
    return next(path for path in paths if not path.exists())


def _back_up(db: Connection, folder: Path) -> Path:
    path = _free_path(folder, f"before-reset-{clock.now().strftime(_STAMP)}")
    try:
        folder.mkdir(exist_ok=True)
        save_json(db, path)
    except OSError as error:
        raise StoreError(
            f"The backup could not be written to {folder} ({error.strerror}), so nothing was reset."
        ) from error
    return path
