"""Give identities to what version 2 stored.

They are digests of what happened, so that every copy and every export of a record gets the same
ones. This step reads the JSON as version 2 wrote it, and so comes before any that rewrites it.
"""

import json
from collections import Counter
from collections.abc import Iterator
from contextlib import suppress
from hashlib import sha256
from sqlite3 import Connection
from typing import Any

MARK_LENGTH = 12
# A record that version 2 could not read either is kept as it is, with no identity of its own.
UNREADABLE = (LookupError, TypeError)


def migrate(db: Connection) -> None:
    db.create_function("digest", -1, digest, deterministic=True)
    name_answers(db)
    for shoe, started_at, moves in db.execute("SELECT id, started_at, moves FROM shoes").fetchall():
        with suppress(*UNREADABLE):
            mark_shoe(db, shoe, started_at, json.loads(moves))
    for (run,) in db.execute("SELECT id FROM drill_runs").fetchall():
        query = "SELECT number, reply, seconds FROM drill_replies WHERE run = ? ORDER BY number"
        trail = "".join(digest(*reply) for reply in db.execute(query, [run]))
        db.execute("UPDATE drill_runs SET trail = ? WHERE id = ?", [trail, run])
    name_lab_runs(db)
    leave_rewound_shoes(db)


def digest(*values: object) -> str:
    return sha256(repr(values).encode()).hexdigest()[:MARK_LENGTH]


def name_answers(db: Connection) -> None:
    db.execute(
        """INSERT INTO answers SELECT *,
            printf('%08x', strftime('%s', at)) || digest(ref, question, given, seconds),
            origin = 'test-out' AND EXISTS (
                SELECT 1 FROM exams
                WHERE outcome = 'open' AND substr(ref, 1, length(game) + 1) = game || '-')
        FROM answers_by_ref ORDER BY id"""
    )
    db.execute("DROP TABLE answers_by_ref")
    db.execute(
        """INSERT INTO exam_answers SELECT game, uid FROM answers JOIN exams
        ON is_held AND substr(ref, 1, length(game) + 1) = game || '-'"""
    )


def mark_shoe(db: Connection, shoe: str, started_at: str, moves: list[Any]) -> None:
    """Two copies were dealt the same shoes under the same ids, but not at the same moment."""
    rows = db.execute("SELECT record FROM rounds WHERE shoe = ? ORDER BY number", [shoe])
    records = [json.loads(row[0]) for row in rows]
    ends = [record["first_move"] for record in records[1:]] + [len(moves)]
    trail, uid = "", digest(shoe, started_at)
    for record, end in zip(records, ends, strict=False):
        marks = [
            digest(started_at, *step)
            for step in steps_of(record, moves[record["first_move"] : end])
        ]
        trail += "".join(marks)
        # A count may be asked for after the round has been paid, so counts are no part of its uid.
        choices = [
            (verdict["given"], verdict["seconds"])
            for verdict in record["verdicts"]
            if verdict["advice"] or verdict["move"] == record["first_move"]
        ]
        uid = digest(uid, record["seats"], choices)
        mistakes = sum(verdict["mark"] == "wrong" for verdict in record["verdicts"])
        db.execute(
            """UPDATE rounds SET uid = iif(won IS NULL, NULL, ?), mistakes = ?
            WHERE (shoe, number) = (?, ?)""",
            [uid + digest(uid), mistakes, shoe, record["number"]],
        )
    db.execute("UPDATE shoes SET trail = ? WHERE id = ?", [trail, shoe])


def steps_of(record: dict[str, Any], moves: list[Any]) -> Iterator[tuple[Any, ...]]:
    """A round's answers and moves as they came, so that a later export only adds to the list."""
    answers = [(each["move"], 0, each["given"], each["seconds"]) for each in record["verdicts"]]
    made = [(place, 1, move) for place, move in enumerate(moves, record["first_move"])]
    yield from sorted([*answers, *made], key=lambda step: step[:2])
    if record["challenged"]:
        yield record["number"], "challenged"


def name_lab_runs(db: Connection) -> None:
    """Twins that an import once made of a renamed run are both kept."""
    twins: Counter[str] = Counter()
    query = "SELECT id, digest(kind, made_at, seed, partial, plan) FROM runs ORDER BY id"
    for run, made in db.execute(query).fetchall():
        db.execute("UPDATE runs SET uid = ? WHERE id = ?", [made + digest(twins[made]), run])
        twins[made] += 1
    db.execute("CREATE UNIQUE INDEX runs_by_uid ON runs (uid)")


def leave_rewound_shoes(db: Connection) -> None:
    """A table that an import set back would write over later rounds, so it takes a fresh shoe."""
    db.execute(
        """UPDATE games SET state = json_set(state, '$.record', NULL) WHERE EXISTS (
            SELECT 1 FROM rounds
            WHERE rounds.shoe = games.shoe AND number > json_extract(state, '$.record.number'))"""
    )
