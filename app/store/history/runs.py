"""The catalogue of simulations, sweeps and studies."""

import json
from dataclasses import dataclass
from datetime import UTC, datetime
from sqlite3 import Connection, Row
from typing import Any

from upcard.app.store.marks import new_uid
from upcard.engine.errors import InputError
from upcard.engine.version import VERSION

MAX_NAME_LENGTH = 80
_MAX_ID = 2**63 - 1
_LISTED = "id, kind, name, made_at, version, seed, partial, plan, summary"


@dataclass(frozen=True)
class LabRun:
    """All but the result, which is large."""

    id: int
    kind: str
    name: str
    made_at: datetime
    version: str
    seed: int
    partial: bool
    plan: dict[str, Any]  # enough to run it again
    summary: dict[str, Any]  # what the catalogue lists: `rules`, `rounds`, `ev`, `ev_error`, ...


def add_run(
    db: Connection,
    kind: str,
    name: str,
    *,
    seed: int,
    partial: bool,
    plan: dict[str, Any],
    summary: dict[str, Any],
    result: Any,
) -> int:
    made = [datetime.now(UTC).isoformat(timespec="seconds"), VERSION]
    values = [kind, name[:MAX_NAME_LENGTH], *made, seed, partial]
    row = db.execute(
        "INSERT INTO runs VALUES (NULL, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, '') RETURNING id",
        [*values, *map(json.dumps, (plan, summary, result)), new_uid()],
    ).fetchone()
    return int(row["id"])


def list_runs(db: Connection) -> list[LabRun]:
    """Newest first."""
    query = f"SELECT {_LISTED} FROM runs ORDER BY made_at DESC, id DESC"
    return [_run(row) for row in db.execute(query)]


def find_run(db: Connection, run_id: int) -> LabRun | None:
    query = f"SELECT {_LISTED} FROM runs WHERE id = ?"
    row = db.execute(query, [min(max(run_id, 0), _MAX_ID)]).fetchone()
    return _run(row) if row else None


def run_result(db: Connection, run: LabRun) -> Any:
    return json.loads(db.execute("SELECT result FROM runs WHERE id = ?", [run.id]).fetchone()[0])


def rename_run(db: Connection, run: LabRun, name: str) -> None:
    name = " ".join(name.split())
    if not 0 < len(name) <= MAX_NAME_LENGTH:
        raise InputError(f"A run's name has 1 to {MAX_NAME_LENGTH} characters.")
    now = datetime.now(UTC).isoformat(timespec="microseconds")
    # It sorts after the last rename, even one made on a computer whose clock is ahead.
    query = "UPDATE runs SET name = ?, renamed_at = max(?, renamed_at || '+') WHERE id = ?"
    db.execute(query, [name, now, run.id])


def delete_run(db: Connection, run: LabRun) -> None:
    db.execute("DELETE FROM runs WHERE id = ?", [run.id])


def _run(row: Row) -> LabRun:
    decoded = {
        "made_at": datetime.fromisoformat(row["made_at"]),
        "partial": bool(row["partial"]),
        "plan": json.loads(row["plan"]),
        "summary": json.loads(row["summary"]),
    }
    return LabRun(**{**dict(row), **decoded})
