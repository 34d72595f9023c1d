"""What each visitor has used of a limit, as every process on the folder sees it."""

import time
from typing import NamedTuple

from upcard.app.store.players.shared_file import SharedFile


class Used(NamedTuple):
    amount: float = 0
    seconds_left: float = 0  # until it starts again from nothing


class Counters(SharedFile):
    """A counter's period begins when it is first added to."""

    pragmas = ("synchronous = NORMAL",)  # a power cut may forget the last few seconds
    schema = """CREATE TABLE IF NOT EXISTS counters (
        name TEXT PRIMARY KEY, amount REAL NOT NULL, ends REAL NOT NULL
    ) WITHOUT ROWID"""

    def add(self, name: str, amount: float, period: float) -> Used:
        # One statement, so that the file is never locked while Python runs.
        with self.connection() as db:
            db.execute(
                """INSERT INTO counters VALUES (:name, :amount, :now + :period)
                ON CONFLICT DO UPDATE SET
                    amount = iif(ends > :now, amount, 0) + :amount,
                    ends = iif(ends > :now, ends, excluded.ends)""",
                {"name": name, "amount": amount, "now": time.time(), "period": period},
            )
            return self.used(name)

    def used(self, name: str) -> Used:
        query = "SELECT amount, ends - :now FROM counters WHERE name = :name AND ends > :now"
        with self.connection() as db:
            rows = db.execute(query, {"name": name, "now": time.time()}).fetchall()
        return Used(*rows[0]) if rows else Used()

    def forget_ended(self) -> None:
        with self.connection() as db:
            db.execute("DELETE FROM counters WHERE ends <= ?", [time.time()])
