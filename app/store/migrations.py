"""The schema's versions. Version 1 is the folder `schema/`; version N after it is `schema/N/`.

A version's steps run in the order of their file names. A step is an SQL script, or a Python file
with a function `migrate(db)`. The same steps bring an old database and an old export up to date.
"""

import runpy
import sqlite3
from collections.abc import Callable, Iterator
from functools import cache
from pathlib import Path

SCHEMA = Path(__file__).parent / "schema"
APPLICATION_ID = int.from_bytes(b"UpCd")


def latest_version() -> int:
    return max([1, *(int(folder.name) for folder in SCHEMA.glob("[0-9]*") if folder.is_dir())])


def migrate(db: sqlite3.Connection, target: int | None = None) -> None:
    """Bring the database to the target version, or the latest, inside the caller's transaction."""
    stored = db.execute("PRAGMA user_version").fetchone()[0]
    for version in range(stored + 1, (target or latest_version()) + 1):
        folder = SCHEMA if version == 1 else SCHEMA / str(version)
        for step in sorted([*folder.glob("*.sql"), *folder.glob("*.py")]):
            if step.suffix == ".py":
                _python_step(step)(db)
            else:
                for statement in _statements(step):
                    db.execute(statement)
        db.execute(f"PRAGMA user_version = {version}")
        db.execute(f"PRAGMA application_id = {APPLICATION_ID}")


@cache
def _python_step(file: Path) -> Callable[[sqlite3.Connection], None]:
    """Compiled once: each import of an export runs every step again."""
    step: Callable[[sqlite3.Connection], None] = runpy.run_path(str(file))["migrate"]
    return step


def _statements(script: Path) -> Iterator[str]:
    """One at a time, because `executescript` would commit the transaction."""
    statement = ""
    for line in script.read_text(encoding="utf-8").splitlines(keepends=True):
        statement += line
        if sqlite3.complete_statement(statement):
            yield statement
            statement = ""
