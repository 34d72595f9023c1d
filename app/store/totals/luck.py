"""Money won at the table and its EV, summed round by round."""

import json
from collections.abc import Callable, Iterable
from itertools import accumulate, pairwise
from sqlite3 import Connection

from upcard.engine.training.coach.costs.luck import LuckHistory, LuckSums

MOST_POINTS = 400
_VALUES = f"VALUES ({', '.join('?' * len(LuckSums._fields))})"


def add_round(db: Connection, sums: LuckSums) -> None:
    db.execute(f"INSERT INTO luck_totals {_VALUES}", _latest(db).plus(sums))


def luck_history(db: Connection) -> LuckHistory:
    """The sums after evenly spaced rounds, always with the latest."""
    rounds = _latest(db).rounds
    wanted = sorted({rounds * point // MOST_POINTS for point in range(MOST_POINTS + 1)})
    query = """SELECT * FROM luck_totals
        WHERE rounds IN (SELECT value FROM json_each(?)) ORDER BY rounds"""
    return LuckHistory([LuckSums(), *map(LuckSums._make, db.execute(query, [json.dumps(wanted)]))])


def prepared_history(
    snapshot: Connection, rounds: Iterable[LuckSums]
) -> Callable[[Connection], None]:
    """Sum these rounds into a temporary table, and return the quick write that swaps it in.

    That write must use the same connection. It keeps any rounds that were played meanwhile.
    """
    before = _latest(snapshot)
    snapshot.execute("DROP TABLE IF EXISTS temp.next_luck")
    snapshot.execute("CREATE TEMP TABLE next_luck AS SELECT * FROM luck_totals LIMIT 0")
    running = accumulate(rounds, LuckSums.plus)
    snapshot.executemany(f"INSERT INTO next_luck {_VALUES}", running)

    def swap(db: Connection) -> None:
        query = "SELECT * FROM luck_totals WHERE rounds > ? ORDER BY rounds"
        since = db.execute(query, [before.rounds]).fetchall()
        db.execute("DELETE FROM luck_totals")
        db.execute("INSERT INTO luck_totals SELECT * FROM next_luck")
        db.execute("DROP TABLE next_luck")
        for earlier, later in pairwise([before, *since]):
            add_round(db, LuckSums._make(b - a for a, b in zip(earlier, later, strict=True)))

    return swap


def _latest(db: Connection) -> LuckSums:
    row = db.execute("SELECT * FROM luck_totals ORDER BY rounds DESC LIMIT 1").fetchone()
    return LuckSums._make(row) if row else LuckSums()
